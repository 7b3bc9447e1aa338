"""Running simulators, and keeping what they said."""
