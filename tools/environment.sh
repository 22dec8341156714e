# shellcheck shell=bash
# Makes and enters the conda environment of environment.yml. Sourced by ./dev, which sets $root.

: "${root:?}"
cache=${XDG_CACHE_HOME:-$HOME/.cache}/kindling

micromamba_release=https://github.com/mamba-org/micromamba-releases/releases/download/2.9.0-0/micromamba-linux-64
micromamba_sha256=366cd9cd8be14df1ab8ed50352a82111082a36686b2d389fdb79a92c3fafb3e3

die() {
    echo "dev: $*" >&2
    exit 1
}

# Prints the path of micromamba, mamba or conda, fetching micromamba if there is none.
find_installer() {
    local name fetched=$cache/micromamba
    for name in micromamba mamba conda; do
        type -P "$name" && return
    done
    if [[ ! -x $fetched ]]; then
        [[ $(uname -m) == x86_64 ]] || die "install micromamba, mamba or conda, and try again."
        echo "Fetching micromamba." >&2
        if type -P curl >/dev/null; then
            curl --fail --location --silent --show-error --output "$fetched.part" "$micromamba_release"
        else
            wget --quiet --output-document "$fetched.part" "$micromamba_release"
        fi || die "could not fetch $micromamba_release. Install micromamba, mamba or conda, and try again."
        if [[ $(sha256sum <"$fetched.part") != "$micromamba_sha256 "* ]]; then
            rm -f "$fetched.part"
            die "the micromamba that arrived has the wrong checksum, and was deleted. Try again."
        fi
        chmod +x "$fetched.part"
        mv "$fetched.part" "$fetched"
    fi
    echo "$fetched"
}

# Prints the folder of the environment that FILE describes. Its name comes from the file's content.
environment_folder() {
    local digest
    digest=$(sha256sum <"$1")
    echo "$cache/env-${digest:0:12}"
}

# make_environment FILE: creates the environment, unless a complete one exists.
make_environment() {
    local file=$1 prefix installer
    prefix=$(environment_folder "$file")
    [[ -e $prefix/.complete ]] && return
    [[ $(uname -sm) == Linux\ @(x86_64|aarch64) ]] || die "Kindling builds on Linux, for x86-64 or aarch64. Elsewhere, use WSL2 or a container."
    [[ $cache != *[[:space:]]* ]] || die "conda's compilers cannot live in '$cache'. Set XDG_CACHE_HOME to a path without spaces."
    mkdir -p "$cache"
    {
        flock 8
        [[ -e $prefix/.complete ]] && return
        installer=$(find_installer) || exit
        echo "Making the environment of ${file##*/} in $prefix. This happens once." >&2
        rm -rf "$prefix"
        if [[ $(uname -m) == aarch64 ]]; then # Intel's MKL is for x86-64 alone
            sed 's/cpu_mkl/cpu_generic/' "$file" >"$prefix.yml"
            file=$prefix.yml
        fi
        if [[ $installer == */micromamba ]]; then
            "$installer" create --yes --root-prefix "${MAMBA_ROOT_PREFIX:-$cache/mamba}" --prefix "$prefix" --file "$file"
        else
            CONDA_ALWAYS_YES=true "$installer" env create --prefix "$prefix" --file "$file"
        fi >&2 || die "could not make the environment; the installer's reason is above."
        touch "$prefix/.complete"
    } 8>"$prefix.lock"
}

# Setting these few variables takes no time; conda's own activation takes most of a second.
enter_environment() {
    make_environment "$root/environment.yml"
    KINDLING_ENVIRONMENT=$(environment_folder "$root/environment.yml")
    export KINDLING_ENVIRONMENT
    export PATH=$KINDLING_ENVIRONMENT/bin:$PATH
    export CCACHE_DIR=$cache/ccache CCACHE_BASEDIR=$root CCACHE_NOHASHDIR=1
    export CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime
    export PYTHONNOUSERSITE=1
    unset PYTHONHOME PYTHONPATH CFLAGS CXXFLAGS CPPFLAGS LDFLAGS
}
