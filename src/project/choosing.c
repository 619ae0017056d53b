#include "project/choosing.h"

#include "base/path.h"
#include "framework/runner.h"
#include "project/hand_overs.h"

// The scripts that the root's "test" runs in a package take the place of its own "test". Further
// down, that holds only for a package without "test", and for one such script.
static StrList usual_scripts(Workspace *workspace, const Folder *folder) {
    static Str usual[] = {{"test", 4}};
    const Json *scripts = json_get(folder->manifest, "scripts");
    StrList names = {0};
    StrList handed = {0};
    if (scripts) hand_overs_add_scripts(workspace, folder, &handed);
    for (size_t i = 0; i < handed.count; i++) {
        if (json_get_str(scripts, handed.items[i]))
            array_push(&workspace->arena, &names, handed.items[i]);
    }
    bool replaces = names.count > 0 && (hand_overs_start_here(workspace, folder) ||
                                        (names.count == 1 && !json_get(scripts, "test")));
    return replaces ? names : (StrList){usual, 1, 1};
}

StrList choosing_main_scripts(Workspace *workspace, const Folder *folder) {
    if (!workspace->choosing.script.len) return usual_scripts(workspace, folder);
    StrList names = {&workspace->choosing.script, 1, 1};
    if (folder->key_names.count) hand_overs_add_scripts(workspace, folder, &names);
    return names;
}

bool choosing_admits(const Workspace *workspace, const Setup *setup) {
    if (!workspace->choosing.script.len || setup->owner->start.is_main) return true;
    // A script in which jtr sees no framework may start any.
    const Folder *folder = setup->owner->folder;
    while (folder && !folder->test_script) folder = folder->outer;
    return folder && !folder->test_script->is_standalone;
}

static bool is_chosen_package(const Workspace *workspace, const Folder *folder) {
    while (!folder->manifest && !folder->project_name.len && folder->outer) folder = folder->outer;
    StrList names = workspace->choosing.projects;
    return strlist_contains(names, folder->project_name) ||
           strlist_contains(names, json_string(json_get(folder->manifest, "name"))) ||
           strlist_contains(names, path_name(folder->path));
}

bool choosing_passes_projects(const Workspace *workspace, const Framework *framework,
                              const Folder *folder) {
    return workspace->choosing.projects.count > 0 && framework->detection &&
           framework->detection->project_flag && !is_chosen_package(workspace, folder);
}

static bool is_chosen_framework(const Workspace *workspace, const Framework *framework) {
    StrList names = workspace->choosing.frameworks;
    return !names.count || strlist_contains(names, str_from(framework->name));
}

bool choosing_keeps(const Workspace *workspace, const Framework *framework, const Folder *folder) {
    return is_chosen_framework(workspace, framework) &&
           (!workspace->choosing.projects.count || is_chosen_package(workspace, folder) ||
            choosing_passes_projects(workspace, framework, folder));
}

static bool may_have_named_project(const Setup *setup) {
    for (size_t i = 0; i < setup->sets.count; i++) {
        if (setup->sets.items[i]->name.len) return true;
    }
    return setup->members.count || setup->problems.count || setup->skips_config;
}

// A framework fails if it is asked for a project and its config names none.
bool choosing_has(const Workspace *workspace, const Setup *setup) {
    const Framework *framework = setup->start.framework;
    const Folder *folder = setup->owner->folder;
    if (!choosing_admits(workspace, setup)) return false;
    if (strlist_contains(workspace->choosing.projects, setup->project_name))
        return is_chosen_framework(workspace, framework);
    return choosing_keeps(workspace, framework, folder) &&
           (!choosing_passes_projects(workspace, framework, folder) ||
            may_have_named_project(setup));
}

void choosing_amend(Workspace *workspace, const Folder *folder, Start *start) {
    if (!choosing_passes_projects(workspace, start->framework, folder)) return;
    Arena *arena = &workspace->arena;
    const char *flag = start->framework->detection->project_flag;
    OptionList kept = {0};
    for (size_t i = 0; i < start->options.count; i++) {
        if (!str_is(start->options.items[i].name, flag))
            array_push(arena, &kept, start->options.items[i]);
    }
    start->options = kept;
    start->args = arguments_without(arena, start->args, flag);
    WordList words = {0};
    StrList names = workspace->choosing.projects;
    for (size_t i = 0; i < names.count; i++)
        array_push(arena, &words,
                   (Word){.text = str_format(arena, "%s=%.*s", flag, STR_ARG(names.items[i]))});
    start_add_arguments(workspace, start, words);
}

const Choosing *workspace_choosing(const Workspace *workspace) {
    return &workspace->choosing;
}
