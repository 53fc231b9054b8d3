#!/bin/bash
# Run pytest on the Pi's pins and Bookworm's older numpy, Pillow and luma: bookworm.sh VENV [ARGUMENT]...
# The environment is made in VENV by $PYTHON, which must be Python 3.11, as on Bookworm.
set -euo pipefail
cd "$(dirname "$0")/../.."
# shellcheck source=deploy/pins.sh
source deploy/pins.sh
venv=$1
shift

if [[ ! $venv/ready -nt deploy/pins.sh || ! $venv/ready -nt $0 ]]; then
    "${PYTHON:-python3.11}" -m venv "$venv"
    "$venv/bin/pip" install --quiet --no-compile --no-deps "${WHEELS[@]}" "${BOOKWORM_VERSIONS[@]}" --editable .
    "$venv/bin/pip" install --quiet --no-compile --no-warn-conflicts pytest pytest-timeout pytest-xdist hypothesis gpiozero \
        smbus2 cbor2 soupsieve click itsdangerous cffi jaraco.functools more-itertools six
    touch "$venv/ready"
fi
exec "$venv/bin/pytest" "$@"
