#!/usr/bin/env bash
# fetch_fashion_mnist.sh FOLDER: puts the real Fashion-MNIST there, from Debian's package, without root.
set -euo pipefail
folder=$1
installed=usr/share/datasets/fashion-mnist
[[ -e $folder/train-images-idx3-ubyte.gz ]] && exit

work=$(mktemp -d "$folder-XXXXXX")
trap 'rm -rf "$work"' EXIT
cd "$work"
source=/$installed
if [[ ! -d $source ]]; then
    if ! type -P apt-get >/dev/null; then
        echo "This system has no apt. Put Fashion-MNIST's four .gz files in $folder." >&2
        exit 1
    fi
    mkdir -p lists/partial cache
    printf '#clear APT::Update::%s;\n' Pre-Invoke Post-Invoke Post-Invoke-Success >apt.conf
    options=(-qq -c apt.conf -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work/cache" -o Debug::NoLocking=1)
    apt-get "${options[@]}" update || true # an unrelated source may be broken
    apt-get "${options[@]}" download dataset-fashion-mnist
    dpkg-deb --extract dataset-fashion-mnist_*.deb root
    source=root/$installed
fi
cp -r "$source" ready
rm -rf "$folder"
mv ready "$folder"
