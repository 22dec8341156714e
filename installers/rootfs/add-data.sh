#!/bin/sh
# Gives a new user the course's data set, from the copy in the root file system.
[ -d "${KINDLING_HOME:-$HOME/.local/share/kindling}/data/fashion-mnist" ] ||
    /opt/kindling/bin/kindling data fetch fashion-mnist --from /usr/share/datasets/fashion-mnist >/dev/null
