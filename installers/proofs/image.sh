#!/usr/bin/env bash
# image.sh Kindling-image.tar [FOLDER]: tries the image as a new user with rootless Podman, with no network, and leaves
# pictures of the browser in FOLDER.
#
# It needs root, to make and remove that user, and Podman, Chromium, its driver, and Selenium for /usr/bin/python3.
# As on any desktop, /sys/fs/cgroup must be version 2, and users must be able to open /dev/net/tun.
set -euo pipefail
if [[ ${1:-} != --offline ]]; then
    exec unshare --net --mount --propagation shared "$0" --offline "$(readlink -f "${1:?name the image}")" "$(readlink -f "${2:-.}")"
fi
here=$(dirname "$(readlink -f "$0")")
# shellcheck source=installers/proofs/common.sh
source "$here/common.sh"
user=kindling-proof-$$
home=$(mktemp -d /var/tmp/kindling-image.XXXXXX)
ip link set lo up
useradd --home-dir "$home" --shell /bin/bash "$user"
mkdir -m 700 "$home/runtime"
write_scripts "$home/project"
cp "$here/drive_browser.py" "$2" "$home"
chown -R "$user:" "$home"
cd "$home"

on_laptop() {
    setpriv --reuid "$user" --regid "$user" --clear-groups \
        env -i HOME="$home" USER="$user" XDG_RUNTIME_DIR="$home/runtime" STORAGE_DRIVER=overlay LANG=C.UTF-8 PATH=/usr/bin:/bin "$@"
}
podman() { on_laptop podman --cgroup-manager=cgroupfs --events-backend=file "$@"; }
student() { podman exec kindling "$@"; }
tidy() {
    podman rm --all --force >/dev/null || true
    podman system migrate || true # ends the process that holds the user's namespace
    userdel --force "$user" 2>/dev/null
    cd / && rm -rf --one-file-system "$home"
}
trap tidy EXIT

# The manual's line, with a name, and in the background.
start() {
    podman run --detach --name kindling --rm --shm-size=2g -p 127.0.0.1:6080:6080 -v kindling:/home/student kindling >/dev/null
    until link=$(podman logs kindling | grep -o 'http://.*'); do
        podman container exists kindling || fail "the container ended."
        sleep 0.5
    done
}

step "The contents"
mkdir unpacked
for layer in $(tar --extract --to-stdout --file "$2" manifest.json | jq --raw-output '.[0].Layers[]'); do
    tar --extract --to-stdout --file "$2" "$layer" | tar --extract --gzip --directory unpacked
done
check_contents "$2" "$home/unpacked"
rm -rf unpacked

step "The first run"
podman load --input "${2##*/}"
expect 'with --shm-size' podman run --rm kindling timeout --preserve-status 5 kindling-browser
start
expect '^1000$' student id -u
expect '^127.0.0.1:6080$' sh -c "ss --listening --tcp --numeric --no-header | awk '{ print \$4 }'"
student kindling doctor

step "In a browser"
on_laptop /usr/bin/python3 drive_browser.py "$link" project/mine.py
cp browser-*.png "$3"

step "A job on the practice cluster, from the file that was uploaded"
expect 'sum 8.0' student kindling run Files/mine.py --on cluster:practice
podman cp project/nodes.sh kindling:/home/student/Files
expect '^gpu02$' student kindling run Files/nodes.sh --on cluster:practice

step "A restart keeps the work, and has a new secret"
earlier=$link
podman stop kindling
start
[[ $link != "$earlier" ]] || fail "the secret is the same."
expect 'Choose the device' student kindling runs

step "An upgrade: the image is removed, and loaded again"
podman stop kindling
podman rmi kindling >/dev/null
podman load --input "${2##*/}"
start
expect 'mine.py' student kindling runs

step "The course"
check_course
step "Proved"
