#include "base/path.h"
#include "project/attaching.h"
#include "project/choice.h"
#include "project/choosing.h"
#include "project/fixtures.h"

#include <stdlib.h>

static bool has_entry(const Host *host, Arena *scratch, Str folder, Str name) {
    return host->kind_of(host, path_child(scratch, folder, name)) != FILE_ABSENT;
}

static Str find_root(const Host *host, Arena *scratch, Str start) {
    Str outermost = start;
    for (Str folder = start;; folder = path_parent(folder)) {
        if (has_entry(host, scratch, folder, S(".git"))) return folder;
        if (has_entry(host, scratch, folder, S("package.json")) ||
            has_entry(host, scratch, folder, S("jtr.json")))
            outermost = folder;
        for (const Framework *const *framework = frameworks; *framework; framework++) {
            const Detection *detection = (*framework)->detection;
            for (const char *const *name = detection ? detection->task_files : NULL; name && *name;
                 name++) {
                if (has_entry(host, scratch, folder, str_from(*name))) outermost = folder;
            }
        }
        if (path_is_root(folder)) return outermost;
    }
}

Workspace *workspace_new(const Host *host, Str start) {
    Arena arena = {0};
    Workspace *workspace = arena_new(&arena, Workspace);
    *workspace = (Workspace){
        .host = host,
        .lock = mutex_new(),
        .arena = arena,
        .sources = sources_new(host, PARSE_ON_DEMAND),
        .patterns = {.arena = &workspace->arena},
    };
    workspace->root = str_copy(&workspace->arena, find_root(host, &workspace->scratch, start));
    workspace->start = str_copy(&workspace->arena, start);
    folders_collect_key_names(workspace);
    workspace_name_folder(workspace, start);
    return workspace;
}

void workspace_delete(Workspace *workspace) {
    if (!workspace) return;
    sources_delete(workspace->sources);
    mutex_delete(workspace->lock);
    arena_free(&workspace->scratch);
    for (size_t i = 0; i < workspace->manifest_arenas.count; i++)
        arena_free(&workspace->manifest_arenas.items[i]);
    arena_free(&workspace->arena);
}

Str workspace_root(const Workspace *workspace) {
    return workspace->root;
}

void workspace_unlock(Workspace *workspace) {
    arena_reset(&workspace->scratch);
    mutex_unlock(workspace->lock);
}

const Folder *workspace_prepare(Workspace *workspace, Str path) {
    mutex_lock(workspace->lock);
    Folder *folder = folder_get(workspace, path);
    setups_prepare(workspace, folder);
    workspace_unlock(workspace);
    return folder;
}

bool name_is_never_walked(Str name) {
    static const char *const never[] = {"node_modules", ".git", ".hg",   ".sl",
                                        ".svn",         ".jj",  ".yarn", NULL};
    return str_is_any(name, never);
}

static bool leads_to_sources(const FolderResult *listing) {
    for (size_t i = 0; i < listing->entries.count; i++) {
        FolderEntry entry = listing->entries.items[i];
        if (entry.is_link) continue;
        if (entry.kind == FILE_FOLDER ? !name_is_never_walked(entry.name)
                                      : path_is_source(entry.name))
            return true;
    }
    return false;
}

static bool has_manifest(const FolderResult *listing) {
    for (size_t i = 0; i < listing->entries.count; i++) {
        if (str_is(listing->entries.items[i].name, "package.json")) return true;
    }
    return false;
}

// The configs of a folder without sources stay unread, because no test file can need them.
void workspace_take_listing(Workspace *workspace, Str path, const FolderResult *listing) {
    if (!leads_to_sources(listing)) return;
    mutex_lock(workspace->lock);
    if (has_manifest(listing)) workspace_read_manifest(workspace, path);
    workspace->offered_path = path;
    workspace->offered = listing;
    setups_prepare(workspace, folder_get(workspace, path));
    workspace->offered = NULL;
    workspace_unlock(workspace);
}

static bool can_take_back(Overrides overrides) {
    for (size_t i = 0; i < overrides.rules.count; i++) {
        PatternList exclude = overrides.rules.items[i]->exclude;
        for (size_t j = 0; j < exclude.count; j++) {
            if (exclude.items[j].is_negated) return true;
        }
    }
    return false;
}

bool workspace_skips_folder(Workspace *workspace, Str path) {
    if (name_is_never_walked(path_name(path))) return true;
    Arena scratch = {0};
    const Folder *parent = workspace_prepare(workspace, path_parent(path));
    Overrides overrides = overrides_for(&scratch, parent, path);
    bool is_excluded = overrides_exclusion(overrides, path) && !can_take_back(overrides);
    arena_free(&scratch);
    return is_excluded || folder_is_fixture(workspace, parent, path);
}

void workspace_name_folder(Workspace *workspace, Str path) {
    mutex_lock(workspace->lock);
    array_push(&workspace->arena, &workspace->named_folders, str_copy(&workspace->arena, path));
    workspace_unlock(workspace);
}

bool workspace_is_candidate(Workspace *workspace, Str path) {
    if (map_get(&workspace->observed, path) || attaching_holds_file(workspace, path)) return true;
    if (!path_is_source(path)) return workspace_script_test(workspace, path) != NULL;
    if (path_looks_like_test(workspace, path)) return true;
    const Folder *folder = workspace_prepare(workspace, path_parent(path));
    bool has_settings = false;
    for (const Folder *around = folder; around; around = around->outer) {
        has_settings |= around->settings || around->editor_settings;
        for (size_t i = 0; i < around->setups.count; i++) {
            if (file_sets_fit(around->setups.items[i]->sets, path).kind == FIT_MATCH) return true;
        }
    }
    if (!has_settings) return false;
    Arena scratch = {0};
    Choice choice = choice_make(workspace, &scratch, path, NULL);
    const Rule *include = overrides_find(choice.overrides, "include");
    bool is_candidate =
        choice.fit.kind == FIT_MATCH || (include && patterns_match(include->include, path));
    arena_free(&scratch);
    return is_candidate;
}

static ErrorList with_pattern_problem(Arena *out, ErrorList problems, const Pattern *undecided,
                                      Str path) {
    ErrorList all = {0};
    array_append(out, &all, problems);
    Str message = str_format(out,
                             "the pattern %.*s (%.*s) backtracks too much on this path, so the "
                             "file is taken for a test; simplify the pattern",
                             STR_ARG(undecided->text), STR_ARG(undecided->origin));
    array_push(out, &all, (Error){ERROR_TOO_LARGE, message, {.path = path}});
    return all;
}

Assignment workspace_assign(Workspace *workspace, Arena *out, Str path, const Framework *imported) {
    const Project *script = workspace_script_test(workspace, path);
    if (script) return (Assignment){script, .is_predicted = true};
    Choice choice = choice_make(workspace, out, path, imported);
    Setup *finder = setup_that_observed(workspace, out, path, choice.overrides);
    if (finder && !choice.is_test) choice = (Choice){finder, .overrides = choice.overrides};
    if (!choice.is_test && !finder)
        return (Assignment){.reason = choice.reason,
                            .problems = choice.setup ? choice.setup->problems : (ErrorList){0}};
    if (!choosing_has(workspace, choice.setup))
        return (Assignment){.reason = S("it is not among the tests that were chosen")};
    Assignment assignment = {
        .version = choice.setup->version,
        .title_value_width = choice.fit.set ? choice.fit.set->title_value_width : 0,
        .syntax_reader = choice.fit.set ? choice.fit.set->syntax_reader : NULL,
        .may_be_helper = choice.setup->sign == SIGN_IMPORT && !name_looks_like_test(path),
        .is_source_file = choice.fit.set && choice.fit.set->required_text,
        .is_predicted = choice.is_test,
        .was_found = finder != NULL,
        .test_names = overrides_strings(out, choice.overrides, "testFunctions"),
        .suite_names = overrides_strings(out, choice.overrides, "suiteFunctions"),
    };
    mutex_lock(workspace->lock);
    choice.setup->has_file = choice.setup->owner->has_file = true;
    assignment.project = setup_project(workspace, choice.setup);
    workspace_unlock(workspace);
    if (choice.setup != choice.setup->owner) assignment.problems = choice.setup->problems;
    if (choice.fit.undecided && !choice.setup->uses_secrets)
        assignment.problems =
            with_pattern_problem(out, assignment.problems, choice.fit.undecided, path);
    return assignment;
}

static int compare_problems(const void *a, const void *b) {
    const Error *left = a;
    const Error *right = b;
    int order = str_compare(left->where.path, right->where.path);
    if (!order)
        order = (left->where.line > right->where.line) - (left->where.line < right->where.line);
    if (!order)
        order =
            (left->where.column > right->where.column) - (left->where.column < right->where.column);
    return order ? order : str_compare(left->message, right->message);
}

// Threads find problems in any order, so they are sorted for stable output.
static ErrorList sorted(ErrorList problems) {
    if (problems.count > 1) qsort(problems.items, problems.count, sizeof(Error), compare_problems);
    return problems;
}

ErrorList workspace_warnings(Workspace *workspace, Arena *out) {
    ErrorList warnings = {0};
    mutex_lock(workspace->lock);
    array_append(out, &warnings, workspace->warnings);
    workspace_unlock(workspace);
    return sorted(warnings);
}

ErrorList workspace_unseen_problems(Workspace *workspace, Arena *out, Str folder) {
    ErrorList problems = {0};
    mutex_lock(workspace->lock);
    for (size_t i = 0; i < workspace->with_problems.count; i++) {
        const Setup *setup = workspace->with_problems.items[i];
        if (setup->has_file || !setup->start.framework->api ||
            !path_is_inside(setup->folder->path, folder))
            continue;
        array_append(out, &problems, setup->problems);
    }
    mutex_unlock(workspace->lock);
    // Scripts that share a config have the same problems.
    problems = sorted(problems);
    size_t kept = 0;
    for (size_t i = 0; i < problems.count; i++) {
        if (!kept || compare_problems(&problems.items[kept - 1], &problems.items[i]))
            problems.items[kept++] = problems.items[i];
    }
    problems.count = kept;
    return problems;
}
