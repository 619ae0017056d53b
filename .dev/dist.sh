# shellcheck shell=bash
# `./dev dist`: everything that is published, cross-compiled. docs/platforms.md describes it.

all_platforms=(linux-x64 linux-arm64 darwin-x64 darwin-arm64 win32-x64)
dist_folder=zig-out/dist

zig_target() {
    case $1 in
    linux-x64) echo x86_64-linux-musl ;;
    linux-arm64) echo aarch64-linux-musl ;;
    darwin-x64) echo x86_64-macos ;;
    darwin-arm64) echo aarch64-macos ;;
    win32-x64) echo x86_64-windows-gnu ;;
    *) fail "'$1' is not one of: ${all_platforms[*]}." ;;
    esac
}

# cross_build PLATFORM prints the path of the binary.
cross_build() {
    local target prefix=zig-out/platforms/$1
    target=$(zig_target "$1")
    zig_build -Dtarget="$target" -Dstrip --prefix "$prefix" >&2
    if [[ $1 == win32-* ]]; then echo "$prefix/bin/jtr.exe"; else echo "$prefix/bin/jtr"; fi
}

# archive FOLDER FILE. Git writes both formats the same way on every system, with no owner's name.
archive() (
    export GIT_DIR=$PWD/$1.git
    git init --quiet --bare
    git -c core.autocrlf=false --work-tree "$1" add --all --force
    git -c core.autocrlf=false -c tar.umask=022 archive --prefix "${1##*/}/" --output "$2" "$(git write-tree)"
)

npm_pack() { (cd "$1" && npm pack --silent --pack-destination "$2" >/dev/null); }

write_completions() {
    local jtr=${JTR:-zig-out/bin/jtr}
    [[ -n ${JTR:-} ]] || zig_build
    mkdir -p "$1"
    "$jtr" completions bash >"$1/jtr.bash"
    "$jtr" completions zsh >"$1/_jtr"
    "$jtr" completions fish >"$1/jtr.fish"
    "$jtr" completions powershell >"$1/jtr.ps1"
}

# dist_platform PLATFORM VERSION WORK_FOLDER
dist_platform() {
    local platform=$1 name=jtr-$2-$1 work=$3 binary twin format=tar.gz
    local package=$work/npm-$platform
    binary=$(cross_build "$platform")
    [[ $platform != win32-* ]] || format=zip

    mkdir -p "$package/bin" "$work/$name"
    cp LICENSE "$package"
    binary_notices "$platform" >"$package/THIRD-PARTY-NOTICES.txt"
    cp -R "$binary" "$package"/{LICENSE,THIRD-PARTY-NOTICES.txt} README.md CHANGELOG.md docs "$work/completions" "$work/$name"
    archive "$work/$name" "$dist_folder/$name.$format"

    cp "$binary" "$package/bin"
    node .dev/npm-manifest.mjs binary "$platform" >"$package/package.json"
    npm_pack "$package" "$PWD/$dist_folder"

    make_vsix "$work/vscode" "$binary" "$platform" "$PWD/$dist_folder/$name.vsix"
    # VS Code takes Alpine for another platform, and Windows on Arm, which emulates x64.
    case $platform in
    linux-*) twin=${platform/linux/alpine} ;;
    win32-x64) twin=win32-arm64 ;;
    *) return 0 ;;
    esac
    make_vsix "$work/vscode" "$binary" "$twin" "$PWD/$dist_folder/jtr-$2-$twin.vsix"
}

dist_launcher() {
    mkdir -p "$1/adapters/npm"
    cp adapters/npm/jtr.cjs "$1/adapters/npm"
    cp LICENSE adapters/npm/README.md "$1"
    node .dev/npm-manifest.mjs launcher "${all_platforms[@]}" >"$1/package.json"
    npm_pack "$1" "$PWD/$dist_folder"
}

dist() {
    local work=zig-out/dist-work version platform file sums=
    (($# > 0)) || set -- "${all_platforms[@]}"
    for platform in "$@"; do zig_target "$platform" >/dev/null; done
    use_extension_packages
    version=$(node --print 'require("./package.json").version')
    rm -rf $work $dist_folder
    mkdir -p $dist_folder
    write_completions $work/completions
    for platform in "$@"; do dist_platform "$platform" "$version" $work; done
    dist_launcher $work/npm
    rm -rf $work
    for file in "$dist_folder"/*; do sums+="$(sha256 <"$file")  ${file##*/}"$'\n'; done
    printf '%s' "$sums" >$dist_folder/SHA256SUMS
    printf '%s\n' "$dist_folder"/*
}

# npm runs this when it installs from a git URL, and then packs the `files` of package.json.
prepare_npm_package() {
    local platform binary
    platform=$("${npm_node_execpath:-node}" --print 'process.platform + "-" + process.arch')
    binary=$(cross_build "$platform")
    mkdir -p adapters/npm/bin
    cp "$binary" adapters/npm/bin
    binary_notices "$platform" >adapters/npm/bin/THIRD-PARTY-NOTICES.txt
}
