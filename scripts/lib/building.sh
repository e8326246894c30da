# shellcheck shell=bash disable=SC2034  # the variables are for the scripts that source this
# What a checkout (scripts/setup) and an appliance (scripts/install) both need in order to compile.
# Both set $source to the folder above scripts/.
# shellcheck disable=SC2154

uv_version=0.13.15
build_packages=(build-essential cmake pkg-config python3 python3-dev python3-venv ca-certificates
    portaudio19-dev libcairo2-dev)
face_packages=(libespeak-ng1 fonts-lato libegl1 libgles2 libgbm1 alsa-utils)
no_amx="-mno-amx-tile -mno-amx-int8 -mno-amx-bf16"
pi5_instructions=armv8.2-a+dotprod+fp16  # those of its Cortex-A76
PATH=$PATH:/usr/local/cuda/bin

fail() { echo "usher: $*" >&2; exit 1; }

# Prints those of the packages that are not installed.
missing_of() {
    local package
    for package; do
        [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || echo "$package"
    done
}

apt_install() {
    command -v apt-get >/dev/null || fail "This needs Debian or a relative. Elsewhere, see docs/install.md."
    local missing as_root=()
    mapfile -t missing < <(missing_of "$@")
    ((${#missing[@]})) || return 0
    echo "Installing ${missing[*]}"
    ((EUID == 0)) || as_root=(sudo)
    {
        "${as_root[@]}" apt-get update -qq &&
            "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
    } || fail "The system packages did not install. Check the network, and that you may use sudo."
}

is_supported_python() { "$1" -c 'import sys; sys.exit(not (3, 11) <= sys.version_info[:2] <= (3, 13))'; }

# install_uv PYTHON FOLDER leaves it at FOLDER/bin/uv.
install_uv() {
    [[ $("$2/bin/uv" --version 2>/dev/null) == "uv $uv_version"* ]] && return
    "$1" -m venv "$2"
    "$2/bin/python" -m pip install -q "uv==$uv_version" || fail "uv did not install. Check the network."
}

has_cuda() { command -v nvcc >/dev/null && [[ -e /etc/nv_tegra_release || -e /dev/nvidia0 ]]; }

# Prints CMake's definitions for CUDA, one to a line, or nothing without it.
cuda_definitions() {
    has_cuda || return 0
    echo GGML_CUDA=ON
    [[ -e /etc/nv_tegra_release ]] || return 0
    # ggml's pool reserves 32 GB of addresses, and aborts when a Jetson refuses them.
    echo GGML_CUDA_NO_VMM=ON
    # JetPack 6's CMake is too old to ask the GPU, and would compile for eight kinds that are not an Orin's.
    if grep -qsa tegra234 /proc/device-tree/compatible; then echo CMAKE_CUDA_ARCHITECTURES=87; fi
}

# whisper_arguments PYTHON prints what pyproject.toml gives CMake for whisper.cpp.
whisper_arguments() {
    "$1" -c 'import sys, tomllib
print(tomllib.load(sys.stdin.buffer)["tool"]["uv"]["extra-build-variables"]["pywhispercpp"]["CMAKE_ARGS"])' <"$source/pyproject.toml"
}

has_amx() { grep -qw amx_tile /proc/cpuinfo; }  # GCC 12 miscompiles the AMX code: see docs/install.md

# One compiler for each 1.5 GB, or a small board runs out of memory.
compiler_jobs() {
    awk -v cores="$(nproc)" '/MemTotal/ { n = int($2 / 1500000) + 1; print n < cores ? n : cores }' /proc/meminfo
}

# Prints the locked requirements that grep picks with these arguments, each on one line.
locked() { sed -e ':join' -e '/\\$/ { N; s/\\\n//; b join }' "$source/requirements/run.txt" | grep "$@"; }

# compile NAME COMMAND... runs pip or uv, which must be verbose, and shows only how far the build has got.
compile() {
    local name=$1 log status=0
    log=$(mktemp)
    echo "Compiling $name, unless it is cached."
    SKBUILD_CMAKE_DEFINE="CMAKE_PROJECT_llama.cpp_INCLUDE=$source/scripts/lib/llama.cmake" \
        CMAKE_BUILD_PARALLEL_LEVEL=$(compiler_jobs) "${@:2}" 2>&1 | tee "$log" | show_steps "$name" || status=$?
    if ((status)); then tail -n 40 "$log" >&2; fi
    rm -f "$log"
    return "$status"
}

# Ninja starts a line with [done/all] at each step. A terminal gets one line that is redrawn, and a log every tenth.
show_steps() {
    local line step all tenths=-1 began=$SECONDS
    while IFS= read -r line; do
        [[ $line =~ (^|[[:space:]])\[([0-9]+)/([1-9][0-9]*)\]\  ]] || continue
        step=${BASH_REMATCH[2]} all=${BASH_REMATCH[3]}
        line="  $1: step $step of $all, $((SECONDS - began)) s"
        if [[ -t 1 ]]; then
            printf '\r%s\e[K' "$line"
        elif ((10 * step / all != tenths)); then
            echo "$line"
        fi
        tenths=$((10 * step / all))
    done
    if [[ -t 1 ]] && ((tenths >= 0)); then echo; fi
}
