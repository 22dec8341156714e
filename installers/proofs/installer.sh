#!/usr/bin/env bash
# installer.sh INSTALLER [FOLDER]: tries an installer as a student would, and leaves a picture of the window in FOLDER.
#
# It needs root, to make and remove a user, and Xvfb, xdotool and ImageMagick. It runs in a mount namespace of its own,
# where the checkout, its environments and the compilers are hidden.
set -euo pipefail

if [[ ${1:-} != --hidden ]]; then
    exec unshare --mount "$0" --hidden "$(readlink -f "${1:?name the installer}")" "$(readlink -f "${2:-.}")"
fi
checkout=$(readlink -f "$(dirname "$0")/../..")
user=kindling-proof-$$
home=$(mktemp -d /var/tmp/student.XXXXXX)
prefix=$home/apps/anywhere
useradd --home-dir "$home" --shell /bin/bash "$user"
cp "$2" "$home/installer.sh"
chown -R "$user:" "$home"
exec 3>"$3/installed.png"

Xvfb -displayfd 4 -screen 0 1366x768x24 -nolisten tcp 4>"$home/display" 2>/dev/null &
xvfb=$!
tidy() {
    student kindling practice down >/dev/null 2>&1 || true
    kill "$xvfb"
    userdel --force "$user" 2>/dev/null
    rm -rf "$home"
}
trap tidy EXIT
until [[ -s $home/display ]]; do sleep 0.1; done
DISPLAY=:$(<"$home/display")
export DISPLAY

cd "$home"
for folder in "$checkout" "${XDG_CACHE_HOME:-$HOME/.cache}/kindling"; do
    [[ ! -d $folder ]] || mount -t tmpfs none "$folder"
done
for compiler in $(type -Pa cc c++ gcc g++ clang cmake); do mount --bind /dev/null "$(readlink -f "$compiler")"; done

student() {
    setpriv --reuid "$user" --regid "$user" --clear-groups \
        env -i HOME="$home" USER="$user" LANG=C.UTF-8 DISPLAY="$DISPLAY" PATH="$home/.local/bin:/usr/bin:/bin" "$@"
}
offline() { unshare --net bash -c "$(declare -p user home; declare -f student); student \"\$@\"" student "$@"; }
step() { printf '\n== %s (at %s s)\n' "$1" "$SECONDS"; }

step "Installing, with no network"
offline sh installer.sh -b -p "$prefix" | tail -n 4
grep -q "$prefix/bin/kindling-window" "$home"/.local/share/applications/*kindling*.desktop
for package in kindling qt6-main pytorch python mkl; do [[ $(ls "$prefix/share/kindling/licences/$package") ]]; done
du -sh "$prefix"

printf 'model: mlp\ndata: shapes\n' >small.yaml
mkdir project
printf 'import torch\nprint("sum", torch.ones(8, device="cuda").sum().item())\n' >project/mine.py
step "Running here, with no network"
offline kindling run small.yaml --on cpu | tail -n 3
offline kindling run small.yaml --on virtual:t4 | tail -n 3
offline kindling run project/mine.py --on virtual:t4 | grep 'sum 8.0'

step "The doctor, which fetches Slurm"
student kindling doctor

step "Running on the practice cluster"
student kindling run small.yaml --on cluster:practice | tail -n 4
student kindling run project/mine.py --on cluster:practice | grep 'sum 8.0'

step "Opening the window"
student sh -c 'echo $$ >window && exec kindling' &
timeout 60 xdotool search --sync --onlyvisible --name 'Kindling$'
sleep 2
import -window root png:- >&3
kill "$(<window)"
wait $! || true

step "Uninstalling"
offline "$prefix/bin/kindling-uninstall" --yes
[[ ! -e $prefix && ! -L $home/.local/bin/kindling && -d $home/.local/share/kindling/runs ]]
[[ -z $(find "$home/.local/share/applications" -name '*.desktop') ]]
step "Proved"
