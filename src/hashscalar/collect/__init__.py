"""From run records to the rows of runs.csv."""
