#!/usr/bin/env bash
# lint.sh lint|format BUILD: what `./dev lint` and `./dev format` run, inside the environment.
set -euo pipefail
cd "$(dirname "$0")/.."
build=$2

# Lists tracked files, and untracked files that are not ignored.
files() {
    git ls-files -z --cached --others --exclude-standard -- "$@" | while IFS= read -r -d '' file; do
        [[ ! -e $file ]] || printf '%s\0' "$file"
    done
}

if [[ $1 == format ]]; then
    files '*.cpp' '*.h' | xargs -0 clang-format -i
    ruff check --quiet --fix-only .
    ruff format --quiet .
    exit
fi

failed=()
check() {
    echo "== $1" >&2
    "${@:2}" || failed+=("$1")
}
formatted() { files '*.cpp' '*.h' | xargs -0 clang-format --dry-run --Werror; }
# The course has batch scripts that are wrong on purpose, and `course check` runs them all.
shell_scripts() { files dev .ci/run '*.sh' ':!tests/cases' ':!lessons' installers/{wsl,image}/usr/local/bin installers/wsl/usr/lib/wsl/oobe installers/proofs/windows engine/python/bin engine/python/module tests/gpu/run tests/gpu/prepare | xargs -0 shellcheck --external-sources; }
embedded_shell() { files '*.sh.j2' {app,base,lessons,remote}/'*.'{cpp,h} | xargs -0 python -B tools/embedded_shell.py; }

check clang-format formatted
check "ruff format" ruff format --check --quiet .
check "ruff check" ruff check --quiet .
check mypy mypy engine/python/kindling_*.py engine/python/site installers tools
check shellcheck shell_scripts
check "shellcheck in templates and C++" embedded_shell
check clang-tidy python tools/tidy.py "$build"

if ((${#failed[@]} > 0)); then
    echo "Failed: ${failed[*]}" >&2
    exit 1
fi
