"""What the Snakefile calls: planning when it is read, and the jobs that its rules start."""
