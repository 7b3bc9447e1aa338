"""Rewriting gcc's assembly one statement at a time."""

import re
from collections.abc import Callable, Iterable, Iterator

Rewriter = Callable[[str, list[str]], Iterable[str] | None]
"""Given a mnemonic or directive and its operands: what to put instead, or None to keep it."""

_PIECE = re.compile(r'"(?:[^"\\\n]|\\.)*"|/\*.*?\*/|#[^\n]*|[;\n]|[^"#;\n/]+|.', re.DOTALL)
_LABEL = re.compile(r"\s*([\w.$]+):")
_ASSIGNMENT = re.compile(r"[\w.$]+\s*=")


def statements(assembly: str) -> Iterator[str]:
    """Labels, directives and instructions, each on its own and without comments."""
    pieces: list[str] = []
    for piece in _PIECE.findall(assembly + "\n"):
        if piece in (";", "\n"):
            statement = "".join(pieces)
            pieces.clear()
            while label := _LABEL.match(statement):
                yield f"{label[1]}:"
                statement = statement[label.end() :]
            if statement := statement.strip():
                yield statement
        elif not piece.startswith(("#", "/*")):
            pieces.append(piece)


def rewrite(assembly: str, rewriter: Rewriter) -> str:
    lines: list[str] = []
    for statement in statements(assembly):
        replacement = None
        if not statement.endswith(":") and not _ASSIGNMENT.match(statement):
            mnemonic, *rest = statement.split(maxsplit=1)
            operands = [operand.strip() for text in rest for operand in text.split(",")]
            replacement = rewriter(mnemonic.lower(), operands)
        lines += [statement] if replacement is None else replacement
    return "\n".join(lines) + "\n"


def weaken(assembly: str) -> str:
    """Makes what the file defines weak, so that a program's own `strlen` or `rand` wins."""
    defined = {statement[:-1] for statement in statements(assembly) if statement.endswith(":")}

    def weak(directive: str, names: list[str]) -> list[str] | None:
        return [f".weak {names[0]}"] if directive == ".globl" and names[0] in defined else None

    return rewrite(assembly, weak)
