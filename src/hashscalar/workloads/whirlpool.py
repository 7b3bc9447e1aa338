"""Whirlpool's digest: from OpenSSL, or from the specification where OpenSSL lacks it."""

import struct
import subprocess
from functools import cache, reduce
from operator import xor

_ROUNDS = 10
_E = (0x1, 0xB, 0x9, 0xC, 0xD, 0x6, 0xF, 0x3, 0xE, 0x8, 0x7, 0x4, 0xA, 0x2, 0x5, 0x0)
_R = (0x7, 0xC, 0xB, 0xD, 0xE, 0x4, 0x9, 0xF, 0x6, 0x3, 0x8, 0xA, 0x2, 0x5, 0x1, 0x0)
_CIRCULANT = (1, 1, 4, 1, 8, 5, 2, 9)


def _substitute(byte: int) -> int:
    high, low = _E[byte >> 4], _E.index(byte & 15)
    middle = _R[high ^ low]
    return _E[high ^ middle] << 4 | _E.index(low ^ middle)


def _multiply(a: int, b: int) -> int:
    """In GF(2^8), modulo x^8 + x^4 + x^3 + x^2 + 1."""
    product = 0
    for bit in range(8):
        product ^= a if b >> bit & 1 else 0
        a = a << 1 ^ (0x11D if a & 0x80 else 0)
    return product


@cache
def _contributions() -> list[list[int]]:
    """For each of the matrix's 64 bytes and each value: its part of theta(pi(gamma(matrix)))."""
    products = [bytes(_multiply(_substitute(x), c) for c in _CIRCULANT) for x in range(256)]
    return [
        [int.from_bytes(p[8 - j :] + p[: 8 - j]) << 64 * (7 - (i + j) % 8) for p in products]
        for i in range(8)
        for j in range(8)
    ]


def _round(matrix: int, key: int) -> int:
    return reduce(xor, map(list.__getitem__, _contributions(), matrix.to_bytes(64)), key)


def from_specification(data: bytes) -> bytes:
    """A matrix is one 512-bit number, read row by row."""
    constants = [
        int.from_bytes(bytes(map(_substitute, range(8 * r, 8 * r + 8))) + bytes(56))
        for r in range(_ROUNDS)
    ]
    padded = data + b"\x80" + bytes(-(len(data) + 33) % 64) + (8 * len(data)).to_bytes(32)
    state = 0
    for (block,) in struct.iter_unpack("64s", padded):
        message = int.from_bytes(block)
        key, text = state, state ^ message
        for constant in constants:
            key = _round(key, constant)
            text = _round(text, key)
        state ^= text ^ message
    return state.to_bytes(64)


def from_openssl(data: bytes) -> bytes | None:
    """hashlib cannot reach OpenSSL 3's legacy hashes, but the command can."""
    command = ["openssl", "dgst", "-provider", "legacy", "-whirlpool", "-binary"]
    try:
        answer = subprocess.run(command, input=data, capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        return None
    return answer if len(answer) == 64 else None


def digest(data: bytes) -> bytes:
    return from_openssl(data) or from_specification(data)
