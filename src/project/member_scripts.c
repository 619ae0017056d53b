#include "project/member_scripts.h"

#include "base/path.h"
#include "project/fixtures.h"
#include "project/package_filters.h"
#include "project/script_reader.h"

static bool is_named_like_check(Str name) {
    while (name.len) {
        if (name_list_find("lint lint-* eslint typecheck type-check check check-* format format-*",
                           str_cut(&name, ':'), &(Str){0}))
            return true;
    }
    return false;
}

static Doings doings_of(Workspace *workspace, Folder *package, Str name) {
    if (!package->manifest || strlist_contains(package->scripts_being_judged, name))
        return (Doings){0};
    array_push(&workspace->arena, &package->scripts_being_judged, name);
    StartList starts = {0};
    Reader reader = {workspace, .starts = &starts};
    reader_run_named(&reader, start_new(workspace, NULL, package->path), name, (WordList){0}, true);
    package->scripts_being_judged.count--;
    return (Doings){starts.count > 0 && reader.roles[ROLE_WORK] == reader.work_before_last_start,
                    starts.count > 0 || reader.roles[ROLE_WORK] > 0,
                    reader_launches(&reader) + reader.other_runners > 0, true};
}

Doings members_doings(Workspace *workspace, HandOver command, Str task) {
    StrList places = filter_candidates(workspace, command);
    Doings all = {.is_suite = true};
    for (size_t i = 0; i < places.count; i++) {
        Folder *package = folder_get(workspace, places.items[i]);
        if (!json_get_str(json_get(package->manifest, "scripts"), task) ||
            !filter_reaches(workspace, command, package))
            continue;
        Doings own = doings_of(workspace, package, task);
        all = (Doings){all.is_suite && own.is_suite, all.works || own.works,
                       all.runs_tests || own.runs_tests, true};
    }
    all.is_suite &= all.exists;
    return all;
}

bool package_script_does_work(Workspace *workspace, Folder *package, Str name) {
    return doings_of(workspace, package, name).works;
}

bool package_script_is_suite(Workspace *workspace, Folder *package, Str name) {
    return doings_of(workspace, package, name).is_suite;
}

// `**` stands for one or two levels here, which is as deep as workspaces go in practice.
static StrList member_manifests(Workspace *workspace, const Folder *root, StrList globs) {
    Arena *scratch = &workspace->scratch;
    Start lister = start_new(workspace, NULL, root->path);
    for (size_t i = 0; i < globs.count; i++) {
        Str glob = globs.items[i];
        if (!glob.len || str_starts_with(glob, S("!"))) continue;
        array_push(scratch, &lister.arguments, str_concat(scratch, glob, S("/package.json")));
        if (str_ends_with(glob, S("**")))
            array_push(scratch, &lister.arguments, str_concat(scratch, glob, S("/*/package.json")));
    }
    lister.expanded = lister.arguments;
    return start_shell_arguments(workspace, scratch, &lister);
}

StrList member_folders(Workspace *workspace, Folder *root) {
    if (root->members) return *root->members;
    StrList manifests = member_manifests(workspace, root, folder_member_globs(workspace, root));
    StrList folders = {0};
    for (size_t i = 0; i < manifests.count; i++) {
        Str path = path_resolve(&workspace->arena, root->path, manifests.items[i]);
        if (workspace->host->kind_of(workspace->host, path) == FILE_REGULAR)
            array_push(&workspace->arena, &folders, path_parent(path));
    }
    folders.capacity = folders.count; // a caller may push onto its copy
    root->members = arena_copy(&workspace->arena, folders);
    return folders;
}

static bool a_member_does_work(Workspace *workspace, Folder *root, Str task) {
    StrList folders = member_folders(workspace, root);
    for (size_t i = 0; i < folders.count; i++) {
        if (package_script_does_work(workspace, folder_get(workspace, folders.items[i]), task))
            return true;
    }
    return false;
}

bool task_only_checks(Workspace *workspace, Folder *folder, Str task) {
    if (!is_named_like_check(task)) return false;
    for (Folder *root = folder; root; root = root->outer) {
        if (strlist_contains(root->working_tasks, task)) return false;
        if (strlist_contains(root->judged_tasks, task)) break;
        StrList globs = root->manifest ? folder_member_globs(workspace, root) : (StrList){0};
        if (!globs.count) continue;
        task = str_copy(&workspace->arena, task);
        array_push(&workspace->arena, &root->judged_tasks, task);
        if (!a_member_does_work(workspace, root, task)) break;
        array_push(&workspace->arena, &root->working_tasks, task);
        return false;
    }
    return true;
}
