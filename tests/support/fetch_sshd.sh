#!/usr/bin/env bash
# fetch_sshd.sh FOLDER: unpacks Debian's sshd there, without root. conda-forge's has no PAM, so it can ask for neither
# a password nor a code.
set -euo pipefail
folder=$1
[[ -e $folder/usr/sbin/sshd ]] && exit

# shellcheck source=tests/support/private_apt.sh
source "$(dirname "$0")/private_apt.sh"
enter_private_apt "$folder" "The tests of logging in need Debian's or Ubuntu's packages."
private_apt install --yes --download-only --reinstall --no-install-recommends \
    openssh-server libpam-wrapper libpam-oath libnss-wrapper oathtool tcsh
for package in cache/archives/*.deb; do
    dpkg-deb --extract "$package" root
done
rm -rf "$folder"
mv root "$folder"
