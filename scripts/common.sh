# shellcheck shell=bash
# What scripts/run, scripts/test and scripts/lint share.

root=$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")
preset=${MILLIARD_PRESET:-release}
build=$root/build/$preset

build_packages=(
    g++ cmake ninja-build ccache pkg-config mold
    qt6-base-dev libqt6opengl6-dev qt6-svg-dev qt6-qpa-plugins libqcustomplot-dev
    libgl-dev libgl1-mesa-dri fonts-dejavu-core
    libhwy-dev libtbb-dev libhdf5-dev libcfitsio-dev liberfa-dev libfast-float-dev libfmt-dev zlib1g-dev
    libcli11-dev nlohmann-json3-dev librapidcheck-dev libxxhash-dev libssl-dev libzstd-dev
    libeigen3-dev libnanoflann-dev libhealpix-cxx-dev wcslib-dev libcpp-httplib-dev libcurl4-openssl-dev
    libexpat1-dev libyaml-cpp-dev libsqlite3-dev libqt6sql6-sqlite libqt6sql6-psql libqt6sql6-odbc
    pybind11-dev python3-dev
)

# Installs what a build needs and the packages named, as far as they are missing.
install_packages() {
    local wanted=("${build_packages[@]}" "$@") missing=() as_root=()
    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian, so its equivalents of these must be installed already: ${wanted[*]}" >&2
        return
    fi
    for package in "${wanted[@]}"; do
        [[ $(dpkg-query -W -f '${db:Status-Abbrev}' "$package" 2>/dev/null) == *ii* ]] || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0

    echo "Installing ${missing[*]}" >&2
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "That needs root. Have this run, then try again: apt-get install ${missing[*]}" >&2
            return 1
        fi
        as_root=(sudo)
    fi
    # One broken third-party source fails the update, and need not stop the installation.
    "${as_root[@]}" apt-get update >&2 || true
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y --no-install-recommends -o DPkg::Lock::Timeout=300 "${missing[@]}" >&2
}

# Debian 12 has no Apache Arrow, so it comes from conda-forge, into a folder where the build looks for it.
install_arrow() {
    [[ -z ${MILLIARD_ARROW:-} && ! -e $root/build/arrow/bin/python ]] || return 0
    if ! command -v micromamba >/dev/null; then
        echo "Parquet is left out: install micromamba, or set MILLIARD_ARROW to a folder with libparquet." >&2
        return
    fi
    micromamba create --yes --quiet --prefix "$root/build/arrow" --channel conda-forge libparquet pyarrow-core >&2
}

# That of Debian 12 is too old to have HDBSCAN.
install_sklearn() {
    [[ ! -e $root/build/sklearn/bin/python ]] && command -v micromamba >/dev/null || return 0
    micromamba create --yes --quiet --prefix "$root/build/sklearn" --channel conda-forge scikit-learn pandas h5py >&2
}

# Sets CLANG_TIDY. Version 22 leaves system headers alone, and so takes a third of the time of Debian's.
install_clang_tidy() {
    local folder=$root/build/tidy
    if command -v micromamba >/dev/null; then
        [[ -x $folder/bin/clang-tidy ]] ||
            micromamba create --yes --quiet --prefix "$folder" --channel conda-forge clang-tools=22.1 clang-22 >&2
        export CLANG_TIDY=$folder/bin/clang-tidy
    else
        install_packages clang-tidy-19
        export CLANG_TIDY=clang-tidy-19
    fi
}

# Installing clickhouse-server would start one for the whole system, so its program is only unpacked, onto the PATH.
unpack_clickhouse() {
    local folder=$root/build/clickhouse
    PATH=$PATH:$folder/usr/sbin
    [[ ! -x /usr/sbin/clickhouse-server ]] && command -v apt-get >/dev/null || return 0
    install_packages clickhouse-common
    [[ ! -x $folder/usr/sbin/clickhouse-server ]] || return 0
    mkdir -p "$folder"
    (cd "$folder" && apt-get download clickhouse-server >&2 && dpkg-deb --extract clickhouse-server_*.deb .)
}

# Builds the targets named. Standard output is left to the program.
build_targets() {
    cmake -S "$root" --preset "$preset" --log-level=WARNING ${MILLIARD_WERROR:+"-DMILLIARD_WERROR=$MILLIARD_WERROR"} >&2
    cmake --build "$build" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" --target "$@" >&2
}
