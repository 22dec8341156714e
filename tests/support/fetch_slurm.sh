#!/usr/bin/env bash
# fetch_slurm.sh KINDLING: starts the practice cluster once, which fetches Slurm if this machine lacks it.
set -euo pipefail
KINDLING_HOME=$(mktemp -d)
export KINDLING_HOME
trap 'rm -rf "$KINDLING_HOME"' EXIT
"$1" practice up
"$1" practice down
