# shellcheck shell=bash
# `./dev package`: the VS Code extension, with the binary inside.

extension=adapters/editors/vscode

# Pinned by the lock file alone, since most changes to the manifest touch no dependency.
use_extension_packages() {
    local pin folder
    use_node
    pin=$(sha256 <$extension/package-lock.json)
    folder=$JTR_TOOLS/npm/vscode-${pin:0:8}
    install_once "$folder" "$pin" install_npm_packages $extension
    if [[ -L $extension/node_modules || ! -e $extension/node_modules ]]; then
        ln -sfn "$folder/node_modules" $extension/node_modules
    fi
}

# make_vsix STAGE BINARY PLATFORM FILE leaves the unpacked extension in STAGE. FILE is absolute.
make_vsix() {
    local stage=$1 programs=$PWD/$extension/node_modules/.bin name=jtr
    [[ $3 != win32-* ]] || name=jtr.exe
    rm -rf "$stage"
    mkdir -p "$stage/bin"
    cp "$2" "$stage/bin/$name"
    cp $extension/package.json LICENSE docs/jtr.schema.json "$stage"
    # The other pages of the manual are not in the extension, so links to them become plain text.
    sed -E 's/\[([^]]+)\]\([a-z-]+\.md[^)]*\)/\1/g' docs/vscode.md >"$stage/README.md"
    "$programs/esbuild" $extension/src/extension.ts --outfile="$stage/extension.js" --bundle \
        --metafile="$stage.json" --platform=node --target=node20 --external:vscode --log-level=warning
    {
        binary_notices "$3"
        bundle_notices "$stage.json"
    } >"$stage/THIRD-PARTY-NOTICES.txt"
    (cd "$stage" && "$programs/vsce" package --out "$4" --target "$3" \
        --no-dependencies --allow-missing-repository --no-rewrite-relative-links >/dev/null)
}

package_extension() {
    local platform
    [[ -n ${JTR:-} ]] || zig_build "$@"
    use_extension_packages
    platform=$(node --print 'process.platform + "-" + process.arch')
    make_vsix zig-out/vscode "${JTR:-zig-out/bin/jtr}" "$platform" "$PWD/zig-out/jtr.vsix"
    echo zig-out/jtr.vsix
}
