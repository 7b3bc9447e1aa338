"""The programs that hashscalar needs from the machine it runs on."""
