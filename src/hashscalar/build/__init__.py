"""From C sources to binaries that the simulators run, stored by content."""

from hashscalar.build.facts import BinaryFacts, inspect
from hashscalar.build.gcc import HOST, compiler_version
from hashscalar.build.program import ISAS, OPT_LEVELS, Program, normalise_opt
from hashscalar.build.programs import binary_path, build

__all__ = [
    "HOST",
    "ISAS",
    "OPT_LEVELS",
    "BinaryFacts",
    "Program",
    "binary_path",
    "build",
    "compiler_version",
    "inspect",
    "normalise_opt",
]
