#!/bin/bash
# Build a system to test on: make_root.sh arm|camera|container|vm trixie|bookworm FOLDER. Needs root and a Debian host.
set -euo pipefail
# shellcheck source=deploy/pins.sh
source "$(dirname "$0")/../../deploy/pins.sh"
kind=$1 system=$2 root=$3
# shellcheck disable=SC2016 # apt expands it
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)

python=("${PYTHON_PACKAGES[@]}" "${CONSOLE_PACKAGES[@]}")

commas() { local IFS=,; echo "$*"; }

arm() {
    mmdebstrap --variant=extract --arch=arm64 --include="$(commas python3 libstdc++6 "${python[@]}")" \
        "$system" "$root" "$mirror"
    [[ -e $root/lib ]] || ln -s usr/lib "$root/lib"
    # Without a Pi 4's description here, LiteRT would read the host's and crash.
    mkdir -p "$root/proc"
    for core in 0 1 2 3; do
        printf '%s\t: %s\n' processor "$core" Features 'fp asimd evtstrm crc32 cpuid' 'CPU implementer' 0x41 \
            'CPU architecture' 8 'CPU variant' 0x0 'CPU part' 0xd08 'CPU revision' 3
        echo
    done >"$root/proc/cpuinfo"
}

camera() {
    mmdebstrap --variant=extract --include="$(commas python3 python3-{libcamera,av,prctl,piexif,luma.oled,gpiozero} \
        python3-{pytest,pytest-timeout,hypothesis} "${PYTHON_PACKAGES[@]}")" "$system" "$root" "$mirror"
}

container() {
    local packages=(systemd-sysv dbus passwd "${SYSTEM_PACKAGES[@]}" "${python[@]}")
    mmdebstrap --variant=apt --dpkgopt=force-unsafe-io --include="$(commas "${packages[@]}")" \
        "$system" "$root" "$mirror"
}

vm() {
    # The largest packages are put in now, at native speed. The installer must fetch the others itself.
    local packages=(linux-image-amd64 systemd-sysv udev dbus passwd adduser procps sudo openssh-server
        ca-certificates python3-venv espeak-ng alsa-utils "${PYTHON_PACKAGES[@]}")
    mmdebstrap --variant=apt --dpkgopt=force-unsafe-io --include="$(commas "${packages[@]}")" \
        "$system" "$root" "$mirror"
    printf '%s\n' '[Match]' 'Name=e*' '[Network]' DHCP=ipv4 >"$root/etc/systemd/network/wired.network"
    systemctl --root "$root" enable systemd-networkd
    # The guest reaches its package servers as the host does.
    rm -f "$root/etc/resolv.conf"
    echo 'nameserver 10.0.2.3' >"$root/etc/resolv.conf"
    cp /etc/hosts "$root/etc/hosts"
    cp /etc/ssl/certs/ca-certificates.crt "$root/etc/ssl/certs/"
    printf '%s\n' '[global]' cert=/etc/ssl/certs/ca-certificates.crt >"$root/etc/pip.conf"
    echo localhost >"$root/etc/hostname"

    ssh-keygen -q -t ed25519 -N '' -f "$root/key"
    for user in teacher pupil; do
        chroot "$root" useradd --create-home --shell /bin/bash "$user"
        install -D -m 644 "$root/key.pub" "$root/home/$user/.ssh/authorized_keys"
    done
    echo 'teacher ALL=(ALL) NOPASSWD: ALL' >"$root/etc/sudoers.d/teacher"
    mke2fs -q -t ext4 -d "$root" "$root.img" 4G
    mv "$root.img" "$root/disk.img"
}

rm -rf "$root"
"$kind"
