# shellcheck shell=bash
# `./dev lint` and `./dev format`. Both work on the files named, or on the whole project.

select_files() {
    local path
    for path in "$@"; do [[ -e $path ]] || fail "$path does not exist."; done
    # With an excluding pathspec, git 2.39 lists nothing for a deep path.
    files=$(git ls-files --cached --others --exclude-standard -- "$@" | sed '/^testdata\//d' | sort -u |
        while read -r path; do if [[ -f $path ]]; then echo "$path"; fi; done)
}

# on_files PATTERN STEP calls the step with the selected files that match, if there are any.
# A failing step does not stop the later ones.
on_files() {
    local path matching=()
    while read -r path; do
        if [[ $path =~ $1 ]]; then matching+=("$path"); fi
    done <<<"$files"
    ((${#matching[@]} > 0)) || return 0
    # As a condition, the step would run without `set -e`.
    set +e
    (
        set -e
        "${@:2}" "${matching[@]}"
    )
    # shellcheck disable=SC2181
    (($? == 0)) || failed_steps+=" $2"
    set -e
}

run_program() {
    local path
    path=$(program "$1")
    "$path" "${@:2}"
}

clang_format() { run_program clang-format "$@"; }
zig_fmt() { run_program zig fmt "$@"; }
shell_check() { run_program shellcheck --external-sources "$@"; }
lua_format() { run_program stylua --config-path adapters/editors/neovim/stylua.toml "$@"; }

# A Markdown file is checked for the workflows that it shows.
action_lint() {
    local path shellcheck
    shellcheck=$(program shellcheck)
    for path in "$@"; do
        case $path in
        *.md) awk '/^```/ { shown = $0 == "```yaml"; next } shown' "$path" ;;
        *) cat "$path" ;;
        esac | run_program actionlint -shellcheck "$shellcheck" -stdin-filename "$path" -
    done
}

# selene looks for its list of globals in the current folder.
lua_lint() {
    local selene root=$PWD
    selene=$(program selene)
    cd adapters/editors/neovim || return
    "$selene" --no-summary "${@/#/$root/}"
}

biome() {
    use_development_packages
    node_modules/.bin/biome check --error-on-warnings --no-errors-on-unmatched "$@"
}

type_check() {
    use_development_packages
    node_modules/.bin/tsc --project reporters
}

type_check_extension() {
    use_development_packages
    use_extension_packages
    node_modules/.bin/tsc --project adapters/editors/vscode
}

# Headers are checked through the files that include them.
clang_tidy() {
    local tidy flag flags=()
    tidy=$(program clang-tidy)
    zig_build support
    while read -r flag; do flags+=("$flag"); done < <(xargs -n 1 printf '%s\n' <zig-out/support/flags.txt)
    printf '%s\n' "$@" | grep -v '^src/os/windows/' | xargs -P "${cores:?}" -I {} \
        "$tidy" --quiet {} -- -fno-caret-diagnostics "${flags[@]}"
}

layer_order() { run_program node .dev/layers.mjs "$@"; }
framework_names() { run_program node .dev/framework-names.mjs "$@"; }
markdown_links() { run_program node .dev/links.mjs "$@"; }

c_files='\.[ch]$'
biome_files='\.([cm]?[jt]s|json)$'

lint() {
    failed_steps=
    select_files "$@"
    on_files "$c_files" clang_format --dry-run --Werror
    on_files '\.zig$' zig_fmt --check
    on_files '^(dev|\.ci/run)$|\.sh$' shell_check
    on_files '^\.github/workflows/|^docs/ci\.md$' action_lint
    on_files '\.md$' markdown_links
    on_files '\.lua$' lua_format --check
    on_files '\.lua$' lua_lint
    on_files "$biome_files" biome
    on_files '^reporters/.*\.[cm]?[jt]s$' type_check
    on_files '^adapters/editors/vscode/.*\.ts$' type_check_extension
    on_files "^src/.*$c_files" framework_names
    on_files "^(src|adapters/frameworks)/.*$c_files" layer_order
    on_files '\.c$' clang_tidy
    [[ -z $failed_steps ]] || fail "lint failed:$failed_steps"
    echo "lint passed"
}

format() {
    failed_steps=
    select_files "$@"
    on_files "$c_files" clang_format -i
    on_files '\.zig$' zig_fmt
    on_files '\.lua$' lua_format
    on_files "$biome_files" biome --write --linter-enabled=false
    [[ -z $failed_steps ]] || fail "formatting failed:$failed_steps"
}
