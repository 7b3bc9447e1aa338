"""Build the engine optimised and copy it into a folder. Uses only the standard library."""

import filecmp
import json
import shutil
import subprocess
import sys
from pathlib import Path

ENGINE = "hashscalar-sim"
SOURCE = Path(__file__).resolve().parent.parent / "engine"


def build() -> Path:
    if not shutil.which("cargo"):
        sys.exit("cargo is not on PATH. Install Rust with rustup (https://rustup.rs), then retry.")
    # Cargo reads .cargo/config.toml from the working folder, and only it knows where output goes.
    command = ["cargo", "build", "--release", "--locked", "--bin", ENGINE]
    cargo = subprocess.run(
        [*command, "--message-format=json-render-diagnostics"], cwd=SOURCE, stdout=subprocess.PIPE
    )
    if cargo.returncode:
        sys.exit("The engine did not build. If Rust is too old, run `rustup update stable`.")
    messages = [json.loads(line) for line in cargo.stdout.splitlines() if line.startswith(b"{")]
    return Path([message["executable"] for message in messages if message.get("executable")][-1])


def install(built: Path, folder: Path) -> None:
    target = folder / ENGINE
    if not (target.exists() and filecmp.cmp(built, target, shallow=False)):
        # Renamed into place, because a running executable cannot be written to.
        Path(shutil.copy(built, folder / f".{ENGINE}.new")).replace(target)


if __name__ == "__main__":
    install(build(), Path(sys.argv[1]))
