# shellcheck shell=bash
# `./dev latest`: the newest releases of the frameworks, in place of the pinned current ones.

latest_runtimes=(node bun deno)

# install_latest NAME INSTALLER [ARGS...] prints the folder. A run looks for releases once a day.
install_latest() {
    install_once "$JTR_TOOLS/latest/$1" "$JTR_LATEST" "${@:2}"
    echo "$JTR_TOOLS/latest/$1"
}

install_latest_packages() {
    local names
    use_node
    names=$(node --print 'Object.keys(require("./e2e/toolkits/current/package.json").dependencies).join("@latest ") + "@latest"')
    # shellcheck disable=SC2086 # the names are separate words
    npm install --prefix "$1" --ignore-scripts --no-audit --no-fund --loglevel error $names
}

latest_toolkit() { install_latest toolkit install_latest_packages; }

latest_runtime() {
    local package folder
    package=$(awk -v name="$1" '$1 == name { print $4 }' .dev/programs.txt)
    folder=$(install_latest "$1" install_from_conda "$package")
    echo "$folder/bin/$1"
}

# The tests ask `./dev runtime` and `./dev toolkit` for their tools, and both heed $JTR_LATEST.
use_latest() {
    local name path
    JTR_LATEST=$(date -u +%F)
    export JTR_LATEST
    for name in "${latest_runtimes[@]}"; do
        path=$(latest_runtime "$name")
        echo "$name: $("$path" --version | sed -n 1p)"
    done
    path=$(latest_toolkit)
    npm ls --prefix "$path" --depth 0
}

runtime_for_tests() {
    if [[ ${JTR_LATEST:-} && " ${latest_runtimes[*]} " == *" $1 "* ]]; then
        latest_runtime "$1"
    else runtime "$1"; fi
}

toolkit_for_tests() {
    if [[ ${JTR_LATEST:-} && $1 == current ]]; then latest_toolkit; else toolkit "$1"; fi
}
