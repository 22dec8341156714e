# shellcheck shell=bash
# apt with lists and a cache of its own, so that it needs no root.

# enter_private_apt PREFIX WHAT_TO_DO_WITHOUT_APT: goes to a new folder, which is removed when the script ends.
enter_private_apt() {
    if ! type -P apt-get >/dev/null; then
        echo "This system has no apt. $2" >&2
        exit 1
    fi
    apt_folder=$(mktemp -d "$1-XXXXXX")
    trap 'rm -rf "$apt_folder"' EXIT
    cd "$apt_folder" || exit
    mkdir -p lists/partial cache/archives/partial
    printf '#clear APT::Update::%s;\n' Pre-Invoke Post-Invoke Post-Invoke-Success >apt.conf
    private_apt update || true # an unrelated source may be broken
}

private_apt() {
    apt-get -qq -c apt.conf -o "Dir::State::Lists=$apt_folder/lists" -o "Dir::Cache=$apt_folder/cache" \
        -o Debug::NoLocking=1 "$@"
}
