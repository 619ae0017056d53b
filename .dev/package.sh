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

# Leaves the unpacked extension in zig-out/vscode, and zig-out/jtr.vsix.
package_extension() {
    local stage=zig-out/vscode programs=$PWD/$extension/node_modules/.bin platform
    [[ -n ${JTR:-} ]] || zig_build "$@"
    use_extension_packages
    rm -rf $stage
    mkdir -p $stage/bin
    cp "${JTR:-zig-out/bin/jtr}" $stage/bin/jtr
    cp $extension/package.json LICENSE docs/jtr.schema.json $stage
    cp docs/vscode.md $stage/README.md
    "$programs/esbuild" $extension/src/extension.ts --outfile=$stage/extension.js --bundle \
        --platform=node --target=node20 --external:vscode --log-level=warning
    platform=$(node --print 'process.platform + "-" + process.arch')
    (cd $stage && "$programs/vsce" package --out ../jtr.vsix --target "$platform" \
        --no-dependencies --allow-missing-repository --no-rewrite-relative-links >/dev/null)
    echo zig-out/jtr.vsix
}
