"""The machine that hashscalar runs on: the programs needed from it, and timing hashes on it."""
