#include "engine/outer_tests.h"

#include "base/path.h"

typedef struct {
    Arena *out;
    const RunRequest *request;
    const ScopePlan *scope;
    StrList folders;
    Map seen;
    OuterTests tests;
} Finder;

bool script_may_enter(const Script *script, const Launch *launch) {
    if (!script->is_test || script->is_standalone ||
        !path_is_inside(launch->package, script->folder))
        return false;
    return launch->package.len > script->folder.len ||
           (script->calls_jtr && launch->script != script);
}

// `--project` may name a package that a program never goes to.
static bool takes_packages(const Finder *finder, const Launch *launch) {
    const Script *script = launch->script;
    if (finder->request->inner.script && !launch->is_called) return false;
    if (script->calls_jtr) return !finder->request->only_plans;
    return !script->is_standalone && path_is_inside_any(script->folder, finder->folders) &&
           !(launch->passed_over_by.len &&
             path_is_inside_any(launch->passed_over_by, finder->folders)) &&
           (script->hands_over ||
            !workspace_choosing(finder->scope->search.workspace)->projects.count);
}

// Adds the scripts of the folder and of those around it, the outermost first.
static void add_around(Finder *finder, Str folder) {
    const Search *search = &finder->scope->search;
    if (!folder.len || !path_is_inside(folder, search->root) ||
        !map_add_key(finder->out, &finder->seen, folder))
        return;
    add_around(finder, path_parent(folder));
    const Project *project = workspace_whole_script(search->workspace, folder);
    if (project && takes_packages(finder, &project->launch) &&
        !exclusions_have_path(&finder->scope->exclusions,
                              path_child(finder->out, folder, S("package.json"))))
        array_push(finder->out, &finder->tests, &project->launch);
}

// The printed line of a script cannot be narrowed.
OuterTests outer_tests_find(Arena *out, const RunRequest *request, const ScopePlan *scope,
                            StrList folders, bool is_part) {
    Finder finder = {out, request, scope, .folders = folders};
    const Choosing *choosing = workspace_choosing(scope->search.workspace);
    is_part |= choosing->projects.count + choosing->frameworks.count > 0;
    if (request_replaces_framework(request) || request->options.collect_only ||
        (request->only_plans && is_part))
        return finder.tests;
    for (size_t i = 0; i < folders.count; i++) add_around(&finder, folders.items[i]);
    TestFileList files = scope->search.files;
    for (size_t i = 0; i < files.count; i++)
        add_around(&finder, files.items[i]->project->launch.package);
    return finder.tests;
}

bool outer_tests_have(OuterTests tests, Str package) {
    for (size_t i = 0; i < tests.count; i++) {
        if (str_eq(tests.items[i]->script->folder, package)) return true;
    }
    return false;
}

const Launch *outer_test_of(OuterTests tests, const Launch *launch, bool is_named) {
    for (size_t i = 0; i < tests.count; i++) {
        const Script *script = tests.items[i]->script;
        if ((!is_named || script->calls_jtr) && script_may_enter(script, launch))
            return tests.items[i];
    }
    return NULL;
}

bool launch_is_stray(const Script *script, const Launch *launch) {
    return script->hands_over && !launch->script && str_eq(launch->package, script->folder);
}

const Launch *outer_test_of_stray(OuterTests tests, const Launch *launch) {
    for (size_t i = 0; i < tests.count; i++) {
        if (launch_is_stray(tests.items[i]->script, launch)) return tests.items[i];
    }
    return NULL;
}
