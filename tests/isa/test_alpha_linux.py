"""Linux programs get the Alpha architecture's semantics, of which QEMU is the judge."""

import subprocess
from pathlib import Path

import pytest

from hashscalar.cli import main

SOURCE = Path(__file__).with_name("alpha_instructions.c")


@pytest.mark.needs("alpha-linux-gnu-gcc", "qemu-alpha")
def test_each_instruction_agrees_with_qemu_on_edge_values(engine, tmp_path):
    program = tmp_path / "instructions"
    with pytest.raises(SystemExit) as ending:
        main(["cc", "--isa", "alpha", "-O1", "-mcpu=ev67", str(SOURCE), "-o", str(program)])
    assert not ending.value.code

    def checksums(*runner):
        done = subprocess.run([*runner, program], capture_output=True, text=True, check=True)
        return dict(line.split(": ") for line in done.stdout.splitlines())

    expected = checksums("qemu-alpha")
    assert len(expected) > 200
    assert checksums(engine, "-max:inst", "100M") == expected
