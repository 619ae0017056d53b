#include "project/fixtures.h"

#include "base/path.h"
#include "os/text.h"
#include "project/choice.h"

#include <yaml.h>

static bool lies_among_tests(Str inside) {
    static const char *const names[] = {"test", "tests", "__tests__", "spec", "testdata", NULL};
    if (str_contains(inside, S("fixture"))) return true;
    while (str_contains(inside, S("/"))) {
        if (str_is_any(str_cut(&inside, '/'), names)) return true;
    }
    return false;
}

// Patterns name files, so a folder is judged by where its tests would usually lie. It is ignored if
// they are excluded, or if it lies among tests and the script would run none of them.
static bool script_ignores(Arena *scratch, const Folder *owner, Str package, Str folder) {
    static const char *const usual[] = {"a.test.js", "__tests__/a.test.js", "test/a.test.js"};
    Str inside = str_skip(folder, package.len + 1);
    bool is_ignored = lies_among_tests(inside);
    for (size_t i = 0; i < COUNT_OF(usual); i++) {
        Str path = path_child(scratch, folder, str_from(usual[i]));
        Str outside = path_child(scratch, package, str_from(usual[i]));
        bool is_excluded = false;
        for (size_t j = 0; j < owner->setups.count; j++) {
            const Setup *setup = owner->setups.items[j];
            if (!setup->start.is_main || setup->folder != owner) continue;
            is_ignored &= file_sets_fit(setup->sets, path).kind != FIT_MATCH;
            for (size_t k = 0; k < setup->sets.count; k++) {
                PatternList exclude = setup->sets.items[k]->exclude;
                is_excluded |= patterns_match(exclude, path) && !patterns_match(exclude, outside);
            }
        }
        if (is_excluded) return true;
    }
    return is_ignored;
}

static bool has_test_script(const Folder *folder) {
    if (folder->test_script) return true;
    for (size_t i = 0; i < folder->setups.count; i++) {
        const Setup *setup = folder->setups.items[i];
        if (setup->start.is_main && setup->folder == folder) return true;
    }
    return false;
}

static void add_strings(Arena *out, StrList *list, const Json *array) {
    for (size_t i = 0; array && array->kind == JSON_ARRAY && i < array->count; i++)
        array_push(out, list, json_string(&array->items[i]));
}

// The file's other values are versions and names, which match no folder.
static void add_yaml_scalars(Arena *out, StrList *list, Str text) {
    yaml_parser_t parser;
    yaml_document_t document;
    if (text.len == 0 || !yaml_parser_initialize(&parser)) return;
    yaml_parser_set_input_string(&parser, (const unsigned char *)text.ptr, text.len);
    if (yaml_parser_load(&parser, &document)) {
        for (const yaml_node_t *node = document.nodes.start; node < document.nodes.top; node++) {
            if (node->type == YAML_SCALAR_NODE)
                array_push(out, list,
                           str_copy(out, str_from((const char *)node->data.scalar.value)));
        }
        yaml_document_delete(&document);
    }
    yaml_parser_delete(&parser);
}

StrList folder_member_globs(Workspace *workspace, const Folder *root) {
    Arena *scratch = &workspace->scratch;
    StrList globs = {0};
    const Json *workspaces = json_get(root->manifest, "workspaces");
    add_strings(scratch, &globs, workspaces);
    add_strings(scratch, &globs, json_get(workspaces, "packages"));
    add_strings(scratch, &globs,
                json_get(workspace_json(workspace, folder_file(workspace, root, "lerna.json"),
                                        JSON_WITH_COMMENTS),
                         "packages"));
    add_yaml_scalars(scratch, &globs,
                     host_read_text(workspace->host, scratch,
                                    folder_file(workspace, root, "pnpm-workspace.yaml"))
                         .text);
    return globs;
}

static bool is_workspace_package(Workspace *workspace, const Folder *root, Str path) {
    Arena *scratch = &workspace->scratch;
    StrList globs = folder_member_globs(workspace, root);
    PatternList patterns = {0};
    for (size_t i = 0; i < globs.count; i++) {
        Pattern pattern;
        if (!pattern_from_glob(&workspace->patterns, globs.items[i], root->path, 0, &pattern).code)
            array_push(scratch, &patterns, pattern);
    }
    return patterns_match(patterns, path) != NULL;
}

bool package_is_in_workspace(Workspace *workspace, const Folder *package) {
    for (const Folder *around = package->outer; around; around = around->outer) {
        if (around->manifest && is_workspace_package(workspace, around, package->path)) return true;
    }
    return false;
}

// A script reaches a folder that it names, as in `cd web` or `--prefix=web`. Naming it in a flag
// that ignores it does not count.
static bool is_named_by_script(Workspace *workspace, const Folder *package, Str path) {
    const Json *scripts = json_get(package->manifest, "scripts");
    for (size_t i = 0; scripts && i < scripts->count; i++) {
        Str before = S("");
        for (Str rest = json_string(&scripts->items[i]); rest.len > 0;) {
            Str word = str_cut(&rest, ' ');
            Str name = str_skip(word, str_find_last(word, '=') + 1);
            while (name.len > 0 && byte_is_one_of(name.ptr[0], "\"'(")) name = str_skip(name, 1);
            while (name.len > 0 && byte_is_one_of(name.ptr[name.len - 1], "\"');")) name.len--;
            Str flag = str_starts_with(word, S("-")) ? word : before;
            before = word;
            if (str_contains_any(flag, (const char *const[]){"gnore", "xclude", NULL})) continue;
            if (path_is_inside(path_resolve(&workspace->scratch, package->path, name), path))
                return true;
        }
    }
    return false;
}

typedef enum { BY_ANY_SCRIPT, BY_TEST_SCRIPT } Reach;

static bool is_member(Workspace *workspace, const Folder *folder, Reach reach) {
    for (const Folder *around = folder->outer; around; around = around->outer) {
        if (folder_has(workspace, around, "nx.json") &&
            folder_has(workspace, folder, "project.json"))
            return true;
        for (size_t i = 0; i < around->setups.count; i++) {
            const Setup *setup = around->setups.items[i];
            if (patterns_match(setup->members, folder->path)) return true;
            if ((reach == BY_ANY_SCRIPT || setup->start.is_main) &&
                (path_is_inside(setup->start.cwd, folder->path) ||
                 path_is_inside(setup->config, folder->path)))
                return true;
        }
    }
    return package_is_in_workspace(workspace, folder);
}

static bool is_reached(Workspace *workspace, const Folder *folder) {
    for (const Folder *around = folder->outer; around; around = around->outer) {
        if (around->manifest && is_named_by_script(workspace, around, folder->path)) return true;
    }
    return is_member(workspace, folder, BY_ANY_SCRIPT);
}

static bool is_named(Workspace *workspace, const Folder *owner, Str package, Str path) {
    for (size_t i = 0; i < workspace->named_folders.count; i++) {
        Str named = workspace->named_folders.items[i];
        if (path_is_inside(named, path)) return true;
        if (named.len > package.len && path_is_inside(path, named) &&
            script_ignores(&workspace->scratch, owner, package, named))
            return true;
    }
    return false;
}

// Most folders fail this test, which is cheaper than matching the script's patterns.
static bool may_be_project(const Host *host, Arena *scratch, const Folder *package,
                           const Folder *owner, Str path) {
    return package != owner || str_contains(str_skip(path, package->path.len), S("fixture")) ||
           host->kind_of(host, path_child(scratch, path, S("package.json"))) != FILE_ABSENT;
}

bool folder_is_fixture(Workspace *workspace, const Folder *parent, Str path) {
    const Folder *package = parent;
    while (package && !package->manifest) package = package->outer;
    const Folder *owner = package;
    while (owner && !has_test_script(owner)) owner = owner->outer;
    Arena scratch = {0};
    bool is_fixture = owner && may_be_project(workspace->host, &scratch, package, owner, path) &&
                      script_ignores(&scratch, owner, package->path, path);
    arena_free(&scratch);
    if (!is_fixture) return false;

    mutex_lock(workspace->lock);
    const Folder *folder = folder_get(workspace, path);
    // A config alone, as in e2e/, is more often a second suite of the package around it, unless
    // that package has no test script and is in no workspace.
    bool is_project =
        folder->manifest || (folder->key_names.count > 0 &&
                             (str_contains(str_skip(path, package->path.len), S("fixture")) ||
                              (package != owner && !is_member(workspace, package, BY_ANY_SCRIPT))));
    is_fixture = is_project && !is_named(workspace, owner, package->path, path) &&
                 !is_reached(workspace, folder);
    workspace_unlock(workspace);
    return is_fixture;
}

bool folder_is_member(Workspace *workspace, const Folder *folder) {
    mutex_lock(workspace->lock);
    bool result = is_member(workspace, folder, BY_ANY_SCRIPT);
    workspace_unlock(workspace);
    return result;
}

Str fixture_around(Workspace *workspace, Str path) {
    for (; path.len > workspace->root.len && path_is_inside(path, workspace->root);
         path = path_parent(path)) {
        if (folder_is_fixture(workspace, workspace_prepare(workspace, path_parent(path)), path))
            return path;
    }
    return S("");
}

bool package_is_example(const Workspace *workspace, const Folder *package) {
    for (Str inside = str_skip(package->path, workspace->root.len); inside.len > 0;) {
        if (name_list_find("example* sample* demo* template* starter* playground* bench*",
                           str_cut(&inside, '/'), &(Str){0}))
            return true;
    }
    return false;
}

Str package_passed_over_by(Workspace *workspace, const Folder *package) {
    const Folder *owner = package->outer;
    while (owner && !has_test_script(owner)) owner = owner->outer;
    // A program that jtr cannot read may go to any package.
    if (!owner || (owner->test_script && !owner->test_script->is_standalone)) return S("");
    if (!owner->runs_own_tests) return is_reached(workspace, package) ? S("") : owner->path;
    bool is_called =
        owner->test_script && strlist_contains(owner->test_script->called_packages, package->path);
    return is_called || is_member(workspace, package, BY_TEST_SCRIPT) ? S("") : owner->path;
}
