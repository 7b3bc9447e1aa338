"""The engine answers the C library's system calls as Linux does under QEMU."""

import subprocess
from pathlib import Path

import pytest

from hashscalar.cli import main


@pytest.mark.needs("alpha-linux-gnu-gcc", "qemu-alpha")
def test_system_calls_agree_with_qemu(engine, tmp_path):
    source, binary = Path(__file__).with_name("linux_calls.c"), tmp_path / "calls"
    with pytest.raises(SystemExit) as built:
        main(["cc", str(source), "-o", str(binary)])
    assert not built.value.code

    def outcome(folder, *command):
        (tmp_path / folder).mkdir()
        done = subprocess.run(
            [*command, binary], cwd=tmp_path / folder, capture_output=True, text=True, check=False
        )
        return done.returncode, done.stdout.splitlines()

    expected = outcome("qemu", "qemu-alpha")
    assert expected[0] == 3
    assert outcome("engine", engine, "-max:inst", "10M") == expected
