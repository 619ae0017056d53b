# shellcheck shell=bash
# Installs pinned programs and sources into $JTR_TOOLS, each on its first use.

fail() {
    echo "dev: $*" >&2
    exit 2
}

has() { command -v "$1" >/dev/null; }

sha256() {
    if has sha256sum; then sha256sum; else shasum -a 256; fi | cut -d ' ' -f 1
}

is_installed() { [[ -f $1/.pin && $(<"$1/.pin") == "$2" ]]; }

# Holds the lock until the calling subshell exits. The link names its owner, so that a lock left
# by a killed process can be taken over.
lock() {
    local owner
    until ln -s $$ "$1" 2>/dev/null; do
        owner=$(readlink "$1") || { [[ -w ${1%/*} ]] || fail "cannot write to ${1%/*}"; }
        if [[ -z $owner ]] || kill -0 "$owner" 2>/dev/null; then sleep 0.5; else rm -f "$1"; fi
    done
    held_lock=$1
    trap 'rm -f "$held_lock"' EXIT
}

# install_once FOLDER PIN INSTALLER [ARGS...] calls `INSTALLER FOLDER ARGS...` unless the folder
# already holds that pin.
install_once() {
    local folder=$1 pin=$2 installer=$3
    shift 3
    if is_installed "$folder" "$pin"; then return; fi
    mkdir -p "${folder%/*}"
    (
        lock "$folder.lock"
        if is_installed "$folder" "$pin"; then exit; fi
        echo "dev: installing ${folder#"$JTR_TOOLS"/}"
        rm -rf "$folder"
        "$installer" "$folder" "$@"
        echo "$pin" >"$folder/.pin"
    ) >&2 </dev/null
}

install_from_conda() {
    local conda
    for conda in micromamba mamba conda; do
        has "$conda" || continue
        "$conda" create --yes --quiet --prefix "$1" --override-channels --channel conda-forge "${@:2}"
        return
    done
    fail "${2/=/ } is needed. Put it on PATH, or install micromamba so that ./dev can fetch it."
}

is_on_path() {
    local flag=--version
    [[ $1 != zig ]] || flag=version
    has "$1" && [[ $("$1" "$flag" 2>&1) =~ (^|[^0-9.])"$2"([^0-9]|$) ]]
}

# program NAME prints the path of a program of .dev/programs.txt.
program() {
    local name command version package folder
    while read -r name command version package; do
        [[ $name == "$1" ]] || continue
        folder=$JTR_TOOLS/$command-$version
        if ! is_installed "$folder" "$package=$version" && is_on_path "$command" "$version"; then
            command -v "$command"
        else
            install_once "$folder" "$package=$version" install_from_conda "$package=$version"
            echo "$folder/bin/$command"
        fi
        return
    done <.dev/programs.txt
    fail "'$1' is not in .dev/programs.txt."
}

use_node() {
    local node
    node=$(program node)
    PATH=${node%/*}:$PATH
}

debian_mirror() {
    # shellcheck disable=SC2016 # apt expands the field
    has apt-get && apt-get indextargets --no-release-info --format '$(REPO_URI)' |
        grep -E '^https?:.*/debian/$' | sed -n 1p
}

# download PLACE FILE
download() {
    local mirror packed
    case $1 in
    npm:*)
        has npm || use_node
        packed=$(cd "${2%/*}" && npm pack --silent "${1#npm:}") && mv "${2%/*}/$packed" "$2"
        ;;
    debian:*) mirror=$(debian_mirror) && download "$mirror${1#debian:}" "$2" ;;
    *) curl --fail --silent --show-error --location --retry 2 --output "$2" "$1" ;;
    esac
}

# install_tarball FOLDER SHA256 PLACE...
install_tarball() {
    local folder=$1 sum=$2 place
    local tarball=$folder/.tarball supplied=$JTR_TOOLS/downloads/$2
    shift 2
    mkdir -p "$folder"
    for place in "$supplied" "$@"; do
        if [[ $place == "$supplied" ]]; then
            cp "$supplied" "$tarball" 2>/dev/null || continue
        else
            download "$place" "$tarball" || continue
        fi
        if [[ $(sha256 <"$tarball") == "$sum" ]]; then
            tar -xf "$tarball" -C "$folder" --strip-components 1 --no-same-owner
            rm "$tarball"
            return
        fi
        echo "dev: $place does not have the pinned SHA-256"
    done
    fail "cannot fetch ${folder##*/} from: $*. Save its tarball as $supplied and try again."
}

# install_pinned LIST FOLDER unpacks each tarball of the list into a subfolder.
install_pinned() {
    local -a pin
    while read -r -a pin; do
        [[ ${pin[0]:-#} != \#* ]] || continue
        install_once "$2/${pin[0]}" "${pin[1]}" install_tarball "${pin[@]:1}"
    done <"$1"
}

install_npm_packages() {
    use_node
    mkdir -p "$1"
    cp "$2/package.json" "$2/package-lock.json" "$1"
    (cd "$1" && npm ci --ignore-scripts --no-audit --no-fund --loglevel error)
}

# npm_packages NAME FOLDER installs what the folder's lock file pins, and prints where.
npm_packages() {
    [[ -f $2/package-lock.json ]] || fail "$2/package-lock.json does not exist."
    local pin folder
    pin=$(cat "$2/package.json" "$2/package-lock.json" | sha256)
    folder=$JTR_TOOLS/npm/$1-${pin:0:8}
    install_once "$folder" "$pin" install_npm_packages "$2"
    echo "$folder"
}

toolkit() {
    if [[ $1 == windows-* ]]; then export npm_config_os=win32 npm_config_cpu=x64; fi
    npm_packages "$1" "e2e/toolkits/${1#windows-}"
}

# update_lock_file FOLDER. Without download addresses, the lock file works with any registry.
update_lock_file() {
    use_node
    (cd "$1" && npm install --package-lock-only --omit-lockfile-registry-resolved \
        --ignore-scripts --no-audit --no-fund)
}

# Links the packages of the top-level package.json to where Node, tsc and editors look for them.
use_development_packages() {
    local folder
    use_node
    folder=$(npm_packages development .)
    if [[ -L node_modules || ! -e node_modules ]]; then ln -sfn "$folder/node_modules" node_modules; fi
}

# install_from_debian COMMAND ADVICE PACKAGE...
install_from_debian() {
    if ! has apt-get || ((EUID != 0)); then fail "$2"; fi
    mkdir -p "$JTR_TOOLS"
    (
        lock "$JTR_TOOLS/$1.lock"
        if has "$1"; then exit; fi
        echo "dev: installing Debian's $1"
        apt-get update -qq
        DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends \
            -o DPkg::Lock::Timeout=300 "${@:3}"
    ) >&2 </dev/null
}

# Prints the path of a browser for the editor tests. conda-forge has no Chromium.
chromium_path() {
    local name
    for name in "${CHROMIUM:-chromium}" chromium-browser google-chrome; do
        if command -v "$name"; then return; fi
        [[ -z ${CHROMIUM:-} ]] || fail "CHROMIUM is '$CHROMIUM', which is not a program."
    done
    install_from_debian chromium \
        "the editor tests need Chromium. Install it (on Debian: apt-get install chromium), or set CHROMIUM to its path." \
        chromium fonts-dejavu-core procps
    command -v chromium
}

wine_path() {
    has wine || install_from_debian wine \
        "the Windows tests need wine. Install it (on Debian: apt-get install wine wine64)." wine wine64
    command -v wine
}

# Node for Windows, to run under wine.
windows_node_path() {
    local folder=$JTR_TOOLS/windows-node-22
    CONDA_SUBDIR=win-64 install_once "$folder" nodejs=22 install_from_conda nodejs=22 --no-deps
    echo "$folder/node.exe"
}

runtime() {
    case $1 in
    chromium) chromium_path ;;
    wine) wine_path ;;
    windows-node) windows_node_path ;;
    *) program "$1" ;;
    esac
}
