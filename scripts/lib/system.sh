# shellcheck shell=bash
# What scripts/install changes outside /opt/usher, but for the files in systemd/.

is_read_only() { [[ ! -w /usr ]]; }

# Installs what is missing from the bundle's own repository, and leaves apt's sources as they are.
install_bundled_packages() {
    local packages missing work
    mapfile -t packages <"$1/packages"
    mapfile -t missing < <(missing_of "${packages[@]}")
    ((${#missing[@]})) || return 0
    if is_read_only; then fail "This version needs ${missing[*]}, and the system is read-only. Flash a new image."; fi
    echo "Installing ${missing[*]}"
    work=$(mktemp -d)
    mkdir -p "$work/lists/partial"
    ln -s "$1/debs" "$work/debs"  # a source's path can have no spaces
    echo "deb [trusted=yes] file:$work/debs ./" >"$work/sources.list"
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o Dir::Etc::sourcelist="$work/sources.list"
        -o Dir::Etc::sourceparts=/dev/null -o Dir::State::lists="$work/lists" -o APT::Sandbox::User=root)
    { "${apt[@]}" update && "${apt[@]}" install -y --no-install-recommends --no-remove "${missing[@]}"; } ||
        fail "The bundle's system packages do not fit this system. Make it on one that is as up to date."
    rm -rf "$work"
}

prepare_system() {
    id usher &>/dev/null || useradd --system --user-group --home-dir /opt/usher/data --shell /usr/sbin/nologin usher
    local group
    for group in audio video render input gpio i2c dialout plugdev; do
        if getent group "$group" >/dev/null; then usermod --append --groups "$group" usher; fi
    done
    mkdir -p /media/usher
    ln -sfn /opt/usher/current/systemd/usher /usr/local/bin/usher
    systemctl --quiet set-default multi-user.target  # a desktop would hold the screen

    # A Pi's firmware switches off the controller that keeps the memory ceiling.
    local cmdline=/boot/firmware/cmdline.txt
    if [[ -w $cmdline ]] && ! grep -q cgroup_enable=memory "$cmdline"; then
        sed -i '1s/[[:space:]]*$/ cgroup_enable=memory/' "$cmdline"
    fi
    # NVIDIA's driver offers KMS only if asked.
    if [[ -e /etc/nv_tegra_release ]]; then
        echo "options nvidia-drm modeset=1" >/etc/modprobe.d/usher.conf
    fi
}

# The name that its owner gave the machine, unless that is the system's default.
first_name() {
    local given
    given=$(cut -d. -f1 /etc/hostname 2>/dev/null) || true
    if [[ $given =~ ^(raspberrypi|ubuntu|tegra-ubuntu|debian|localhost|)$ ]]; then echo usher; else echo "$given"; fi
}
