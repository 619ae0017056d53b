# shellcheck shell=bash
# The notices of the third-party code in a package.

print_notice() {
    printf '\n======== %s ========\n\n' "$1"
    cat "${@:2}"
}

# binary_notices PLATFORM
binary_notices() {
    local sources=$JTR_TOOLS/sources libc
    echo "jtr includes the software below, and the compiler's runtime of Zig"
    echo "(MIT licence, copyright Zig contributors)."
    print_notice tree-sitter "$sources"/tree-sitter/{,vendor/tree-sitter/lib/src/unicode/}LICENSE
    print_notice tree-sitter-javascript "$sources/tree-sitter-javascript/LICENSE"
    print_notice tree-sitter-typescript "$sources/tree-sitter-typescript/LICENSE"
    print_notice tree-sitter-toml "$sources/tree-sitter-toml/LICENSE"
    print_notice libuv "$sources"/libuv/LICENSE{,-extra}
    print_notice PCRE2 "$sources/pcre2/LICENCE.md"
    print_notice jsmn "$sources/jsmn/LICENSE"
    print_notice LibYAML "$sources/libyaml/License"
    print_notice xxHash "$sources/xxhash/LICENSE"
    print_notice utf8proc "$sources/utf8proc/LICENSE.md"
    libc=$(run_program zig env | sed -n 's/^ *\.lib_dir = "\(.*\)",$/\1/p')/libc
    case $1 in
    linux-* | alpine-*) print_notice musl "$libc/musl/COPYRIGHT" ;;
    win32-*) print_notice mingw-w64 "$libc/mingw/COPYING" ;;
    esac
}

# bundle_notices METAFILE covers the packages that esbuild put into a bundle.
bundle_notices() {
    local folder
    sed -nE 's|^    "(.*node_modules/(@[^/]+/)?[^/]+)/.*": \{$|\1|p' "$1" | sort -u |
        while read -r folder; do
            print_notice "${folder##*node_modules/}" "$folder"/[Ll][Ii][Cc][Ee][Nn][CcSs][Ee]*
        done
}
