"""Campaigns that drive the installed command from outside: interruptions, Slurm and scale."""
