# shellcheck shell=bash
# What the proofs of the WSL file and of the image share. Each defines `student`, which runs a command as the user.

step() { printf '\n== %s (at %s s)\n' "$1" "$SECONDS"; }

fail() {
    echo "Not proved: $*" >&2
    exit 1
}

# expect PATTERN COMMAND...: the command succeeds, and prints a match.
expect() {
    local printed
    printed=$("${@:2}" 2>&1) || fail "${*:2} failed: $printed"
    grep -E -- "$1" <<<"$printed" || fail "${*:2} did not print $1: $printed"
}

# check_contents FILE ROOT: the packed file's size, and the unpacked files' licences and origin.
check_contents() {
    local name file line
    (($(stat -c %s "$1") < 1100000000)) || fail "it is 1.1 GB or more."
    while read -r name _; do
        chroot "$2" test -s "/usr/share/doc/$name/copyright" || fail "$name has no licence."
    done <"$2/usr/share/doc/kindling/packages.txt"
    for name in kindling mkl python pytorch qt6-main; do
        [[ $(ls "$2/opt/kindling/share/kindling/licences/$name") ]] || fail "$name has no licence."
    done
    for file in etc/{munge/munge.key,pip.conf,conda} etc/apt/{auth.conf,sources.list.d/*} usr/local/share/ca-certificates/* \
        root/.{condarc,config} opt/kindling/.condarc; do
        ! compgen -G "$2/$file" || fail "it holds $file."
    done
    ! grep -rs -i proxy "$2/etc/apt" "$2/etc/environment" || fail "it names a proxy."
    for file in /usr/local/share/ca-certificates/*.crt; do
        [[ -f $file ]] || continue
        line=$(sed -n 3p "$file")
        ! grep -rlF -- "$line" "$2/etc/ssl" "$2/opt/kindling/ssl" || fail "it holds this machine's certificate $file."
    done
}

# KINDLING_PROOF_LESSONS, such as "is-there-a-gpu by-hand", shortens it.
check_course() {
    local lesson only=()
    for lesson in ${KINDLING_PROOF_LESSONS:-}; do only+=(--only "$lesson"); done
    expect 'Unproved: [0-2]\. Mistakes: 0' student kindling course check "${only[@]}"
}

# write_scripts FOLDER
write_scripts() {
    mkdir -p "$1"
    printf 'import torch\nprint("sum", torch.ones(8, device="cuda").sum().item())\n' >"$1/mine.py"
    cat >"$1/wait.sh" <<'SCRIPT'
#!/bin/bash
#SBATCH --gres=gpu:1
#SBATCH --time=5
sleep "$1"
echo finished
SCRIPT
    printf '#!/bin/bash\n#SBATCH --nodes=2 --gres=gpu:1 --time=1\nsrun hostname\n' >"$1/nodes.sh"
}
