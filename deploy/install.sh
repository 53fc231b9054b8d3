#!/bin/bash
# Install, upgrade or remove Fingerspell on a Raspberry Pi. See docs/install.md.
#
# Each version gets an environment of its own, and one link says which is current. The link moves only when
# the new version is whole, and moves back if that version does not stay up.
set -euo pipefail

PROJECT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck source=deploy/pins.sh
source "$PROJECT/deploy/pins.sh"

PROGRAM=/opt/fingerspell
STATE=/var/lib/fingerspell
COMMAND=/usr/local/bin/fingerspell
UNIT=/etc/systemd/system/fingerspell.service
CONSOLE=fingerspell-console.service
CONSOLE_UNIT=/etc/systemd/system/$CONSOLE
I2C_MODULE=/etc/modules-load.d/fingerspell.conf
PYTHON=/usr/bin/python3 # only the system's own Python sees libcamera
SETTLE_SECONDS=5        # time to open the devices and read some frames

usage() {
    cat <<END
Usage: sudo $0 [--wheels FOLDER] [--teacher USER]... [--no-hdmi | --hdmi] [--console | --no-console]
       sudo $0 --uninstall [--purge]

Installs Fingerspell as a service, or upgrades it and keeps settings, models and progress.

  --wheels FOLDER  install from the wheels and .deb files there; deploy/bundle.sh makes the folder
  --teacher USER   let this user change the station too; the one who runs sudo always may
  --no-hdmi        keep the login prompt on the HDMI screen; upgrades remember it until --hdmi
  --console        serve the teacher's console on the network; upgrades remember it until --no-console.
                   If it has no password yet, one is asked for, or read from standard input
  --uninstall      remove the program and the service
  --purge          also delete settings, models, the word list and pupils' progress
END
}

# The terminal may be gone: the service takes over the first console, and SSH connections drop.
say() { echo "$*" >&2 || true; }
fail() {
    say "install.sh: $*"
    exit 1
}

parse_options() {
    wheels='' hdmi='' console='' uninstall='' purge='' teachers=()
    while (($#)); do
        case $1 in
        --wheels | --teacher)
            (($# > 1)) || fail "$1 needs a value; see --help"
            if [[ $1 == --wheels ]]; then wheels=$(realpath -m "$2"); else teachers+=("$2"); fi
            shift
            ;;
        --hdmi) hdmi=yes ;;
        --no-hdmi) hdmi=no ;;
        --console) console=yes ;;
        --no-console) console=no ;;
        --uninstall) uninstall=yes ;;
        --purge) purge=yes ;;
        -h | --help) usage && exit ;;
        *) fail "$1: unknown option; see --help" ;;
        esac
        shift
    done
    [[ $uninstall || ! $purge ]] || fail "--purge goes with --uninstall"
}

# An option that is not given stays as the installed release has it.
recall_options() {
    previous=$(realpath -eq "$PROGRAM/current" || true)
    [[ $hdmi || ($previous && ! -e $previous/hdmi.conf) ]] || hdmi=yes
    [[ $console || ! ($previous && -e $previous/$CONSOLE) ]] || console=yes
}

is_pi() { command -v raspi-config >/dev/null; }

check_system() {
    local image="write Raspberry Pi OS Lite (64-bit), Trixie or Bookworm, to the card" architecture python
    command -v dpkg >/dev/null || fail "this system is not Debian or Raspberry Pi OS; $image"
    # Not uname: a 32-bit system usually runs on a 64-bit kernel.
    architecture=$(dpkg --print-architecture)
    [[ $architecture == arm64 || $architecture == amd64 ]] ||
        fail "this system is $architecture, and LiteRT, which runs the networks, has no 32-bit build; $image"
    python=$("$PYTHON" -c 'import sys; print("%d.%d" % sys.version_info[:2])')
    [[ " ${SYSTEMS[*]} " == *":$python "* ]] || fail "this system has Python $python; $image"
}

check_request() {
    local teacher
    [[ -d /run/systemd/system ]] || fail "systemd is not running; run this on the station itself"
    for teacher in "${teachers[@]}"; do
        id -- "$teacher" &>/dev/null || fail "$teacher: no such user; add one with: sudo adduser $teacher"
    done
    if [[ $wheels ]]; then
        local found=("$wheels"/fingerspell-*.whl)
        ((${#found[@]} == 1)) || fail "$wheels: it must hold one fingerspell wheel; deploy/bundle.sh makes it"
    elif [[ ! -e $PROJECT/pyproject.toml ]]; then
        fail "$PROJECT: no source to build from; give --wheels $PROJECT/wheels"
    fi
}

install_packages() {
    local package missing=() wanted=("${PYTHON_PACKAGES[@]}" "${SYSTEM_PACKAGES[@]}") debs=()
    if is_pi; then wanted+=("${PI_PACKAGES[@]}"); fi
    if [[ $console == yes ]]; then wanted+=("${CONSOLE_PACKAGES[@]}"); fi
    for package in "${wanted[@]}"; do
        [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    say "Installing ${missing[*]}"
    if [[ $wheels ]]; then debs=("$wheels"/*.deb); fi
    ((${#debs[@]})) || apt-get -qq update || true # the next line fails if the lists were needed
    DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 install --no-install-recommends \
        "${debs[@]}" "${missing[@]}" ||
        fail "apt cannot install ${missing[*]}; connect the Pi, or put their .deb files beside the wheels"
}

create_user() {
    local group teacher
    for group in fingerspell video i2c gpio audio; do groupadd --system --force "$group"; done
    id fingerspell &>/dev/null ||
        useradd --system --gid fingerspell --home-dir "$STATE" --shell /usr/sbin/nologin fingerspell
    install -d -o fingerspell -g fingerspell -m 2775 "$STATE" "$STATE/models"
    install -d -o fingerspell -g fingerspell -m 2770 "$STATE/progress"
    if [[ ${SUDO_USER:-root} != root ]]; then teachers+=("$SUDO_USER"); fi
    # With the devices' groups, `fingerspell doctor` can try each device without sudo.
    for teacher in "${teachers[@]}"; do usermod --append --groups fingerspell,video,i2c,gpio,audio "$teacher"; done
}

# Print each dtparam that a Pi 4 obeys in the given config.txt, one a line.
board_parameters() {
    tr -d ' \t\r' <"$1" | awk '
        /^\[/ { skipping = $0 !~ /^\[(all|pi4)\]/ }
        !skipping && sub(/^(dtparam|device_tree_param)=/, "") { gsub(/,/, "\n"); print }'
}

# Turn the OLED's bus on at 400 kHz, unless the owner has chosen a speed. Takes the path of config.txt.
# It only adds lines. raspi-config rewrites the whole of each `dtparam=i2c_arm=` line, with any speed on it.
enable_i2c() {
    local parameters lines=()
    parameters=$(board_parameters "$1")
    [[ $(grep -E '^i2c(_arm|1)?(=|$)' <<<"$parameters" | tail -n 1) =~ ^[^=]+(=(on|true|yes|1))?$ ]] ||
        lines+=(dtparam=i2c_arm=on)
    grep -Eq '^i2c(_arm|1)?_baudrate=' <<<"$parameters" || lines+=(dtparam=i2c_arm_baudrate=400000)
    ((${#lines[@]})) || return 0
    printf '%s\n' '' '[all]' "${lines[@]}" >>"$1"
    say "I2C was set up for the OLED. Reboot once when this has finished."
}

pip() { "$release/bin/python" -m pip --quiet --disable-pip-version-check --no-cache-dir "$@"; }

build_release() {
    say "Building the new version"
    "$PYTHON" -m venv --system-site-packages "$release"
    if [[ $wheels ]]; then
        pip install --no-deps --ignore-installed --no-index --find-links "$wheels" \
            "${WHEELS[@]}" "$wheels"/fingerspell-*.whl ||
            fail "$wheels: a wheel is missing or damaged; make the folder again with deploy/bundle.sh"
    else
        # From a copy, so that the build leaves none of root's files in the user's folder.
        mkdir "$release/source"
        cp -r "$PROJECT"/{appliance,training,models,pyproject.toml,hatch_build.py,README.md,LICENSE,NOTICE} \
            "$release/source"
        pip install --no-deps --ignore-installed --only-binary :all: "${WHEELS[@]}" "$release/source" ||
            fail "pip cannot fetch or build the program; check the network and the clock, or use --wheels"
        rm -r "$release/source"
    fi
    cp "$PROJECT/systemd/fingerspell.service" "$release"
    if [[ $hdmi == yes ]]; then cp "$PROJECT/systemd/hdmi.conf" "$release"; fi
    as_service run --help >/dev/null || fail "the new version cannot load; the lines above say why"
    if [[ $console == yes ]]; then
        cp "$PROJECT/systemd/$CONSOLE" "$release"
        as_service console --has-password &>/dev/null || as_service console --set-password ||
            fail "the console needs a password; run this again, and type one"
    fi
}

as_service() { runuser -u fingerspell -- "$release/bin/fingerspell" "$@"; }

remove_console() {
    if [[ -e $CONSOLE_UNIT ]]; then systemctl --quiet disable --now "$CONSOLE"; fi
    rm -f "$CONSOLE_UNIT"
}

stop_services() {
    local unit
    for unit in "$UNIT" "$CONSOLE_UNIT"; do
        if [[ -e $unit ]]; then systemctl --quiet stop "${unit##*/}"; fi
    done
}

# A new version may convert the pupils' progress to a format that the old one cannot read.
set_progress_aside() {
    stop_services
    cp -a "$STATE/progress" "$release/progress.part" || fail "the card is too full to keep a copy of the progress"
    mv -T "$release/progress.part" "$release/progress"
}

bring_progress_back() {
    [[ -d $release/progress ]] || return 0
    stop_services
    cp -aT "$release/progress" "$STATE/progress.back" && sync &&
        mv -T "$STATE/progress" "$STATE/progress.failed" && mv -T "$STATE/progress.back" "$STATE/progress" &&
        rm -r "$STATE/progress.failed"
}

# Make the given release the one that runs, now and at boot.
activate() {
    mkdir -p "$UNIT.d"
    if [[ -e $1/hdmi.conf ]]; then cp "$1/hdmi.conf" "$UNIT.d"; else rm -f "$UNIT.d/hdmi.conf"; fi
    cp "$1/fingerspell.service" "$UNIT.new"
    ln -sfn "$1" "$PROGRAM/next"
    sync
    mv -T "$UNIT.new" "$UNIT"
    mv -T "$PROGRAM/next" "$PROGRAM/current"
    ln -sfn "$PROGRAM/current/bin/fingerspell" "$COMMAND"
    systemctl --quiet enable fingerspell
    if [[ -e $1/$CONSOLE ]]; then
        cp "$1/$CONSOLE" "$CONSOLE_UNIT"
        systemctl --quiet enable "$CONSOLE"
    else
        remove_console
    fi
    systemctl daemon-reload
    sync
}

start() {
    local unit units=(fingerspell) processes
    if [[ -e $CONSOLE_UNIT ]]; then units+=("$CONSOLE"); fi
    systemctl --quiet restart "${units[@]}" || return
    processes=$(systemctl show --value -p MainPID "${units[@]}")
    sleep "$SETTLE_SECONDS"
    for unit in "${units[@]}"; do systemctl --quiet is-active "$unit" || return; done
    [[ $(systemctl show --value -p MainPID "${units[@]}") == "$processes" ]]
}

remove_service() {
    remove_console
    if [[ -e $UNIT ]]; then systemctl --quiet disable --now fingerspell; fi
    rm -rf "$UNIT" "$UNIT.d/hdmi.conf" "$COMMAND" "$PROGRAM"
    rmdir "$UNIT.d" 2>/dev/null || true
    systemctl daemon-reload
    restore_login_prompt
}

restore_login_prompt() { systemctl --no-block start getty@tty1.service || true; }

# Runs on any exit before the new version has proved itself.
undo() {
    set +e
    trap '' INT TERM
    if [[ ! $previous ]]; then
        remove_service
        say "Fingerspell was not installed."
    elif [[ ! $switched ]] || { bring_progress_back; activate "$previous" && start; }; then
        say "The upgrade failed. The old version is still in place."
    else
        say "The upgrade failed. The old version is back but does not start; see: journalctl -u fingerspell"
    fi
    rm -rf "$release"
    exit 1
}

install_program() {
    local old
    switched=''
    release=$PROGRAM/releases/$(date +%Y%m%d-%H%M%S)-$$
    trap '' PIPE
    trap undo EXIT
    build_release
    say "Starting the service"
    switched=yes
    if [[ $previous ]]; then set_progress_aside; fi
    activate "$release"
    if ! start; then
        journalctl --no-pager --lines 20 --unit fingerspell --unit "$CONSOLE" >&2
        fail "the new version does not stay up; its log is above"
    fi
    trap - EXIT
    rm -rf "$release/progress"
    [[ -e $release/hdmi.conf ]] || restore_login_prompt
    # A command that began on the previous version may still be reading it.
    for old in "$PROGRAM"/releases/*; do
        [[ $old == "$release" || $old == "$previous" ]] || rm -rf "$old"
    done
}

uninstall_program() {
    remove_service
    if [[ ! $purge ]]; then
        say "Fingerspell is removed. Settings, models and progress stay in $STATE; --purge deletes them."
        return
    fi
    rm -rf "$STATE"
    if id fingerspell &>/dev/null; then userdel fingerspell 2>/dev/null; fi
    if getent group fingerspell >/dev/null; then groupdel fingerspell; fi
    say "Fingerspell and all that it stored are removed."
}

main() {
    shopt -s nullglob
    umask 022
    parse_options "$@"
    check_system
    ((EUID == 0)) || fail "it changes the system; run it with sudo"
    if grep -q overlayroot=tmpfs /proc/cmdline; then
        fail "the card's overlay is on, so this would vanish at the next reboot; turn it off in raspi-config"
    fi
    exec 9>/run/fingerspell-install.lock
    flock --nonblock 9 || fail "another install is running; wait for it to end"
    trap '' HUP
    if [[ $uninstall ]]; then
        uninstall_program
        return
    fi
    check_request
    recall_options
    install_packages
    create_user
    if ! is_pi; then
        say "This is not Raspberry Pi OS: skipping I2C and ${PI_PACKAGES[*]}."
    elif [[ ! $previous ]]; then # after that, config.txt is the owner's
        echo i2c-dev >"$I2C_MODULE"
        enable_i2c /boot/firmware/config.txt
    fi
    install_program
    say "Fingerspell is running. Log in again, then check it with: fingerspell doctor"
    [[ $console != yes ]] || say "The teacher's console is at https://$(hostname).local:8443/"
}

if [[ ${BASH_SOURCE[0]} == "$0" ]]; then main "$@"; fi
