# shellcheck shell=bash
# Builds the conda package, and from it the installer. Sourced by ./dev, after environment.sh.

: "${root:?}" "${cache:?}"

largest_installer_bytes=600000000

build_installer() {
    local tools work output=$root/build/package installer bytes
    make_environment "$root/installers/environment.yml"
    tools=$(environment_folder "$root/installers/environment.yml")
    work=$cache/packaging # not in the checkout, which may have a space in its path
    KINDLING_VERSION=$(sed -n 's/^project(Kindling VERSION \([0-9.]*\).*/\1/p' "$root/CMakeLists.txt")
    KINDLING_JOBS=$(parallel_jobs)
    export KINDLING_VERSION KINDLING_JOBS KINDLING_CHANNEL=file://$work/channel PATH=$tools/bin:$PATH
    {
        flock 9
        rm -rf "$work/channel" "$output"/Kindling-*.sh "$output"/kindling-*.conda "$work"/packages/*/kindling-*
        rattler-build build --recipe "$root/installers/recipe.yaml" --channel conda-forge --output-dir "$work/channel"
        constructor "$root/installers" --output-dir "$output" --cache-dir "$work/packages" \
            --conda-exe "$tools/standalone_conda/conda.exe"
        install -m 644 "$work"/channel/*/kindling-*.conda "$output"
    } 9>"$work.lock" >&2

    installer=$(echo "$output"/Kindling-*.sh)
    bytes=$(stat -c %s "$installer")
    echo "$installer"
    ((bytes < largest_installer_bytes)) || die "the installer has $bytes bytes, and must stay under 600 MB."
}
