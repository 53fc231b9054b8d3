# What a station runs on. The installer, the bundle and the tests on other machines all read this file.
# shellcheck shell=bash disable=SC2034

# From PyPI, without their dependencies: pip must never replace the system's numpy, which picamera2 is
# built against. Run `make test-arm` after changing one: newer builds may need more than a Pi 4's processor.
# What a release newly needs goes here too, so that a bundle can upgrade a station that has no network.
WHEELS=(
    ai-edge-litert==2.4.1 opencv-python-headless==4.11.0.86
    flatbuffers==26.12.11 jinja2==3.1.6 markupsafe==3.0.2 polib==1.2.0 segno==1.6.6 tomlkit==0.13.3
)
WHEEL_PLATFORMS=(manylinux_2_27 manylinux2014)

# From Debian.
PYTHON_PACKAGES=(python3-numpy python3-pil python3-bs4 python3-systemd)
SYSTEM_PACKAGES=(python3-venv python3-luma.oled espeak-ng alsa-utils i2c-tools)
# Only with the console. It faces the network, so apt must be able to bring it security fixes.
CONSOLE_PACKAGES=(python3-flask python3-cheroot python3-cryptography)
# From Raspberry Pi's own archive.
PI_PACKAGES=(python3-picamera2 python3-gpiozero python3-lgpio)

# Each supported system, with its Python.
SYSTEMS=(trixie:3.13 bookworm:3.11)
# What Bookworm's packages hold, for testing on a PC. Its luma.oled 3.10 is not on PyPI; 3.9 stands in.
BOOKWORM_VERSIONS=(
    numpy==1.24.2 pillow==9.4.0 luma.oled==3.9.0 luma.core==2.4.0 beautifulsoup4==4.11.2
    flask==2.2.2 werkzeug==2.2.2 cheroot==9.0.0 cryptography==38.0.4
)
