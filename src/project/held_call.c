#include "project/held_call.h"

#include "base/path.h"
#include "os/platform.h"
#include "project/choice.h"
#include "project/fixtures.h"
#include "project/hand_overs.h"
#include "project/manager.h"
#include "project/package_filters.h"
#include "project/script_names.h"
#include "project/script_reader.h"

struct HeldCall {
    const Script *script;
    const ObservedCommand *command;
    StrList outer;
    HandOver hand_over; // once the script's folder has been read
};

const char *const native_callers[] = {"pnpm", "turbo", "vp", "moon", "jtr", NULL};

// The entry of a tool is often not named like its command.
static Str tool_of_entry(Str entry) {
    Str name = command_name(entry);
    if (str_is(name, "npm-cli") || str_starts_with(name, S("yarn-"))) return str_cut(&name, '-');
    return str_contains(entry, S("/lerna/")) ? S("lerna") : name;
}

static WordList words_of(Arena *out, const ObservedCommand *command) {
    StrList texts = command->words;
    size_t first = texts.count > 1 && str_is(command_name(texts.items[0]), "node");
    while (first + 1 < texts.count && str_starts_with(texts.items[first], S("-"))) first++;
    WordList words = {0};
    for (size_t i = first; i < texts.count; i++) {
        Str text = i == first ? tool_of_entry(path_normalize(out, texts.items[i])) : texts.items[i];
        array_push(out, &words, (Word){.text = str_copy(out, text)});
    }
    return words;
}

static bool is_to_jtr(const HandOver *call) {
    return str_is(words_at(call->words, 0), "jtr");
}

static bool is_to_nx(const HandOver *call) {
    return str_is(words_at(call->words, 0), "nx");
}

// The call has no words if the command is anything else, such as a script of the same package.
static HandOver read_call(Workspace *workspace, const Script *script,
                          const ObservedCommand *command) {
    Arena *arena = &workspace->arena;
    WordList words = words_of(arena, command);
    if (!command_can_reach_packages(words) &&
        !(script->calls_jtr && str_is(words_at(words, 0), "jtr") && jtr_command_runs_all(words)))
        return (HandOver){0};
    Start context = start_new(workspace, NULL, str_copy(arena, command->cwd));
    context.is_main = true;
    context.file = path_child(arena, script->folder, S("package.json"));
    StartList starts = {0};
    Reader reader = {workspace, .starts = &starts};
    reader_run_command(&reader, context, words);
    if (reader.commands != 1 || reader.hand_overs.count != 1 || reader.has_unclear_call)
        return (HandOver){0};
    HandOver call = reader.hand_overs.items[0];
    call.home = folder_get(workspace, script->folder);
    call.steps = reader.steps;
    call.is_called = true;
    call.is_exact = !is_to_jtr(&call);
    return call;
}

static bool has_script(Workspace *workspace, const Folder *package, Str task) {
    return package_script(package, task).len ||
           scripts_matching(&workspace->scratch, package, (NamePattern){task, NAMES_BY_REGEX})
               .count;
}

// Nx's projects need not be packages, and its plugins add "test" to them.
static bool is_nx_target(const Workspace *workspace, Str task) {
    for (size_t i = 0; i < workspace->launched.count; i++) {
        const Start *start = &workspace->launched.items[i]->start;
        if (str_eq(start->task, task) && str_is(path_name(start->file), "project.json"))
            return true;
    }
    return str_is(task, "test");
}

// A folder that the search for tests has passed by, such as a fixture, would seem to have none.
static bool knows_task(Workspace *workspace, const HandOver *call, Str task) {
    bool is_manager = command_is_package_manager(words_at(call->words, 0));
    bool needs_script = str_is(words_at(call->words, 0), "npm");
    for (size_t i = 0; i < call->words.count; i++)
        needs_script &= !str_is(call->words.items[i].text, "--if-present");
    bool is_found = is_to_nx(call) && is_nx_target(workspace, task);
    StrList places = filter_candidates(workspace, *call);
    for (size_t i = 0; i < places.count; i++) {
        const Folder *package = folder_get(workspace, places.items[i]);
        FilterVerdict verdict = filter_verdict(workspace, *call, package);
        if (verdict == FILTER_MISSES) continue;
        bool is_present = has_script(workspace, package, task);
        if (!is_present && needs_script) return false;
        if (!is_present) continue;
        if ((verdict == FILTER_MAY_SELECT && is_manager) || package == call->home ||
            !path_is_inside(package->path, call->home->path) ||
            (!package->is_prepared && !package_is_in_workspace(workspace, package)))
            return false;
        is_found = true;
    }
    return is_found;
}

bool workspace_can_hold_call(Workspace *workspace, const Script *script,
                             const ObservedCommand *command) {
    if (!script->is_test || script->is_standalone ||
        !path_is_inside(command->cwd, script->folder) ||
        strlist_contains(command->environment, S("npm_config_ignore_scripts=true")))
        return false;
    mutex_lock(workspace->lock);
    HandOver call = read_call(workspace, script, command);
    bool is_known = call.tasks.count > 0 || is_to_jtr(&call);
    for (size_t i = 0; is_known && i < call.tasks.count; i++)
        is_known = knows_task(workspace, &call, call.tasks.items[i]);
    workspace_unlock(workspace);
    return is_known;
}

void workspace_attach_call(Workspace *workspace, const Script *script,
                           const ObservedCommand *command, StrList outer) {
    workspace->held_call = arena_new(&workspace->arena, HeldCall);
    *workspace->held_call = (HeldCall){script, command, .outer = outer};
}

// The package manager and the shell set the others anew for each script.
static void add_variables(Workspace *workspace, HeldCall *held) {
    Environment *environment = &held->hand_over.environment;
    VariableList changes = observed_changes(&workspace->arena, held->command, held->outer);
    for (size_t i = 0; i < changes.count; i++) {
        Variable variable = changes.items[i];
        if (name_list_find("npm_lifecycle_* npm_package_* npm_command INIT_CWD PWD OLDPWD SHLVL _",
                           variable.name, &(Str){0}))
            continue;
        if (variable.value.len)
            variable.value = secrets_keep(environment->secrets, variable.name, variable.value);
        array_push(&workspace->arena, &environment->added, variable);
    }
}

// Any argument may hold a secret of the script's, and the lines of scripts are shown.
static void hide_arguments(Workspace *workspace, HandOver *call) {
    Arena *arena = &workspace->arena;
    Environment *environment = &call->environment;
    for (size_t i = call->words.count - hand_over_arguments(call).count; i < call->words.count;
         i++) {
        Word *word = &call->words.items[i];
        word->variable = str_format(arena, "JTR_ARGUMENT_%zu", i);
        word->text = secrets_keep(environment->secrets, word->variable, word->text);
        array_push(arena, &environment->added,
                   (Variable){word->variable, word->text, .is_secret = true});
    }
}

void held_call_replace(Workspace *workspace, Folder *folder) {
    HeldCall *held = workspace->held_call;
    if (!held || !path_is_inside(held->script->folder, folder->path)) return;
    folder->shared_steps = folder->left_out_commands = (StepList){0};
    folder->shared_environment = (Environment){0};
    if (!str_eq(held->script->folder, folder->path)) return;
    held->hand_over = read_call(workspace, held->script, held->command);
    add_variables(workspace, held);
    hide_arguments(workspace, &held->hand_over);
    folder->shared_steps = held->hand_over.steps;
    for (size_t i = 0; i < folder->shared_steps.count; i++) {
        folder->shared_steps.items[i].env = held->hand_over.environment.added;
        folder->shared_steps.items[i].only_for_folder = folder->path;
    }
    folder->hand_overs = (HandOverList){&held->hand_over, 1, 1};
    folder->shared_environment = held->hand_over.environment;
    if (folder->test_script) folder->test_script->hands_over = true;
    if (is_to_jtr(&held->hand_over)) folder->test_script = NULL;
}

// A plugin of Nx makes the target "test" from a framework's config.
static bool is_inferred_target(Workspace *workspace, const HandOver *call, const Setup *setup) {
    const Folder *project = folder_project(workspace, setup->folder);
    return is_to_nx(call) && strlist_contains(call->tasks, S("test")) && project &&
           setup->sign == SIGN_CONFIG && !package_script(project, S("test")).len &&
           filter_verdict(workspace, *call, project) != FILTER_MISSES;
}

void held_call_mark(Workspace *workspace, const Setup *setup, const HandOver *caller,
                    Launch *launch) {
    const HandOver *call = workspace->held_call ? &workspace->held_call->hand_over : NULL;
    if (!call || !call->home || !path_is_inside(setup->folder->path, call->home->path)) return;
    // The script that made the call must not be started again.
    if (launch->script && launch->script->is_test &&
        str_eq(launch->script->folder, call->home->path))
        return;
    launch->is_called = (caller && caller->is_called) || is_to_jtr(call) ||
                        is_inferred_target(workspace, call, setup);
    if (caller == call) launch->passed_over_by = S("");
}

Str held_call_search_path(Workspace *workspace) {
    const HeldCall *held = workspace->held_call;
    for (size_t i = 0; held && i < held->command->environment.count; i++) {
        Str value = held->command->environment.items[i];
        if (platform_variable_is(str_cut(&value, '='), S("PATH"))) return value;
    }
    return workspace->host->variable(workspace->host, &workspace->scratch, S("PATH"));
}
