#include "engine/outer_tests.h"

#include "base/path.h"

bool script_may_enter(const Script *script, const Launch *launch) {
    return script->is_test && !script->is_standalone && launch->package.len > script->folder.len &&
           path_is_inside(launch->package, script->folder);
}

// A tool around the framework may have thresholds, and a later command may read the report.
static bool needs_whole_coverage(const Launch *launch) {
    for (size_t i = 0; launch->coverage.is_asked && i < launch->left_out_commands.count; i++) {
        if (str_eq(launch->left_out_commands.items[i].only_for_folder, launch->package))
            return true;
    }
    return launch->coverage.wrapper.len > 0;
}

// A part of the tests would fail a package that needs their whole coverage, and so end the script.
// Nor can the script leave out a package that has no known framework.
static bool can_run_part(const ScopePlan *scope, const Script *script) {
    TestFileList files = scope->search.files;
    for (size_t i = 0; i < files.count; i++) {
        const Project *project = files.items[i]->project;
        if (script_may_enter(script, &project->launch) &&
            (needs_whole_coverage(&project->launch) ||
             (project->framework == &framework_script &&
              exclusions_have_path(&scope->exclusions, files.items[i]->path))))
            return false;
    }
    return true;
}

// jtr does not attach to the tasks of these tools.
static bool may_use_task_runner(Arena *scratch, const Host *host, const Script *script) {
    static const char *const configs[] = {"turbo.json", "turbo.jsonc", "nx.json"};
    for (size_t i = 0; !script->hands_over && i < COUNT_OF(configs); i++) {
        Str path = path_child(scratch, script->folder, str_from(configs[i]));
        if (host->kind_of(host, path) != FILE_ABSENT) return true;
    }
    return false;
}

// The printed line of a script cannot be narrowed.
OuterTests outer_tests_find(Arena *out, const RunRequest *request, const ScopePlan *scope,
                            StrList folders, bool is_part) {
    OuterTests tests = {0};
    if (request->inner.script || request->options.collect_only || (request->only_plans && is_part))
        return tests;
    for (size_t i = 0; i < folders.count; i++) {
        Str manifest = path_child(out, folders.items[i], S("package.json"));
        const Project *project = workspace_script_test(scope->search.workspace, manifest);
        const Script *script = project ? project->launch.script : NULL;
        if (script && !script->is_standalone &&
            !exclusions_have_path(&scope->exclusions, manifest) &&
            !may_use_task_runner(out, scope->search.host, script) &&
            (!is_part || can_run_part(scope, script)))
            array_push(out, &tests, &project->launch);
    }
    return tests;
}

bool outer_tests_have(OuterTests tests, Str package) {
    for (size_t i = 0; i < tests.count; i++) {
        if (str_eq(tests.items[i]->script->folder, package)) return true;
    }
    return false;
}

const Launch *outer_test_of(OuterTests tests, const Launch *launch) {
    for (size_t i = 0; i < tests.count; i++) {
        if (script_may_enter(tests.items[i]->script, launch)) return tests.items[i];
    }
    return NULL;
}
