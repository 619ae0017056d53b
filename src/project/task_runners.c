#include "project/task_runners.h"

#include "base/embedded.h"
#include "base/path.h"
#include "base/shell.h"
#include "project/hand_overs.h"
#include "project/member_scripts.h"
#include "project/package.h"
#include "project/roles.h"
#include "project/task_calls.h"

typedef struct {
    Workspace *workspace;
    const Folder *package;
    Folder *root;
    Str task;
    VariableList env; // that the root's script gives to the tool
    StepList steps;
} Tasks;

const char *const task_variables[] = {"TURBO_HASH", "NX_TASK_TARGET_PROJECT", NULL};

static const Json *json_in(const Tasks *tasks, const Folder *folder, const char *name) {
    if (!folder_has(tasks->workspace, folder, name)) return NULL;
    return workspace_json(tasks->workspace, folder_file(tasks->workspace, folder, name),
                          JSON_WITH_COMMENTS);
}

// Names go into a shell line as they are.
static bool is_plain(Str name) {
    return shell_word_has_only(name, "@/.:#-");
}

static Step *add_step(Tasks *tasks, Str shared_line, Str word) {
    Arena *arena = &tasks->workspace->arena;
    Str line = str_concat(arena, shared_line, word);
    array_push(arena, &tasks->steps,
               (Step){.line = line,
                      .shared_line = str_slice(line, 0, shared_line.len),
                      .cwd = tasks->root->path});
    array_append(arena, &array_last(&tasks->steps).env, tasks->env);
    return &array_last(&tasks->steps);
}

static const Json *turbo_needs(const Json *config, Str task) {
    const Json *all = json_get(config, "tasks");
    return json_get(json_get_str(all ? all : json_get(config, "pipeline"), task), "dependsOn");
}

static const Json *turbo_config(const Tasks *tasks) {
    const Json *config = json_in(tasks, tasks->root, "turbo.json");
    return config ? config : json_in(tasks, tasks->root, "turbo.jsonc");
}

static void add_turbo_needs(Tasks *tasks, const Json *needs, Str name) {
    Arena *scratch = &tasks->workspace->scratch;
    for (size_t i = 0; needs && needs->kind == JSON_ARRAY && i < needs->count; i++) {
        Str need = json_string(&needs->items[i]);
        bool is_upstream = str_starts_with(need, S("^"));
        need = str_skip(need, is_upstream);
        Str task = str_skip(need, str_find_last(need, '#') + 1);
        bool is_test = script_name_is_test(task) || str_eq(task, tasks->task);
        if (!is_plain(need) || task_only_checks(tasks->workspace, tasks->root, task) ||
            (is_test && !str_starts_with(need, S("//#"))))
            continue;
        Str filter = task.len < need.len ? S("")
                                         : str_format(scratch, " \"--filter=%.*s%s\"",
                                                      STR_ARG(name), is_upstream ? "^..." : "");
        add_step(tasks, str_concat(scratch, S("turbo run "), need), filter)->is_suite = is_test;
    }
}

static void add_turbo_steps(Tasks *tasks) {
    Str name = json_string(json_get(tasks->package->manifest, "name"));
    if (!is_plain(name)) return;
    const Json *config = turbo_config(tasks);
    Str own_task =
        str_format(&tasks->workspace->scratch, "%.*s#%.*s", STR_ARG(name), STR_ARG(tasks->task));
    const Json *inherited = turbo_needs(config, own_task);
    if (!inherited) inherited = turbo_needs(config, tasks->task);
    const Json *own = turbo_needs(json_in(tasks, tasks->package, "turbo.json"), tasks->task);
    bool extends = own && own->kind == JSON_ARRAY && own->count > 0 &&
                   str_is(json_string(&own->items[0]), "$TURBO_EXTENDS$");
    if (!own || extends) add_turbo_needs(tasks, inherited, name);
    add_turbo_needs(tasks, own, name);
}

// The targets that are named like checks, and that only check.
static Str nx_checks(const Tasks *tasks, const Json *needs) {
    Arena *arena = &tasks->workspace->arena;
    StrList names = {0};
    for (size_t i = 0; needs->kind == JSON_ARRAY && i < needs->count; i++) {
        const Json *need = &needs->items[i];
        Str name = json_string(need->kind == JSON_OBJECT ? json_get(need, "target") : need);
        name = str_skip(name, str_starts_with(name, S("^")));
        if (task_only_checks(tasks->workspace, tasks->root, name)) array_push(arena, &names, name);
    }
    return str_join(arena, names, S(" "));
}

static void add_nx_step(Tasks *tasks) {
    const Json *project = json_in(tasks, tasks->package, "project.json");
    const Json *section = json_get(tasks->package->manifest, "nx");
    const Json *target =
        json_get_str(json_get(project ? project : section, "targets"), tasks->task);
    const Json *defaults = json_get(json_in(tasks, tasks->root, "nx.json"), "targetDefaults");
    const Json *places[] = {target,
                            json_get_str(defaults, json_string(json_get(target, "executor"))),
                            json_get_str(defaults, tasks->task)};
    const Json *needs = NULL;
    for (size_t i = 0; !needs && i < COUNT_OF(places); i++)
        needs = json_get(places[i], "dependsOn");
    Str name = nx_project_name(tasks->workspace, tasks->package);
    if (!needs || needs->count == 0 || !is_plain(name)) return;
    Arena *arena = &tasks->workspace->arena;
    Step *step = add_step(
        tasks, str_concat(arena, S("node -e \"eval(process.env.NX_TASKS_BEFORE)\" "), tasks->task),
        str_concat(arena, S(" "), name));
    array_push(arena, &step->env,
               (Variable){.name = S("NX_TASKS_BEFORE"),
                          .value = embedded_text("reporters/nx/before.cjs")});
    Str checks = nx_checks(tasks, needs);
    if (checks.len)
        array_push(arena, &step->env, (Variable){.name = S("NX_CHECKS"), .value = checks});
    // A daemon would be ended with the run.
    array_push(arena, &step->env, (Variable){.name = S("NX_DAEMON"), .value = S("false")});
}

static Str task_of(const Folder *package, const Start *start) {
    if (start->is_main) return start->task.len ? start->task : package->main_scripts.items[0];
    return start_innermost_script(start);
}

static bool test_script_names(const Tasks *tasks) {
    if (hand_overs_run(tasks->workspace, tasks->package, tasks->task)) return true;
    Str rest = json_string(json_get(json_get(tasks->root->manifest, "scripts"), "test"));
    while (rest.len > 0) {
        Str word = str_cut(&rest, ' ');
        if (str_eq(str_skip(word, str_find_last(word, '=') + 1), tasks->task)) return true;
    }
    return false;
}

static bool is_inside_task(Workspace *workspace) {
    const Host *host = workspace->host;
    for (const char *const *name = task_variables; *name; name++) {
        if (host->variable(host, &workspace->scratch, str_from(*name)).len) return true;
    }
    return false;
}

TaskSteps task_runner_steps(Workspace *workspace, Folder *package, const Start *start) {
    Tasks tasks = {workspace, package, .task = task_of(package, start)};
    // The tool that has started jtr has run them.
    if ((!start->is_main && !str_starts_with(tasks.task, S("test"))) || !is_plain(tasks.task) ||
        is_inside_task(workspace))
        return (TaskSteps){0};
    for (tasks.root = package->outer; tasks.root; tasks.root = tasks.root->outer) {
        tasks.env =
            (start->caller ? start->caller->environment : tasks.root->shared_environment).added;
        if (folder_has(workspace, tasks.root, "nx.json")) add_nx_step(&tasks);
        if (!tasks.steps.count && package_declared(tasks.root, S("turbo")).ptr)
            add_turbo_steps(&tasks);
        if (tasks.steps.count)
            return (TaskSteps){tasks.steps, start->is_main || test_script_names(&tasks)};
    }
    return (TaskSteps){0};
}

void task_runner_add_needed_tests(Workspace *workspace, HandOver command, StrList *names) {
    Str tool = command_name(words_at(command.words, 0));
    if (!command_is_task_runner(command.words)) return;
    Tasks tasks = {workspace, .root = folder_get(workspace, command.cwd)};
    const Json *defaults = json_get(json_in(&tasks, tasks.root, "nx.json"), "targetDefaults");
    for (size_t i = 0; i < names->count; i++) {
        const Json *needs = str_is(tool, "nx")
                                ? json_get(json_get_str(defaults, names->items[i]), "dependsOn")
                                : turbo_needs(turbo_config(&tasks), names->items[i]);
        for (size_t j = 0; needs && needs->kind == JSON_ARRAY && j < needs->count; j++) {
            Str need = json_string(&needs->items[j]);
            if (script_name_is_test(need) && !strlist_contains(*names, need))
                array_push(&workspace->scratch, names, need);
        }
    }
}
