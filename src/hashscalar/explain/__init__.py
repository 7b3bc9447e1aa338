"""Says why a run is as fast as it is, and where a SimpleScalar quirk defeats an experiment."""
