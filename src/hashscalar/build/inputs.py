"""Finding every file that a compilation may read, mostly without starting the compiler.

A study's plan needs the keys of all its binaries on each run, and `gcc -M` for each would take
seconds. Reading the `#include` lines instead, whatever conditions they are under, finds too many
files rather than too few. System headers are covered by the compiler's identity.
"""

# ruff: noqa: PTH113, PTH118 - Path.is_file raises on the long names that a flag can hold

import hashlib
import os
import re
import shlex
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from hashscalar.build import gcc
from hashscalar.build.flags import COMPILED_SUFFIXES

_FOLDER_FLAGS = ("-I", "-iquote", "-isystem", "-idirafter", "-L")
_FILE_FLAGS = ("-include", "-imacros")

_NOISE = re.compile(rb"""("(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|//[^\n]*)|/\*.*?\*/""", re.S)
_NAMED = re.compile(
    rb"(?:(?:#|%:)\s*(?:include\w*|import|embed)|__has_include\w*\s*\(|\.incbin|\.include)"
    rb'\s*\\?["<]([^">\\\n]+)'
)
_COMPUTED = re.compile(rb"#\s*include(?:_next)?\s+\w")


@lru_cache(maxsize=1024)
def _scan(contents: bytes) -> tuple[tuple[str, ...], bool]:
    """The files that a source names, and whether a macro names another."""
    joined = re.sub(rb"\\\r?\n", b"", contents)
    code = _NOISE.sub(lambda match: match[1] or b" ", joined)
    return tuple(map(os.fsdecode, _NAMED.findall(code))), bool(_COMPUTED.search(code))


def _words(flags: Sequence[str], folder: Path) -> Iterator[str]:
    """The flags, with those inside `@FILE` and `-Wl,...` spelt out."""
    for flag in flags:
        yield from flag.split(",") if flag.startswith("-W") else [flag]
        if flag.startswith("@") and os.path.isfile(folder / flag[1:]):
            yield flag[1:]
            yield from shlex.split((folder / flag[1:]).read_text(errors="surrogateescape"))


def _values(words: Sequence[str], options: Sequence[str]) -> list[str]:
    """What follows each of these options, joined to it or as the next word."""
    return [
        word.removeprefix(option) or following
        for word, following in zip(words, [*words[1:], ""], strict=False)
        for option in options
        if word.startswith(option)
    ]


def _ask_compiler(isa: str, source: str, flags: Sequence[str], folder: Path) -> list[str]:
    failure = f"Cannot compile {source}:"
    rule = gcc.run(isa, "gcc", [*flags, "-M", "-MT", "x", source], folder, failure).stdout
    words = re.findall(r"(?:\\[ #]|\S)+", rule.replace("\\\n", " "))[1:]
    return [re.sub(r"\\([ #])", r"\1", word).replace("$$", "$") for word in words]


def _candidates(name: str, folders: Sequence[str]) -> Iterator[tuple[int, str]]:
    """Every file that the name could mean, with the number of its folder."""
    for place, folder in enumerate(folders[:1] if name.startswith("/") else folders):
        if os.path.isfile(path := os.path.join(folder, name)):
            yield place, path


def input_checksums(
    isa: str, source: str, flags: Sequence[str], folder: Path
) -> list[tuple[str, str]]:
    """Each file that `source` and `flags` can lead to: how it is named, and its checksum."""
    words = list(_words(flags, folder))
    here = os.path.realpath(folder)
    search = [here, *(os.path.join(here, value) for value in _values(words, _FOLDER_FLAGS))]
    libraries = [f"lib{name}.a" for name in _values(words, ["-l"])]
    # An option's value may merely happen to be a file's name, which only costs a rebuild.
    mentioned = [word.rpartition("=")[2] for word in words if "=" in word or word[:1] != "-"]
    roots = [source, *_values(words, _FILE_FLAGS), *libraries, *mentioned]

    wanted = [(name, here) for name in roots]
    seen = set(wanted)
    checksums: list[tuple[str, str]] = []
    computed = False
    while wanted:
        name, beside = wanted.pop()
        for place, path in _candidates(name, [beside, *search]):
            contents = Path(path).read_bytes()
            checksums.append((f"{place}:{Path(name).name}", _checksum(contents)))
            if not name.endswith(COMPILED_SUFFIXES):
                names, has_computed = _scan(contents)
                parent = os.path.realpath(Path(path).parent)
                wanted += [(named, parent) for named in names if (named, parent) not in seen]
                seen.update((named, parent) for named in names)
                computed |= has_computed
    if computed:
        for name in _ask_compiler(isa, source, flags, folder):
            checksums.append((Path(name).name, _checksum((folder / name).read_bytes())))
    return checksums


def _checksum(contents: bytes) -> str:
    return hashlib.sha256(contents).hexdigest()
