#!/usr/bin/env bash
# fetch_fashion_mnist.sh FOLDER: puts the real Fashion-MNIST there, from Debian's package, without root.
set -euo pipefail
folder=$1
[[ -e $folder/train-images-idx3-ubyte.gz ]] && exit

# shellcheck source=tests/support/private_apt.sh
source "$(dirname "$0")/private_apt.sh"
enter_private_apt "$folder" "Put Fashion-MNIST's four .gz files in $folder."
private_apt download dataset-fashion-mnist
dpkg-deb --extract dataset-fashion-mnist_*.deb root
rm -rf "$folder"
mv root/usr/share/datasets/fashion-mnist "$folder"
