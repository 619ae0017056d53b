#include "project/attaching.h"

#include "base/path.h"
#include "framework/api.h"
#include "framework/held.h"
#include "os/platform.h"
#include "project/choice.h"
#include "project/choosing.h"
#include "project/task_runners.h"

struct Attachment {
    const Script *script;
    const ObservedCommand *command;
    StrList outer;
    Map held_files; // real paths
};

const Framework framework_script = {
    .name = "script",
    .label = "its script",
    .api = &(const TestApi){0},
    .detection = &(const Detection){0},
};

// An entry such as `cli.js` says nothing by its name, so its package gives the command.
static Str command_of_entry(Arena *out, Str path) {
    for (const Framework *const *framework = frameworks; *framework; framework++) {
        const Detection *detection = (*framework)->detection;
        if (!detection || !detection->entry) continue;
        const char *packages[] = {detection->packages[0], detection->other_package};
        for (size_t i = 0; i < COUNT_OF(packages) && packages[i]; i++) {
            Str ending = str_format(out, "/node_modules/%s/%s", packages[i], detection->entry);
            if (str_ends_with(path, ending))
                return str_format(out, "node_modules/.bin/%s", detection->commands[0]);
        }
    }
    return path;
}

// The files of a held program follow its command.
static size_t count_command_words(const ObservedCommand *command) {
    for (size_t i = 0; i < command->words.count; i++) {
        if (str_is(command->words.items[i], "--") && observed_is_held(command)) return i;
    }
    return command->words.count;
}

// Any word may hold a secret of the wrapper's, so all are tracked as such.
static bool recognize(Workspace *workspace, const ObservedCommand *command, Start *start) {
    Arena *arena = &workspace->arena;
    *start = start_new(workspace, NULL, str_copy(arena, command->cwd));
    WordList words = {0};
    size_t count = count_command_words(command);
    for (size_t i = 0; i < count; i++) {
        Str word = command->words.items[i];
        if (path_is_absolute(word) && (i == 0 || str_contains(word, S("node_modules"))))
            word = command_of_entry(arena, path_normalize(arena, word));
        array_push(arena, &words,
                   (Word){.text = secrets_keep(start->environment.secrets, S("argument"), word)});
    }
    if (start_take_prefix(workspace, start, &words)) {
        Str entry = command->words.items[count - words.count];
        start->observed_entry = workspace->host->real_path(workspace->host, arena,
                                                           path_resolve(arena, start->cwd, entry));
    }
    return start_recognize(workspace, start, words) && start->framework->runner &&
           !start_is_too_old(workspace, start) &&
           !(start->wrapper && start->wrapper->start == WRAPPER_IN_SHELL);
}

Recognition workspace_recognize(Workspace *workspace, Arena *out, const ObservedCommand *command) {
    if (!path_is_inside(command->cwd, workspace->root)) return (Recognition){0};
    mutex_lock(workspace->lock);
    Start start;
    Recognition found = {.is_known = recognize(workspace, command, &start)};
    if (found.is_known && start.is_lone_file)
        found.lone_file = workspace->host->real_path(
            workspace->host, out, path_resolve(out, command->cwd, array_last(&command->words)));
    workspace_unlock(workspace);
    return found;
}

void workspace_attach(Workspace *workspace, const Script *script, const ObservedCommand *command,
                      StrList outer) {
    workspace->attachment = arena_new(&workspace->arena, Attachment);
    *workspace->attachment = (Attachment){script, command, .outer = outer};
    for (size_t i = count_command_words(command) + 1; i < command->words.count; i++) {
        Str path =
            workspace->host->real_path(workspace->host, &workspace->arena, command->words.items[i]);
        map_add_key(&workspace->arena, &workspace->attachment->held_files, path);
    }
}

static bool has_variable(StrList environment, Str name) {
    for (size_t i = 0; i < environment.count; i++) {
        Str variable = environment.items[i];
        if (platform_variable_is(str_cut(&variable, '='), name)) return true;
    }
    return false;
}

bool observed_is_measured(const ObservedCommand *command) {
    return has_variable(command->environment, S("NODE_V8_COVERAGE")) ||
           has_variable(command->environment, S("NYC_CONFIG"));
}

bool environment_is_of_task(StrList environment) {
    for (const char *const *name = task_variables; *name; name++) {
        if (has_variable(environment, str_from(*name))) return true;
    }
    return false;
}

bool observed_is_held(const ObservedCommand *command) {
    return has_variable(command->environment, S(HELD_PROGRAM_SOCKET));
}

VariableList observed_changes(Arena *out, const ObservedCommand *command, StrList outer) {
    StrList inner = command->environment;
    VariableList added = {0};
    for (size_t i = 0; i < outer.count; i++) {
        Str rest = outer.items[i];
        Str name = str_cut(&rest, '=');
        if (!has_variable(inner, name) && !str_is(name, "JTR_OWNERS"))
            array_push(out, &added, (Variable){.name = name});
    }
    for (size_t i = 0; i < inner.count; i++) {
        if (strlist_contains(outer, inner.items[i])) continue;
        Str value = str_copy(out, inner.items[i]);
        Str name = str_cut(&value, '=');
        array_push(out, &added, (Variable){name, value, .is_secret = true});
    }
    return added;
}

static Start observed_start(Workspace *workspace) {
    const Attachment *attachment = workspace->attachment;
    Start start;
    (void)recognize(workspace, attachment->command, &start);
    VariableList changes =
        observed_changes(&workspace->arena, attachment->command, attachment->outer);
    array_append(&workspace->arena, &start.environment.added, changes);
    start.observed_runtime = str_copy(&workspace->arena, attachment->command->words.items[0]);
    // A tool for coverage around the framework gets its counts only when the process exits.
    start.is_held = observed_is_held(attachment->command);
    start.starts_cold = start.is_held || observed_is_measured(attachment->command);
    start.is_main = attachment->script->is_test;
    start.origin = attachment->script->origin;
    start.file = path_child(&workspace->arena, attachment->script->folder, S("package.json"));
    return start;
}

bool attaching_replace(Workspace *workspace, Start *start) {
    const Script *script = workspace->attachment ? workspace->attachment->script : NULL;
    if (!script || !start->script || !str_eq(start->script->origin, script->origin) ||
        !str_eq(start->script->step.line, script->step.line) ||
        start->script->place != script->place)
        return false;
    Start observed = observed_start(workspace);
    if (observed.framework != start->framework) return false;
    observed.is_main = start->is_main;
    observed.file = start->file;
    observed.coverage.wrapper = start->coverage.wrapper;
    observed.coverage.wrapper_args = start->coverage.wrapper_args;
    *start = observed;
    return true;
}

// A program may start a framework in another package, whose own scripts claim the same files.
static Str home_of(Workspace *workspace, const Attachment *attachment) {
    const Script *script = attachment->script;
    if (!script->is_test || observed_is_held(attachment->command)) return script->folder;
    const Folder *package =
        folder_nearest(workspace, folder_get(workspace, attachment->command->cwd), "package.json");
    return package && !path_is_inside(script->folder, package->path) ? package->path
                                                                     : script->folder;
}

void attaching_add(Workspace *workspace, const Folder *folder, StartList *starts) {
    if (!workspace->attachment || !str_eq(home_of(workspace, workspace->attachment), folder->path))
        return;
    for (size_t i = 0; i < starts->count; i++) {
        if (attaching_replace(workspace, &starts->items[i])) return;
    }
    StartList all = {0};
    array_push(&workspace->scratch, &all, observed_start(workspace));
    array_append(&workspace->scratch, &all, *starts);
    *starts = all;
}

Setup *attaching_held_setup(Workspace *workspace) {
    const Attachment *attachment = workspace->attachment;
    if (!attachment || attachment->held_files.count == 0) return NULL;
    const Folder *folder = workspace_prepare(workspace, attachment->script->folder);
    for (size_t i = 0; i < folder->setups.count; i++) {
        Setup *setup = folder->setups.items[i];
        if (setup->start.is_held && setup->owner == setup) return setup;
    }
    return NULL;
}

bool attaching_holds_file(const Workspace *workspace, Str path) {
    return workspace->attachment && map_get(&workspace->attachment->held_files, path) != NULL;
}

const Project *workspace_whole_script(Workspace *workspace, Str package) {
    Folder *folder = (Folder *)workspace_prepare(workspace, package);
    if (!folder->test_script || !folder->test_script->is_listed) return NULL;
    mutex_lock(workspace->lock);
    Str path = folder_file(workspace, folder, "package.json");
    Overrides overrides = overrides_for(&workspace->scratch, folder, path);
    bool is_off = overrides_exclusion(overrides, path) || overrides_find(overrides, "command") ||
                  strlist_contains(overrides_strings(&workspace->scratch, overrides, "disable"),
                                   str_from(framework_script.name));
    if (!is_off && !folder->script_test) {
        Setup setup = {.folder = folder, .start = start_new(workspace, NULL, folder->path)};
        setup.start.skips_steps = overrides_skip_steps(overrides);
        folder->script_test = arena_new(&workspace->arena, Project);
        *folder->script_test = (Project){&framework_script, .launch = {.cwd = folder->path}};
        launch_add_scripts(workspace, &setup, &folder->script_test->launch);
    }
    workspace_unlock(workspace);
    return is_off ? NULL : folder->script_test;
}

const Project *workspace_script_test(Workspace *workspace, Str path) {
    if (!str_is(path_name(path), "package.json")) return NULL;
    const Folder *folder = workspace_prepare(workspace, path_parent(path));
    return choosing_keeps(workspace, &framework_script, folder)
               ? workspace_whole_script(workspace, folder->path)
               : NULL;
}
