# shellcheck shell=bash
# Builds one root file system from the installer, and packs it for WSL or as an OCI image. Sourced by ./dev.

: "${root:?}" "${cache:?}"

largest_rootfs_bytes=1100000000
packages_folder=$root/build/package

require_programs() {
    local name
    for name in "$@"; do
        type -P "$name" >/dev/null || die "$name is missing. docs/installing.md lists what packaging needs."
    done
}

# Sets $rootfs to a tar file. It is kept until the installer or installers/rootfs changes.
build_rootfs() {
    local installer=${KINDLING_INSTALLER:-} digest work=$cache/packaging/rootfs
    require_programs mmdebstrap
    if [[ ! $installer ]]; then
        build_installer >&2
        installer=$(echo "$packages_folder"/Kindling-*.sh)
    fi
    [[ -f $installer ]] || die "there is no installer $installer."
    digest=$(cat "$installer" "$root"/installers/rootfs/* | sha256sum)
    rootfs=$work/${digest:0:12}.tar
    [[ ! -f $rootfs ]] || return 0

    rm -rf "$work"
    mkdir -p "$work"
    # Without root, mmdebstrap runs its hooks as a user who cannot read the checkout, so they are copied in.
    # shellcheck disable=SC2016 # mmdebstrap expands $1
    mmdebstrap --variant=minbase --format=tar --include="$(sed 's/#.*//' "$root/installers/rootfs/packages.txt" | xargs)" \
        --dpkgopt='path-exclude=/usr/share/doc/*' --dpkgopt='path-include=/usr/share/doc/*/copyright' \
        --dpkgopt='path-exclude=/usr/share/man/*/*' --dpkgopt='path-exclude=/usr/share/locale/*' \
        --customize-hook="upload ${installer@Q} /installer.sh" \
        --customize-hook="copy-in ${root@Q}/installers/rootfs /tmp" \
        --customize-hook='bash "$1/tmp/rootfs/customize.sh" "$1"' \
        bookworm "$rootfs.part" >&2
    mv "$rootfs.part" "$rootfs"
}

# copy_overlay NAME: makes $overlay, a scratch copy of the files that this form adds, whatever the checkout's umask.
copy_overlay() {
    overlay=$(mktemp -d "$cache/packaging/overlay.XXXXXX")
    trap 'rm -rf "$overlay"' EXIT
    cp -r "$root/installers/$1" "$overlay/files"
    find "$overlay" -name __pycache__ -prune -exec rm -r {} +
}

tar_as_root() { tar --numeric-owner --owner=0 --group=0 --mode=go=u,go-w "$@"; }

announce_package() {
    local bytes
    bytes=$(stat -c %s "$1")
    echo "$1"
    ((bytes < largest_rootfs_bytes)) || die "it has $bytes bytes, and must stay under 1.1 GB."
}

build_wsl() {
    local icon=$root/resources/icons/kindling.svg size
    require_programs icotool pigz rsvg-convert
    build_rootfs
    copy_overlay wsl
    for size in 16 32 48 256; do rsvg-convert --width "$size" --height "$size" --output "$overlay/$size.png" "$icon"; done
    icotool --create --output "$overlay/files/usr/lib/wsl/kindling.ico" "$overlay"/{16,32,48}.png --raw "$overlay/256.png"
    install -D -m 644 "$overlay/256.png" "$overlay/files/usr/share/pixmaps/kindling.png"

    cp --reflink=auto "$rootfs" "$overlay/all.tar"
    tar_as_root --append --file "$overlay/all.tar" --directory "$overlay/files" ./etc ./usr
    mkdir -p "$packages_folder"
    pigz --no-name <"$overlay/all.tar" >"$overlay/Kindling.wsl" # older WSL reads only gzip
    mv "$overlay/Kindling.wsl" "$packages_folder"
    announce_package "$packages_folder/Kindling.wsl"
}

build_image() {
    local image files manifest
    require_programs jq umoci
    build_rootfs
    copy_overlay image
    image=$overlay/layout:latest
    files=$overlay/files
    cp "$root/resources/icons/kindling.svg" "$files/usr/lib/kindling/page"
    tar --extract --file "$rootfs" --directory "$files" ./etc/passwd ./etc/group
    echo 'student:x:1000:1000::/home/student:/bin/bash' >>"$files/etc/passwd"
    echo 'student:x:1000:' >>"$files/etc/group"
    tar_as_root --create --file "$overlay/layer.tar" --directory "$files" ./etc ./usr
    mkdir -p "$files/home/student"
    tar --append --file "$overlay/layer.tar" --directory "$files" --numeric-owner --owner=1000 --group=1000 --mode=700 ./home/student

    umoci init --layout "$overlay/layout"
    umoci new --image "$image"
    umoci raw add-layer --image "$image" "$rootfs"
    umoci raw add-layer --image "$image" "$overlay/layer.tar"
    umoci config --image "$image" --config.user=1000:1000 --config.workingdir=/home/student --config.volume=/home/student \
        --config.env=HOME=/home/student --config.env=LANG=C.UTF-8 --config.env=SHELL=/bin/bash \
        --config.env=PATH=/usr/local/bin:/usr/bin:/bin --config.entrypoint=/usr/bin/tini --config.entrypoint=-- \
        --config.cmd=kindling-browser --config.label=org.opencontainers.image.title=Kindling
    umoci gc --layout "$overlay/layout"

    # With this list beside the OCI layout, any Docker can load it, as it does its own archives.
    manifest=$overlay/layout/blobs/$(jq --raw-output '.manifests[0].digest | sub(":"; "/")' "$overlay/layout/index.json")
    jq 'def blob: "blobs/" + (.digest | sub(":"; "/"));
        [{Config: (.config | blob), RepoTags: ["kindling:latest"], Layers: [.layers[] | blob]}]' \
        "$manifest" >"$overlay/layout/manifest.json"
    jq '.manifests[0].annotations = {"org.opencontainers.image.ref.name": "kindling:latest"}' \
        "$overlay/layout/index.json" >"$overlay/index.json"
    mv "$overlay/index.json" "$overlay/layout"
    mkdir -p "$packages_folder"
    tar_as_root --create --file "$packages_folder/Kindling-image.tar" --directory "$overlay/layout" \
        oci-layout index.json manifest.json blobs
    announce_package "$packages_folder/Kindling-image.tar"
}
