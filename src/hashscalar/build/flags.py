"""Sorting the words of a gcc command line."""

from collections.abc import Iterable
from dataclasses import dataclass

from hashscalar.errors import UserError

_TAKE_A_VALUE = {
    *("-I", "-D", "-U", "-L", "-l", "-x", "-u", "-include", "-imacros", "-iquote", "-isystem"),
    *("-idirafter", "-MF", "-MT", "-MQ", "-Xlinker", "-Xassembler", "-Xpreprocessor", "--param"),
}


@dataclass(frozen=True)
class Words:
    files: tuple[str, ...]
    compiler: tuple[str, ...]
    linker: tuple[str, ...]
    """As `ld` takes them."""


def sort_words(words: Iterable[str]) -> Words:
    files: list[str] = []
    compiler: list[str] = []
    linker: list[str] = []
    rest = iter(words)
    for word in rest:
        option = [word]
        if word in _TAKE_A_VALUE:
            if (value := next(rest, None)) is None:
                raise UserError(f"The flag {word} needs a value after it.")
            option.append(value)
        if word.startswith(("-l", "-L")):
            linker.append("".join(option))
        elif word.startswith("-Wl,"):
            linker += word.split(",")[1:]
        elif word == "-Xlinker":
            linker.append(option[1])
        elif word.startswith(("-", "@")):
            compiler += option
        else:
            files.append(word)
    return Words(tuple(files), tuple(compiler), tuple(linker))
