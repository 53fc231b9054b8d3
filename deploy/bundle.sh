#!/bin/bash
# On a PC, gather the installer and every wheel that a station needs into one folder. See docs/install.md.
set -euo pipefail

PROJECT=$(cd "$(dirname "$0")/.." && pwd)
# shellcheck source=deploy/pins.sh
source "$PROJECT/deploy/pins.sh"

if (($# < 1 || $# > 2)) || [[ $1 == -* ]]; then
    echo "Usage: $0 FOLDER [PROCESSOR]    (the processor is aarch64, a Pi's, or x86_64)" >&2
    exit 2
fi
folder=$1 processor=${2:-aarch64}
if [[ $folder -ef $PROJECT ]]; then
    echo "bundle.sh: $folder: this is the project itself; name a new folder" >&2
    exit 1
fi

pip() { "${PYTHON:-python3}" -m pip --quiet --disable-pip-version-check "$@"; }

mkdir -p "$folder"/{deploy,systemd,wheels}
cp "$PROJECT"/deploy/{install.sh,pins.sh} "$folder/deploy"
cp "$PROJECT"/systemd/* "$folder/systemd"
rm -f "$folder"/wheels/fingerspell-*.whl
pip wheel --no-deps --wheel-dir "$folder/wheels" "$PROJECT"
platforms=()
for platform in "${WHEEL_PLATFORMS[@]}"; do platforms+=(--platform "${platform}_$processor"); done
for system in "${SYSTEMS[@]}"; do
    pip download --no-deps --only-binary :all: --python-version "${system#*:}" "${platforms[@]}" \
        --dest "$folder/wheels" "${WHEELS[@]}"
done
echo "Copy $folder to the station, and run in it: sudo bash deploy/install.sh --wheels wheels" >&2
