"""Compiling against a whole C library: static Linux ELF for Alpha, or a program for this host."""

from collections.abc import Sequence

from hashscalar.build.gcc import HOST, shipped_flags


def gcc_arguments(isa: str, words: Sequence[str]) -> list[str]:
    """The user's flags and files, between our defaults and what must hold."""
    words = [*words, *shipped_flags()]
    if isa == HOST:
        # Arithmetic as on the targets: signed characters, and no fused multiply-add.
        return ["-fsigned-char", "-ffp-contract=off", *words, "-lm"]
    # Older processors need a trap barrier after each floating-point instruction, which empties the
    # simulated window. The C library crashes at start-up if the linker relaxes it.
    return ["-mcpu=ev67", *words, "-static", "-Wl,--no-relax,--build-id=none", "-lm"]
