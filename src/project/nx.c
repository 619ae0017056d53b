// The targets of an Nx project, which take the place of scripts.
#include "base/path.h"
#include "base/shell.h"
#include "project/hand_overs.h"
#include "project/manager.h"
#include "project/member_scripts.h"
#include "project/start.h"

typedef struct {
    Workspace *workspace;
    const Folder *project;
    const Folder *root;
    const Json *target;
    const Json *defaults; // from nx.json
} Target;

static Str fill_tokens(const Target *target, Str text) {
    Arena *arena = &target->workspace->arena;
    StrBuf filled = {.arena = arena};
    while (text.len) {
        size_t length = 1;
        if (str_starts_with(text, S("{projectRoot}"))) {
            strbuf_add(&filled, path_relative(arena, target->root->path, target->project->path));
            length = strlen("{projectRoot}");
        } else if (str_starts_with(text, S("{workspaceRoot}"))) {
            strbuf_add(&filled, S("."));
            length = strlen("{workspaceRoot}");
        } else {
            strbuf_add_byte(&filled, text.ptr[0]);
        }
        text = str_skip(text, length);
    }
    return strbuf_str(&filled);
}

static Str option_of(const Target *target, const char *name) {
    const Json *value = json_get(json_get(target->target, "options"), name);
    if (!value) value = json_get(json_get(target->defaults, "options"), name);
    return fill_tokens(target, json_string(value));
}

// Nx gives each task the env files of its project and then of the workspace; the first one wins.
static void load_env_files(const Target *target, Start *start) {
    Arena *scratch = &target->workspace->scratch;
    Str name = target->target->key;
    Str files[] = {
        str_format(scratch, ".env.%.*s.local", STR_ARG(name)),
        str_format(scratch, ".env.%.*s", STR_ARG(name)),
        str_format(scratch, ".%.*s.env", STR_ARG(name)),
        S(".env.local"),
        S(".local.env"),
        S(".env"),
    };
    const Folder *folders[] = {target->project, target->root};
    for (size_t i = 0; i < (target->project == target->root ? 1 : 2); i++) {
        for (size_t j = 0; j < COUNT_OF(files); j++)
            start_load_env(target->workspace, start,
                           path_child(scratch, folders[i]->path, files[j]), ENV_FILE_EXPANDS);
    }
}

Str nx_project_name(Workspace *workspace, const Folder *folder) {
    const Json *project =
        folder_has(workspace, folder, "project.json")
            ? workspace_json(workspace, folder_file(workspace, folder, "project.json"),
                             JSON_WITH_COMMENTS)
            : NULL;
    const Json *named[] = {project, json_get(folder->manifest, "nx"), folder->manifest};
    for (size_t i = 0; i < COUNT_OF(named); i++) {
        Str name = json_string(json_get(named[i], "name"));
        if (name.len) return name;
    }
    return path_name(folder->path);
}

// The options under the target's default configuration.
static const Json *all_options(const Target *target) {
    Arena *arena = &target->workspace->arena;
    const Json *both = json_merge(arena, target->defaults, target->target);
    Str configuration = json_string(json_get(both, "defaultConfiguration"));
    const Json *layers[] = {
        json_get(target->defaults, "options"), json_get(target->target, "options"),
        json_get_str(json_get(target->defaults, "configurations"), configuration),
        json_get_str(json_get(target->target, "configurations"), configuration)};
    const Json *options = NULL;
    for (size_t i = 0; i < COUNT_OF(layers); i++) options = json_merge(arena, options, layers[i]);
    return json_parse(arena, fill_tokens(target, json_to_text(arena, options)), JSON_STRICT).root;
}

static void start_through_nx(const Target *target, const Wrapper *wrapper, Start *start) {
    Workspace *workspace = target->workspace;
    start->wrapper = wrapper;
    start->config = start->file;
    start->target_options = all_options(target);
    array_push(&workspace->arena, &start->arguments,
               str_format(&workspace->arena, "%.*s:%.*s",
                          STR_ARG(nx_project_name(workspace, target->project)),
                          STR_ARG(target->target->key)));
}

static bool use_executor(const Target *target, Str name, Start *start) {
    for (const Framework *const *framework = frameworks; *framework; framework++) {
        const NxExecutor *executor =
            (*framework)->detection ? (*framework)->detection->executors : NULL;
        while (executor && executor->name && !str_is(name, executor->name)) executor++;
        if (!executor || !executor->name) continue;
        start->framework = *framework;
        if (executor->wrapper) {
            start_through_nx(target, executor->wrapper, start);
            return true;
        }
        Str config = option_of(target, executor->config_option);
        if (config.len)
            start->config = path_resolve(&target->workspace->arena, target->root->path, config);
        if (executor->runs_in_project || !config.len) start->cwd = target->project->path;
        return true;
    }
    return false;
}

// Nx itself runs a target of tests that has no known framework, as a step of a whole run.
static void keep_other_target(const Target *target, const Start *start) {
    Workspace *workspace = target->workspace;
    Str name = nx_project_name(workspace, target->project);
    if (!start->caller || (workspace->held_call && !start->caller->is_called) ||
        json_get_str(json_get(target->project->manifest, "scripts"), start->task) ||
        !shell_word_has_only(name, "@/.-") || !shell_word_has_only(start->task, ":.-") ||
        task_only_checks(workspace, (Folder *)target->root, start->task))
        return;
    Step step = {
        str_format(&workspace->arena, "nx run %.*s:%.*s", STR_ARG(name), STR_ARG(start->task)),
        .cwd = target->root->path, .env = start->caller->environment.added,
        .only_for_folder = target->project->path};
    step.env.capacity = step.env.count;
    array_push(&workspace->arena, &step.env, (Variable){S("NX_DAEMON"), .value = S("false")});
    array_push(&workspace->arena, &workspace->other_targets,
               manager_complete_step(workspace, step));
}

StepList workspace_other_targets(Workspace *workspace, Arena *out) {
    StepList steps = {0};
    mutex_lock(workspace->lock);
    array_append(out, &steps, workspace->other_targets);
    mutex_unlock(workspace->lock);
    return steps;
}

static void read_target(Target *target, Str file, StartList *starts) {
    Workspace *workspace = target->workspace;
    Str name = target->target->key;
    const Json *all_defaults =
        json_get(workspace_json(workspace, folder_file(workspace, target->root, "nx.json"),
                                JSON_WITH_COMMENTS),
                 "targetDefaults");
    Str executor = json_string(json_get(target->target, "executor"));
    target->defaults = json_get_str(all_defaults, executor);
    if (!target->defaults) target->defaults = json_get_str(all_defaults, name);
    if (!executor.len) executor = json_string(json_get(target->defaults, "executor"));

    Start start = start_new(workspace, NULL, target->root->path);
    start.is_main = strlist_contains(target->project->main_scripts, name);
    start.task = name;
    CallerList callers = hand_overs_calling(workspace, target->project, name);
    if (callers.count &&
        !command_is_package_manager(command_name(words_at(callers.items[0]->words, 0)))) {
        start.caller = callers.items[0];
        start.environment = start.caller->environment;
    }
    start.file = file;
    start.origin = str_format(&workspace->arena, "the target \"%.*s\" in %.*s", STR_ARG(name),
                              STR_ARG(workspace_display(workspace, file)));
    if (use_executor(target, executor, &start)) {
        load_env_files(target, &start);
        array_push(&workspace->scratch, starts, start);
        return;
    }
    Str command = fill_tokens(target, json_string(json_get(target->target, "command")));
    if (!command.len) command = option_of(target, "command");
    if (!command.len && (!executor.len || str_is(executor, "nx:noop"))) return;
    size_t count = starts->count;
    load_env_files(target, &start);
    start.cwd = path_resolve(&workspace->arena, start.cwd, option_of(target, "cwd"));
    script_interpret(workspace, start, command, starts);
    if (starts->count == count) keep_other_target(target, &start);
}

void nx_read_targets(Workspace *workspace, Folder *folder, StartList *starts) {
    if (!folder_has(workspace, folder, "project.json")) return;
    const Folder *root = folder_nearest(workspace, folder, "nx.json");
    if (!root) return;
    Str file = path_child(&workspace->arena, folder->path, S("project.json"));
    const Json *project = workspace_json(workspace, file, JSON_WITH_COMMENTS);
    folder->project_name = json_string(json_get(project, "name"));
    const Json *targets = json_get(project, "targets");
    if (!targets || targets->kind != JSON_OBJECT) return;
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < targets->count; i++) {
            Target target = {workspace, folder, root, &targets->items[i], NULL};
            if (strlist_contains(folder->main_scripts, targets->items[i].key) == (pass == 0))
                read_target(&target, file, starts);
        }
    }
}
