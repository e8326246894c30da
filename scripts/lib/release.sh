# shellcheck shell=bash
# Gathers the parts of a release on the board that it is for, and assembles them.
# For scripts/install and scripts/bundle, which set $source to the folder above scripts/.
# shellcheck disable=SC2154

# shellcheck source=scripts/lib/building.sh
. "$source/scripts/lib/building.sh"

own_python=3.12  # for a system whose own is too old, as on JetPack 6
simplejpeg=simplejpeg==1.9.0  # picamera2 needs it, and Bookworm's is built for numpy 1
cache=${XDG_CACHE_HOME:-$HOME/.cache}/usher

is_pi() { [[ -e /etc/rpi-issue ]] || grep -qs Raspberry /proc/device-tree/model; }

has_pi5_instructions() { grep -qsw asimddp /proc/cpuinfo && grep -qw asimdhp /proc/cpuinfo; }

# Wheels and system packages fit one release of one system.
platform() {
    # shellcheck source=/dev/null
    (. /etc/os-release && echo "$ID-$VERSION_ID-$(dpkg --print-architecture)")
}

default_profile() {
    local memory_kb
    memory_kb=$(awk '/MemTotal/ { print $2 }' /proc/meminfo)
    if ((memory_kb < 6000000)); then echo lite; elif has_cuda; then echo large; else echo standard; fi
}

check_profile() { [[ $1 =~ ^(lite|standard|large)$ ]] || fail "There is no profile '$1'. Choose lite, standard or large."; }

appliance_packages() {
    printf '%s\n' python3 "${face_packages[@]}" libgl1-mesa-dri libportaudio2 libcairo2 libgomp1 tzdata curl \
        dbus polkitd avahi-daemon network-manager wpasupplicant dnsmasq-base iw
    if is_pi; then printf '%s\n' python3-picamera2 python3-lgpio; fi
    if [[ -e /etc/nv_tegra_release ]]; then printf '%s\n' gstreamer1.0-tools gstreamer1.0-plugins-good; fi
}

# fact PARTS KEY prints one of name, made, platform, processor, profile and dependencies.
fact() { sed -n "s/^$2=//p" "$1/about"; }

# gather PARTS PROFILE: the wheels, compiled here, and all else but the models. Needs the network.
gather() {
    local parts=$1 python=${USHER_PYTHON:-/usr/bin/python3}
    apt_install "${build_packages[@]}"
    mkdir -p "$parts/scripts" "$cache"
    if [[ -z ${USHER_PYTHON:-} ]] && ! is_supported_python "$python"; then
        install_uv "$python" "$cache/uv"
        "$cache/uv/bin/uv" python install --no-bin --install-dir "$cache/python" "$own_python" ||
            fail "Python $own_python did not download. Check the network, or set USHER_PYTHON to Python 3.11 to 3.13."
        python=$(UV_PYTHON_INSTALL_DIR=$cache/python "$cache/uv/bin/uv" python find --managed-python --no-project "$own_python")
    fi
    is_supported_python "$python" || fail "$python is not Python 3.11 to 3.13. Set USHER_PYTHON to one that is."
    local prefix
    prefix=$("$python" -c 'import os, sys; print(os.path.realpath(sys.base_prefix))')
    if [[ $prefix == /usr ]]; then
        readlink -f "$(command -v "$python")" >"$parts/python"
    else
        tar -C "$prefix" -cf "$parts/python.tar" .
    fi
    build_wheels "$python" "$parts/wheels"
    cp -R "$source/systemd" "$parts"
    cp -R "$source/scripts/"{install,lib} "$parts/scripts"
    appliance_packages >"$parts/packages"

    local wheel=("$parts"/wheels/usher_avatar-*.whl) sums
    sums=$(cd "$parts" && find . -type f -print0 | LC_ALL=C sort -z | xargs -0 sha256sum)
    printf '%s\n' "name=$(basename "${wheel[0]}" | cut -d- -f2)-$(sha256sum <<<"$2 $sums" | cut -c-8)" \
        "made=$(date +%s)" "platform=$(platform)" "profile=$2" \
        "processor=$(if has_pi5_instructions; then echo "$pi5_instructions"; else echo native; fi)" \
        "dependencies=$(grep -E ' ./(wheels/|python)' <<<"$sums" | grep -v usher_avatar | sha256sum | cut -c-32)" >"$parts/about"
}

build_wheels() {
    local python=$1 wheels=$2 cmake=${CMAKE_ARGS:-} amx='' whisper tools definition
    for definition in $(cuda_definitions); do cmake+=" -D$definition"; done
    # Built for a newer Arm server's own processor, the engines would crash a Pi.
    if has_pi5_instructions; then cmake="-DGGML_NATIVE=OFF -DGGML_CPU_ARM_ARCH=$pi5_instructions $cmake"; fi
    if has_amx; then amx=$no_amx; fi
    whisper=$(whisper_arguments "$python")
    # pip would reuse an engine that was compiled in another way, so each way has a cache of its own.
    tools=$cache/$({ echo "$cmake $whisper ${CFLAGS:-}"; "$python" -VV; platform; grep -m1 -E '^(flags|Features)' /proc/cpuinfo; } | sha256sum | cut -c-12)
    [[ -x $tools/venv/bin/pip ]] || "$python" -m venv "$tools/venv"
    local pip=(env CFLAGS="${CFLAGS:-} $amx" CXXFLAGS="${CXXFLAGS:-} $amx"
        "$tools/venv/bin/pip" --cache-dir "$tools/cache" --disable-pip-version-check)
    local wheel=("${pip[@]}" wheel --no-deps --wheel-dir "$wheels")
    echo "Gathering Python packages."
    # backports-strenum, which LiteRT asks for, claims to be for Python 3.10 at most. Only `download` can overlook that.
    # Every profile gets whisper.cpp, since an appliance cannot compile it when its settings come to choose Whisper.
    {
        "${pip[@]}" install -q --require-hashes -r <(locked '^pip==') &&
            "${pip[@]}" download -q --no-deps --ignore-requires-python --dest "$wheels" --require-hashes -r <(locked '^backports-strenum==') &&
            "${wheel[@]}" -q --require-hashes -r <(locked -vE '^(llama-cpp-python|pywhispercpp|backports-strenum)==') &&
            CMAKE_ARGS="$cmake -DLLAVA_BUILD=OFF" compile llama.cpp "${wheel[@]}" -v --require-hashes -r <(locked '^llama-cpp-python==') &&
            CMAKE_ARGS="$cmake $whisper" compile whisper.cpp "${wheel[@]}" -v --require-hashes --no-binary pywhispercpp -r <(locked '^pywhispercpp==') &&
            "${wheel[@]}" -q "$source" &&
            if is_pi; then "${wheel[@]}" -q "$simplejpeg"; fi
    } || fail "The Python packages did not build. See above, then run this again."
}

# assemble PARTS FOLDER [EARLIER] makes FOLDER/venv, with no network.
assemble() {
    local python options=(--without-pip) pip=("$1"/wheels/pip-*.whl) wheels=("$1"/wheels/*.whl) how=--ignore-installed
    if [[ -f $1/python.tar ]]; then
        mkdir -p "$2/python"
        tar -C "$2/python" --no-same-owner -xf "$1/python.tar"
        python=$2/python/bin/python3
    else
        python=$(<"$1/python")
        if grep -qx python3-picamera2 "$1/packages"; then options+=(--system-site-packages); fi
    fi
    "$python" -m venv "${options[@]}" "$2/venv"
    # Most upgrades change only Usher. Sharing the rest spares the card a gigabyte of writing.
    if [[ -e ${3:-} && $(fact "$3" dependencies) == "$(fact "$1" dependencies)" ]]; then
        cp -al "$3/venv/lib" "$2/venv"
        wheels=("$1"/wheels/usher_avatar-*.whl) how=--force-reinstall
    fi
    "$2/venv/bin/python" -I "${pip[0]}/pip" install -q --no-index --no-deps --no-cache-dir "$how" --ignore-requires-python \
        --disable-pip-version-check "${wheels[@]}" || fail "The Python packages did not install. Check the free space in $2."
}

# host FOLDER ACTION... runs firmware_app/host from FOLDER/venv.
host() { "$1/venv/bin/python" -I -m firmware_app.host "${@:2}"; }
