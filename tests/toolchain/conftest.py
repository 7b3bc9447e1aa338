"""One store for all the builds, and ways to run what is built."""

import subprocess
from collections.abc import Callable, Sequence
from pathlib import Path

import pytest

from hashscalar.build import HOST
from hashscalar.cli import main


@pytest.fixture(scope="session")
def cache(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """Shared by parallel workers too, which a store must allow."""
    base = tmp_path_factory.getbasetemp()
    return (base.parent if base.name.startswith("popen-") else base) / "toolchain"


@pytest.fixture(scope="session")
def store(cache: Path) -> Path:
    """Where `hashscalar cc` keeps the compiled runtime, so that it is compiled once."""
    return cache / "runtime"


@pytest.fixture(scope="session")
def programs() -> Path:
    return Path(__file__).parent / "programs"


@pytest.fixture
def run(engine: Path, tmp_path: Path) -> Callable[..., subprocess.CompletedProcess[bytes]]:
    """Runs a binary in the test's folder: on the engine, or directly if it is the host's."""

    def run(
        binary: Path, isa: str, args: Sequence[str] = (), stdin: bytes = b"", *, timed: bool = True
    ) -> subprocess.CompletedProcess[bytes]:
        limit = ["-max:inst", "100M"] if timed else ["-fastfwd", "200M", "-max:inst", "1"]
        simulator = [] if isa == HOST else [engine, "-env", "GREETING=hello", *limit]
        (tmp_path / "stdin").write_bytes(stdin)
        with (tmp_path / "stdin").open("rb") as stream:
            return subprocess.run(
                [*simulator, binary, *args],
                stdin=stream,
                cwd=tmp_path,
                env={"GREETING": "hello"},
                capture_output=True,
                check=False,
            )

    return run


@pytest.fixture
def cc(cache: Path, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Callable[..., str]:
    """`hashscalar cc` in the test's folder. Gives its error message, or "" if it succeeded."""
    monkeypatch.setenv("HASHSCALAR_CACHE", str(cache))
    monkeypatch.chdir(tmp_path)

    def cc(*words: object) -> str:
        with pytest.raises(SystemExit) as ending:
            main(["cc", *map(str, words)])
        return str(ending.value.code or "")

    return cc
