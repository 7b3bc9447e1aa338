#!/usr/bin/env bash
# Usage: scripts/check_install.sh wheel|git
# Installs the last commit into a clean environment, deletes its source, and runs the main study.
set -euo pipefail
route=${1:?say wheel or git}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
home="$scratch/Zoë études"

git clone --quiet "$(dirname "$0")/.." "$scratch/source"
"${PYTHON:-python3}" -m venv "$home/env"
pip=("$home/env/bin/python" -m pip --quiet --disable-pip-version-check)
if [ "$route" = wheel ]; then
    "${pip[@]}" wheel --no-deps --wheel-dir "$scratch" "$scratch/source"
    "${pip[@]}" install "$scratch"/*.whl
else
    "${pip[@]}" install "git+file://$scratch/source"
fi
rm -rf "$scratch/source"

cd "$home"
HASHSCALAR_CACHE="$home/cache" env/bin/hashscalar run hash-tuning
test -s results/hash-tuning/report.pdf
echo "Installed from $route, hashscalar made its report."
