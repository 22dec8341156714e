#!/bin/sh
# Removes this installed copy of Kindling, its menu entry and its command. With --yes, it asks nothing.
set -eu

prefix=$(cd -- "$(dirname -- "$(readlink -f -- "$0")")/.." && pwd)
if [ ! -x "$prefix/_conda" ]; then
    echo "Kindling's installer did not make $prefix, so it is left as it is. Remove the package with conda." >&2
    exit 2
fi
if [ "${1:-}" != --yes ]; then
    printf 'Remove %s and all that is in it? [y/N] ' "$prefix"
    read -r answer || answer=n
    case $answer in [yY]*) ;; *) exit 1 ;; esac
fi

"$prefix/bin/kindling" practice down >/dev/null || true
"$prefix/_conda" constructor --prefix "$prefix" --rm-menus kindling
link=$HOME/.local/bin/kindling
[ "$(readlink -f -- "$link")" != "$prefix/bin/kindling" ] || rm -f -- "$link"
rm -rf -- "$prefix"
echo "Kindling is removed. Your runs and your progress are kept, in ${KINDLING_HOME:-${XDG_DATA_HOME:-$HOME/.local/share}/kindling}."
