#!/usr/bin/env bash
# wsl.sh Kindling.wsl [FOLDER]: tries the file as WSL would run it, with no network, and leaves a picture in FOLDER.
#
# This is Linux, not Windows. Namespaces stand in for WSL, and the scripts in windows/ for Windows' programs. It needs
# root, Xvfb, Weston, XWayland, xhost, xwininfo, xdotool and ImageMagick.
set -euo pipefail
here=$(dirname "$(readlink -f "$0")")
# shellcheck source=installers/proofs/common.sh
source "$here/common.sh"
package=$(readlink -f "${1:?name the .wsl file}")
pictures=$(readlink -f "${2:-.}")
work=$(mktemp -d /var/tmp/kindling-wsl.XXXXXX)
distribution=$work/distribution
windows_home='/mnt/c/Users/Zoë & Ng'
# shellcheck disable=SC2046 # one word for each process
trap 'kill $(jobs -p) 2>/dev/null || true; rm -rf --one-file-system "$work"' EXIT

register() {
    rm -rf --one-file-system "$distribution"
    mkdir -p "$distribution"/{mnt/c,tmp/.X11-unix}
    tar --extract --numeric-owner --file "$package" --directory "$distribution"
    [[ ! -e $distribution/etc/resolv.conf ]] || fail "it holds resolv.conf, which WSL writes."
    printf '127.0.0.1 localhost\n127.0.1.1 laptop\n' >"$distribution/etc/hosts"
    install "$here/windows/wslpath" "$distribution/usr/bin"
}

# wsl UID COMMAND...: starts the distribution, runs the command, and stops the distribution with all its processes.
wsl() {
    local user=(HOME=/root USER=root)
    [[ $1 == 0 ]] || user=(HOME=/home/student USER=student)
    # shellcheck disable=SC2016 # the inner shell expands these
    unshare --mount --net --pid --uts --fork --kill-child sh -ec '
        ip link set lo up && hostname laptop
        mount -t proc proc "$0/proc" && mount --rbind /dev "$0/dev" && mount --rbind /sys "$0/sys"
        mount --bind "$0/../c" "$0/mnt/c" && mount --bind /tmp/.X11-unix "$0/tmp/.X11-unix"
        exec chroot "$0" /usr/bin/tini -- "$@"' "$distribution" \
        setpriv --reuid "$1" --regid "$1" --clear-groups env -i --chdir="$windows_home" "${user[@]}" LANG=C.UTF-8 \
        DISPLAY="$display" WSL_DISTRO_NAME=Kindling PATH=/usr/local/bin:/usr/bin:/bin:/mnt/c/Windows "${@:2}"
}
student() { wsl 1000 "$@"; }

# Clicks the button in Weston's title bar. Its pointer follows only movements, so both pointers go to the corner first.
close_window() {
    local left top width
    read -r left top width < <(DISPLAY=$display xwininfo -id "$1" | awk '/Absolute|Width/ { print $NF }' | xargs)
    xdotool mousemove 1 1 sleep 0.5 mousemove 0 0 sleep 0.5 mousemove $((left + width - 14)) $((top - 13)) sleep 0.5 click 1
}

step "Making a Windows, with Weston and XWayland as in WSLg"
profile=$work/c/${windows_home#/mnt/c/}
write_scripts "$profile/project"
mkdir -p "$work/c/Windows" "$profile/.ssh" /tmp/.X11-unix
mkdir -m 700 "$work/runtime"
printf 'Host uni\r\n  IdentityFile "C:\\Users\\Zoë & Ng\\.ssh\\key"\r\n' >"$profile/.ssh/config"
install "$here/windows/cmd.exe" "$work/c/Windows"
for name in explorer notepad rundll32; do install "$here/windows/program.exe" "$work/c/Windows/$name.exe"; done
chown -R 1000:1000 "$work/c"
Xvfb -displayfd 4 -screen 0 1440x900x24 -nolisten tcp 4>"$work/display" 2>/dev/null &
until [[ -s $work/display ]]; do sleep 0.1; done
DISPLAY=:$(<"$work/display")
export DISPLAY
XDG_RUNTIME_DIR=$work/runtime weston --backend=x11-backend.so --use-pixman --xwayland --width=1440 --height=900 \
    --no-config --log="$work/weston.log" 2>/dev/null &
until display=$(grep -soP 'listening on display \K:\d+' "$work/weston.log"); do sleep 0.1; done
chown 1000 "/tmp/.X11-unix/X${display#:}"
DISPLAY=$display xhost '+si:localuser:#1000'

step "The contents"
register
check_contents "$package" "$distribution"
(($(stat -c %s "$distribution/usr/lib/wsl/kindling.ico") < 1024 * 1024)) || fail "the icon is too large."

step "A first start from the Start menu, as root, before WSL's first-run command"
wsl 0 kindling doctor
[[ $(stat -c %u "$distribution/home/student/.local/share/kindling") == 1000 && ! -e $distribution/root/.local ]] ||
    fail "it did not run as the ordinary user."
expect installed wsl 0 /usr/lib/wsl/oobe

step "Windows' folders, links and keys"
expect '^rundll32.exe url.dll,FileProtocolHandler https://example.org/\?a=1&b=2$' student xdg-open 'https://example.org/?a=1&b=2'
expect '^explorer.exe C:\\Users\\Zoë & Ng\\project$' student xdg-open 'file:///mnt/c/Users/Zo%C3%AB%20&%20Ng/project'
expect 'Copied.*config' student kindling cluster import-ssh
expect '"~/.ssh/key"$' student cat /home/student/.ssh/config

step "A job on the practice cluster"
expect 'sum 8.0' student kindling run project/mine.py --on cluster:practice
expect '^gpu02$' student kindling run project/nodes.sh --on cluster:practice

step "A job that WSL stops is not lost silently"
expect 'WSL will stop its jobs' student kindling run project/wait.sh --on cluster:practice --detach -- 200
stopped=$(student kindling runs --json | jq --raw-output '.runs[0].id')
student kindling collect "$stopped" || true
expect '^(failed|unknown) .{20}' jq --raw-output '.status + " " + .message' "$distribution/home/student/.local/share/kindling/runs/$stopped/run.json"

step "The window, which keeps WSL running for a job after it is closed"
student sh -c 'kindling run project/wait.sh --on cluster:practice --detach -- 40 && kindling' >"$work/window.log" 2>&1 &
launcher=$!
window=$(DISPLAY=$display timeout 120 xdotool search --sync --onlyvisible --name 'Kindling$')
sleep 3
import -window root "$pictures/wsl.png"
close_window "$window"
wait "$launcher"
expect '^Waiting for the practice cluster' cat "$work/window.log"
expect '^finished' student kindling collect "$(student kindling runs --json | jq --raw-output '.runs[0].id')"

step "An upgrade: unregistering deletes everything, and the new installation restores the backup"
register
wsl 0 /usr/lib/wsl/oobe
expect 'mine.py' student kindling runs
expect 'Files restored: 0\.' student sh -c 'kindling backup mine.zip && kindling restore mine.zip'

step "The course"
check_course
step "Proved"
