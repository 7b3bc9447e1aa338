"""From a study to the runs it needs. All of it is checked before anything is simulated."""
