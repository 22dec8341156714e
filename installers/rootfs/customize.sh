#!/usr/bin/env bash
# customize.sh ROOT: mmdebstrap's hook, which installs /installer.sh, and removes all that is of the build machine.
set -euo pipefail
root=$1
inside() { chroot "$root" env -i HOME=/tmp/home LANG=C.UTF-8 PATH=/usr/sbin:/usr/bin "$@"; }

mkdir -p "$root/tmp/home" "$root/tmp/novnc"
inside bash /installer.sh -b -p /opt/kindling
inside sh -c 'rm -rf /opt/kindling/pkgs /opt/kindling/bin/kindling-uninstall && chown -R 1000:1000 /opt/kindling' # for `kindling cuda`

(cd "$root/tmp/novnc" && APT_CONFIG=$MMDEBSTRAP_APT_CONFIG apt-get download novnc)
inside sh -c 'cd /tmp/novnc && dpkg-deb --extract novnc_*.deb files && mkdir /usr/share/novnc /usr/share/doc/novnc &&
    cp -r files/usr/share/novnc/core files/usr/share/novnc/vendor /usr/share/novnc && cp files/usr/share/doc/novnc/copyright /usr/share/doc/novnc'

mkdir -p "$root/usr/share/doc/kindling"
cp "$(dirname "$0")/notice.txt" "$root/usr/share/doc/kindling/copyright"
# shellcheck disable=SC2016 # these are dpkg's fields
format='${Package} ${Version}\n'
{
    inside dpkg-query --show --showformat="$format"
    dpkg-deb --show --showformat="$format" "$root"/tmp/novnc/novnc_*.deb
} | sort >"$root/usr/share/doc/kindling/packages.txt"
install -D "$(dirname "$0")/add-data.sh" "$root/usr/lib/kindling/add-data"

# A key in the file would be the same for everyone. The practice cluster makes its own.
rm -rf "$root"/{installer.sh,etc/{hostname,resolv.conf,munge/munge.key},tmp/{home,novnc,rootfs}}
find "$root/var/log" -type f -delete
