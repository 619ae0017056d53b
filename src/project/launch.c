// Works out the command that starts a setup's framework, as its package manager would.
#include "base/path.h"
#include "base/percent.h"
#include "base/shell.h"
#include "framework/runner.h"
#include "os/program.h"
#include "os/text.h"
#include "project/choice.h"
#include "project/fixtures.h"
#include "project/hand_overs.h"
#include "project/held_call.h"
#include "project/manager.h"
#include "project/package.h"
#include "project/package_filters.h"
#include "project/setup.h"
#include "project/task_runners.h"

static const Package *find_wrapper(Workspace *workspace, const Start *start) {
    if (!start->wrapper || !start->wrapper->package) return NULL;
    return package_find(workspace, folder_get(workspace, start->cwd),
                        str_from(start->wrapper->package));
}

static const Package *find_dependency(Workspace *workspace, const Package *user, Str name) {
    if (!user) return NULL;
    if (user->pnp.len)
        return pnp_find(workspace, folder_get(workspace, user->pnp), user->folder, name);
    return package_find(workspace, folder_get(workspace, user->folder), name);
}

// The wrapper whose copy of the framework is started: the script's, or any that is installed where
// the project has no copy of its own.
static const Wrapper *find_carrier(Workspace *workspace, const Start *start) {
    const Detection *detection = start->framework->detection;
    Folder *folder = folder_get(workspace, start->cwd);
    if (start->wrapper) return start->wrapper->carrier ? start->wrapper : NULL;
    for (const Wrapper *wrapper = detection->wrappers; wrapper && wrapper->command; wrapper++) {
        if (wrapper->carrier &&
            !package_find(workspace, folder, str_from(detection->packages[0])) &&
            package_find(workspace, folder, str_from(wrapper->carrier)))
            return wrapper;
    }
    return NULL;
}

static const Package *carrier_package(Workspace *workspace, const Start *start,
                                      const Wrapper *carrier) {
    return package_find(workspace, folder_get(workspace, start->cwd), str_from(carrier->carrier));
}

static const Package *find_framework(Workspace *workspace, const Start *start) {
    const Detection *detection = start->framework->detection;
    if (detection->is_built_in || !detection->packages) return NULL;
    Str name = str_from(detection->packages[0]);
    const Wrapper *carrier = find_carrier(workspace, start);
    if (carrier)
        return find_dependency(workspace, carrier_package(workspace, start, carrier), name);
    const Package *package = find_dependency(workspace, find_wrapper(workspace, start), name);
    // A wrapper may bring a copy of its own.
    if (!package && start->observed_entry.len)
        package = package_find(workspace, folder_get(workspace, path_parent(start->observed_entry)),
                               name);
    Folder *folder = folder_get(workspace, start->cwd);
    if (!package) package = package_find(workspace, folder, name);
    if (package || !detection->other_package) return package;
    return package_find(workspace, folder, str_from(detection->other_package));
}

static Folder *find_declaring(Workspace *workspace, const Start *start, Str name) {
    Folder *folder = folder_get(workspace, start->cwd);
    while (folder && !package_declared(folder, name).ptr) folder = folder->outer;
    return folder;
}

Version launch_version(Workspace *workspace, const Start *start, Str *origin) {
    if (start->framework->base)
        return launch_version(workspace, &(Start){start->framework->base, .cwd = start->cwd},
                              origin);
    const Detection *detection = start->framework->detection;
    if (detection->is_built_in)
        return runtime_find(workspace, folder_get(workspace, start->cwd), detection->runtime)
            ->version;
    const Package *package = find_framework(workspace, start);
    if (package) {
        if (origin)
            *origin = str_format(&workspace->scratch, "installed in %.*s",
                                 STR_ARG(workspace_display(workspace, package->folder)));
        return package->version;
    }
    Str name = str_from(detection->packages ? detection->packages[0] : NULL);
    const Folder *folder = find_declaring(workspace, start, name);
    Str range = folder ? package_declared(folder, name) : (Str){0};
    if (!range.ptr) return (Version){0};
    if (origin)
        *origin = str_format(&workspace->scratch, "not installed; package.json asks for %.*s",
                             STR_ARG(range));
    bool is_open = str_starts_with(range, S(">")) || str_contains(range, S(":"));
    return is_open ? (Version){0} : version_parse(range);
}

bool start_is_too_old(Workspace *workspace, const Start *start) {
    int oldest = start->framework ? start->framework->detection->oldest_major : 0;
    const Package *package = oldest ? find_framework(workspace, start) : NULL;
    return package && version_is_below(package->version, oldest, 0);
}

static Error not_installed(Workspace *workspace, const Start *start, const char *label,
                           const char *package) {
    Folder *declaring = find_declaring(workspace, start, str_from(package));
    Folder *folder = declaring ? declaring : folder_get(workspace, start->cwd);
    Str manager = manager_name(workspace, folder);
    Str action = declaring ? S("install")
                           : str_format(&workspace->scratch, "%s %s",
                                        str_is(manager, "npm") ? "install -D" : "add -D", package);
    return (Error){.code = ERROR_SETUP,
                   .message =
                       str_format(&workspace->arena, "%s is not installed. Run `%.*s %.*s` in %.*s",
                                  label, STR_ARG(manager), STR_ARG(action), STR_ARG(folder->path))};
}

static Str entry_of(Workspace *workspace, const Package *package, const char *command,
                    const char *usual) {
    const Json *bin = json_get(package->manifest, "bin");
    Str entry = json_string(bin && bin->kind == JSON_OBJECT ? json_get(bin, command) : bin);
    return path_resolve(&workspace->arena, package->folder, entry.len ? entry : str_from(usual));
}

static void find_measuring_tool(Workspace *workspace, Folder *folder, const Measuring *measuring,
                                CoverageLaunch *coverage) {
    for (const char *const *tool = measuring->tools; tool && *tool; tool++) {
        if (coverage->wrapper.len ? !str_is(coverage->wrapper, *tool) : !measuring->needs_tool)
            continue;
        const Package *package = package_find(workspace, folder, str_from(*tool));
        if (package || !coverage->tool.len) coverage->tool = str_from(*tool);
        if (!package) continue;
        coverage->tool_entry = entry_of(workspace, package, *tool, "index.js");
        return;
    }
}

static void prepend_variable(Workspace *workspace, Environment *environment, Str name, Str value,
                             const char *separator, Str origin) {
    Variable variable = environment_get(&workspace->arena, environment, name);
    variable.value = secrets_join(environment->secrets, value,
                                  str_from(variable.value.len ? separator : ""), variable.value);
    variable.origin = variable.origin.len ? str_format(&workspace->arena, "%.*s, and %.*s",
                                                       STR_ARG(origin), STR_ARG(variable.origin))
                                          : origin;
    environment_set(&workspace->arena, environment, variable);
}

// pnpm's commands are scripts that set NODE_PATH, which tools need to find their plugins.
static void apply_shim(Workspace *workspace, Environment *environment, const Package *package,
                       const char *command) {
    if (!str_contains(package->folder, S("/.pnpm/"))) return;
    Arena *scratch = &workspace->scratch;
    Str path = program_in(scratch, workspace->host,
                          path_child(scratch, package->modules, S(".bin")), str_from(command));
    Str shim = host_read_text(workspace->host, scratch, path).text;
    bool is_for_sh = str_starts_with(shim, S("#!"));
    Str marker = is_for_sh ? S("export NODE_PATH=\"") : S("@SET \"NODE_PATH=");
    size_t at = str_find(shim, marker, 0);
    if (at == STR_NOT_FOUND) return;
    Str rest = str_skip(shim, at + marker.len);
    prepend_variable(workspace, environment, S("NODE_PATH"), str_cut(&rest, '"'),
                     is_for_sh ? ":" : ";", S("pnpm's shim"));
}

static void apply_pnp(Workspace *workspace, Environment *environment, const Folder *root) {
    StrBuf options = {.arena = &workspace->scratch};
    strbuf_add(&options, runner_require_option(&workspace->scratch,
                                               folder_file(workspace, root, ".pnp.cjs")));
    Str loader = folder_file(workspace, root, ".pnp.loader.mjs");
    if (workspace->host->kind_of(workspace->host, loader) == FILE_REGULAR) {
        strbuf_add(&options, S(" --experimental-loader "));
        percent_add_file_url(&options, loader, "/-._~!$&'()*+,:;<=>@[]^`{|}");
    }
    prepend_variable(workspace, environment, S("NODE_OPTIONS"), strbuf_str(&options), " ",
                     S("Yarn Plug'n'Play"));
}

static void add_entry(Workspace *workspace, const Start *start, Launch *launch,
                      Environment *environment) {
    const Detection *detection = start->framework->detection;
    const Wrapper *wrapper = start->wrapper && start->wrapper->package ? start->wrapper : NULL;
    const Package *framework = find_framework(workspace, start);
    if (framework) launch->package_folder = framework->folder;
    if (start->custom_command.count ||
        (!wrapper && (detection->is_built_in || !detection->packages)))
        return;
    const Package *package = wrapper ? find_wrapper(workspace, start) : framework;
    const char *command = wrapper ? wrapper->command : detection->commands[0];
    if (!package && start->is_held) return; // the program has loaded what it needs
    const Wrapper *carrier = find_carrier(workspace, start);
    if (!package) {
        const char *missing = wrapper ? wrapper->package : carrier ? carrier->carrier : NULL;
        launch->problem = missing ? not_installed(workspace, start, missing, missing)
                                  : not_installed(workspace, start, start->framework->label,
                                                  detection->packages[0]);
        return;
    }
    launch->entry =
        entry_of(workspace, package, command, wrapper ? wrapper->entry : detection->entry);
    if (wrapper && wrapper->subcommand)
        array_push(&workspace->arena, &launch->entry_args, str_from(wrapper->subcommand));
    if (carrier)
        apply_shim(workspace, environment, carrier_package(workspace, start, carrier),
                   carrier->command);
    else
        apply_shim(workspace, environment, package, command);
}

static void add_runtime(Workspace *workspace, const Start *start, Launch *launch) {
    Folder *folder = folder_get(workspace, start->cwd);
    const Executable *runtime =
        runtime_find(workspace, folder, start->framework->detection->runtime);
    if (runtime->needs_path)
        array_push(&workspace->arena, &launch->path_folders, path_parent(runtime->path));
    if (!start->custom_command.count) {
        bool is_observed = start->observed_runtime.len && !start->wrapper;
        launch->runtime = is_observed ? start->observed_runtime : runtime->path;
        launch->runtime_args = start->runtime_args;
        if (runtime->problem.code && !is_observed) launch->problem = runtime->problem;
        return;
    }
    Str command = start->custom_command.items[0];
    launch->runtime = str_contains(command, S("/")) || str_contains(command, S("\\"))
                          ? path_resolve(&workspace->arena, start->cwd, command)
                          : executable_find(workspace, folder, command);
    if (!launch->runtime.len) launch->runtime = command;
    for (size_t i = 1; i < start->custom_command.count; i++)
        array_push(&workspace->arena, &launch->runtime_args, start->custom_command.items[i]);
}

static void add_coverage(Workspace *workspace, const Start *start, Launch *launch) {
    const Framework *framework = start->framework;
    const char *const *packages = framework->detection->packages;
    Folder *folder = folder_get(workspace, start->cwd);
    Folder *declaring = packages ? find_declaring(workspace, start, str_from(packages[0])) : NULL;
    Folder *owner = declaring ? declaring : folder;
    Str manager = manager_name(workspace, owner);
    // pnpm refuses to add to the root of a workspace unless it is told to.
    bool is_root = str_is(manager, "pnpm") && folder_has(workspace, owner, "pnpm-workspace.yaml");
    launch->add_command =
        str_format(&workspace->arena, "%.*s %s -D%s", STR_ARG(manager),
                   str_is(manager, "npm") ? "install" : "add", is_root ? " -w" : "");
    launch->add_folder = owner->path;
    launch->coverage = start->coverage;
    if (framework->runner)
        find_measuring_tool(workspace, folder, &framework->runner->measuring, &launch->coverage);
}

// The tool comes between jtr and the framework, so no process can be kept.
static void add_preloader(Workspace *workspace, const Start *start, Launch *launch) {
    Str tool = start->coverage.wrapper;
    const Package *package = package_find(workspace, folder_get(workspace, start->cwd), tool);
    if (!package || start->custom_command.count) return;
    launch->coverage.preloader =
        entry_of(workspace, package, str_to_c(&workspace->scratch, tool), "bin/nyc.js");
    launch->starts_cold = true;
}

static void mask_all(const Secrets *secrets, StrList *list) {
    StrList masked = {0};
    for (size_t i = 0; i < list->count; i++)
        array_push(secrets->arena, &masked, secrets_mask(secrets, list->items[i]));
    *list = masked;
}

// Paths and targets that were made from a word with a secret give way to that word.
static const Launch *shown_launch(const Start *start, Launch launch) {
    const Secrets *secrets = start->environment.secrets;
    Arena *arena = secrets->arena;
    Launch *shown = arena_new(arena, Launch);
    *shown = launch;
    StrList *lists[] = {&shown->runtime_args, &shown->args,          &shown->arguments,
                        &shown->targets,      &shown->coverage.args, &shown->coverage.wrapper_args};
    for (size_t i = 0; i < COUNT_OF(lists); i++) mask_all(secrets, lists[i]);
    for (size_t i = 0; i < shown->targets.count; i++) {
        for (size_t j = 0; j < start->arguments.count; j++) {
            if (str_eq(shown->targets.items[i], start->arguments.items[j]))
                shown->targets.items[i] = secrets_mask(secrets, start->arguments.items[j]);
        }
    }
    if (secrets_are_in(secrets, start->config)) {
        shown->config = secrets_mask(secrets, start->config);
        if (!path_is_absolute(start->config) && !str_starts_with(start->config, S("{")))
            shown->config = path_resolve(arena, start->cwd, shown->config);
    }
    shown->env = (VariableList){0};
    for (size_t i = 0; i < launch.env.count; i++) {
        Variable variable = launch.env.items[i];
        variable.hidden = variable.value;
        if (variable.is_secret) variable.value = reference_to(arena, variable.name);
        array_push(arena, &shown->env, variable);
    }
    return shown;
}

static void add_steps(Workspace *workspace, StepList steps, Launch *launch) {
    for (size_t i = 0; i < steps.count; i++) {
        if (!steps_contain(workspace->finished_steps, &steps.items[i]))
            array_push(&workspace->arena, &launch->steps,
                       manager_complete_step(workspace, steps.items[i]));
    }
}

static void add_shared_steps(Workspace *workspace, const Folder *folder, Launch *launch) {
    if (!folder) return;
    add_shared_steps(workspace, folder->outer, launch);
    add_steps(workspace, folder->shared_steps, launch);
}

static void add_task_steps(Workspace *workspace, const Setup *setup, Launch *launch) {
    TaskSteps tasks = task_runner_steps(workspace, setup->folder, &setup->start);
    add_steps(workspace, tasks.steps, launch);
    if (tasks.steps.count && !tasks.are_usual) launch->guarded_script = setup->start.origin;
}

static Script *completed(Workspace *workspace, Script *script) {
    if (!script->step.shell.count) script->step = manager_complete_step(workspace, script->step);
    return script;
}

// The "test" script of the package may well be what starts a framework that no script names.
static void defer_to_test_script(Workspace *workspace, const Setup *setup, Launch *launch) {
    const Start *start = &setup->start;
    const Folder *package = folder_nearest(workspace, setup->folder, "package.json");
    Script *script = package ? package->test_script : NULL;
    bool is_own = !start->framework || start->script == script;
    // The files of a script such as `find … | xargs runner` are only a guess.
    bool is_guess = start->script && start->problems.count && !start->arguments.count;
    bool has_own_files = setup->sign == SIGN_SCRIPT && !start->is_variant && !is_guess;
    if (!script || launch->is_observed || (!is_own && (start->is_main || has_own_files))) return;
    if (is_own || !(script->is_standalone || script->hands_over)) {
        launch->script = completed(workspace, script);
        if (!start->skips_steps) add_steps(workspace, package->test_steps, launch);
    } else if (setup->sign == SIGN_DEPENDENCY && !script->only_decides && !script->calls_jtr) {
        launch->unasked = str_format(&workspace->arena, "%.*s starts another runner than %s",
                                     STR_ARG(script->origin), start->framework->label);
    }
}

static void add_scripts(Workspace *workspace, const Setup *setup, Launch *launch) {
    const Start *start = &setup->start;
    launch->skips_steps = start->skips_steps;
    launch->is_observed = start->observed_runtime.len > 0;
    // The line of such a script has its own steps.
    bool is_line = !start->framework && setup->folder->test_script->calls_jtr;
    if (!start->skips_steps)
        add_shared_steps(workspace, is_line ? setup->folder->outer : setup->folder, launch);
    if (!start->skips_steps && !launch->is_observed) add_task_steps(workspace, setup, launch);
    defer_to_test_script(workspace, setup, launch);
    launch->is_inexact = launch->script || (start->script && start->is_inexact);
    if (start->script && (!launch->script || launch->script == start->script) &&
        str_eq(start->cwd, start->script->step.cwd))
        launch->wrapping = start->wrapping;
    if (launch->script) return;
    if (start->script) launch->script = completed(workspace, start->script);
    bool is_asked = start->is_main || hand_overs_run(workspace, setup->folder, start->task);
    if (!is_asked && start->script && (start->script->hides_steps || start->has_hidden_work))
        launch->unasked = str_format(&workspace->arena, "%.*s has steps that \"test\" does not run",
                                     STR_ARG(start->origin));
    if (start->skips_steps) return;
    add_steps(workspace, start->steps, launch);
    bool has_own_steps = (start->steps.count && !start->has_usual_steps) ||
                         (start->script && start->script->has_steps);
    if (!is_asked && has_own_steps) launch->guarded_script = start->origin;
}

static Turn turn_of(Workspace *workspace, const Setup *setup, const HandOver *caller) {
    const Start *start = &setup->start;
    if (!caller) return (Turn){start->is_main ? setup->folder->path : S(""), .outer = start->turn};
    Turn turn = {caller->home->path, caller->turn, .inner = start->turn};
    Folder *project = (Folder *)folder_project(workspace, setup->folder);
    bool takes_turns = hand_over_takes_turns(caller);
    if (takes_turns) turn.lone = project->path;
    if (hand_over_follows_dependencies(caller))
        turn.place = package_depth(workspace, project);
    else if (takes_turns)
        turn.place = filter_place(workspace, *caller, project);
    return turn;
}

void launch_add_scripts(Workspace *workspace, const Setup *setup, Launch *launch) {
    add_scripts(workspace, setup, launch);
    for (const Folder *folder = setup->folder; folder; folder = folder->outer)
        array_append(&workspace->arena, &launch->left_out_commands, folder->left_out_commands);
    const Script *script = launch->script;
    const Folder *package = folder_nearest(workspace, setup->folder, "package.json");
    const HandOver *caller = script && package && script == package->test_script
                                 ? package->test_caller
                                 : setup->start.caller;
    launch->turn = turn_of(workspace, setup, caller);
    bool does_work = launch->steps.count > 0 && !setup->start.skips_steps &&
                     (setup->start.steps.count > 0 || script);
    if (script) does_work |= script->is_test || script->has_steps || setup->start.has_hidden_work;
    if (!package || launch->is_observed) return;
    launch->package = folder_project(workspace, setup->folder)->path;
    // Examples are seldom installed, and must not fail a run that "test" would pass.
    bool is_entered = caller && str_eq(caller->cwd, package->path);
    if (!is_entered &&
        (does_work || (launch->problem.code && package_is_example(workspace, package))))
        launch->passed_over_by = package_passed_over_by(workspace, package);
    if (!launch->passed_over_by.len)
        launch->passed_over_by = package_filtered_out_by(workspace, package);
    held_call_mark(workspace, setup, caller, launch);
}

// A start's own variables win over those of a script that hands over to it.
static void add_shared_variables(Workspace *workspace, const Setup *setup,
                                 Environment *environment) {
    const HandOver *caller = setup->start.caller;
    for (const Folder *folder = setup->folder; folder; folder = folder->outer) {
        Environment shared = folder->shared_environment;
        // The start has had those of its own script or its caller from the beginning.
        if (!shared.added.count || (caller && caller->home == folder) ||
            (setup->start.is_main && setup->folder == folder))
            continue;
        shared.steps.capacity = shared.steps.count;
        array_append(&workspace->arena, &shared.steps, environment->steps);
        environment->steps = shared.steps;
        for (size_t i = 0; i < shared.added.count; i++) {
            bool is_set = false;
            for (size_t j = 0; j < environment->added.count; j++)
                is_set |= str_eq(environment->added.items[j].name, shared.added.items[i].name);
            environment->added.capacity = environment->added.count;
            if (!is_set) array_push(&workspace->arena, &environment->added, shared.added.items[i]);
        }
    }
}

// Such files run only inside a script, which is then judged by its exit code.
static void refuse_old_version(Workspace *workspace, const Setup *setup, Launch *launch) {
    const Framework *framework = setup->start.framework;
    const Folder *package = folder_nearest(workspace, setup->folder, "package.json");
    Str cause = str_format(
        &workspace->arena, "%s %d.%d is too old for jtr, which needs %d or later", framework->label,
        setup->version.major, setup->version.minor, framework->detection->oldest_major);
    launch->problem = (Error){
        ERROR_SETUP,
        .message = str_format(&workspace->arena,
                              "%.*s. Update it, or run the whole package: a \"test\" script that "
                              "starts it then counts as one test.",
                              STR_ARG(cause))};
    launch->script = NULL;
    launch->steps.count = 0;
    if (!package || !package->runs_own_tests) return;
    launch->unasked = cause;
    launch->is_too_old = true;
}

ProjectPointers workspace_preparers(Workspace *workspace, Arena *out) {
    ProjectPointers projects = {0};
    mutex_lock(workspace->lock);
    for (size_t i = 0; i < workspace->preparers.count; i++) {
        Folder *folder = workspace->preparers.items[i];
        if (folder->test_script || !package_is_in_workspace(workspace, folder) ||
            overrides_skip_steps(overrides_for(out, folder, folder->path)))
            continue;
        Launch launch = {.cwd = folder->path,
                         .package = folder->path,
                         .is_called = folder->test_caller->is_called,
                         .turn =
                             turn_of(workspace, &(Setup){.folder = folder}, folder->test_caller)};
        add_shared_steps(workspace, folder, &launch);
        add_steps(workspace, folder->test_steps, &launch);
        array_push(out, &projects, arena_copy(out, (Project){&framework_script, .launch = launch}));
    }
    workspace_unlock(workspace);
    return projects;
}

static Launch launch_of(Workspace *workspace, const Setup *setup) {
    Arena *arena = &workspace->arena;
    const Start *start = &setup->start;
    Launch launch = {.version = setup->version, .targets = setup->targets, .cwd = start->cwd};
    bool is_wrapped = start->custom_command.count || (start->wrapper && start->wrapper->package);
    launch.is_wrapped = is_wrapped;
    launch.details = setup->details;
    launch.wrapper = start->wrapper ? start->wrapper->command : NULL;
    launch.starts_cold = start->starts_cold;
    if (start->config.len || !(is_wrapped || str_is(path_name(setup->config), "package.json")))
        launch.config = setup->config.len ? setup->config : start->config;
    launch.arguments = start_shell_arguments(workspace, arena, start);
    array_append(arena, &launch.args, setup->added_args);
    array_append(arena, &launch.args, start->args);
    for (const char *const *arg = start->wrapper ? start->wrapper->args : NULL; arg && *arg; arg++)
        array_push(arena, &launch.args, str_from(*arg));

    Environment environment = start->environment;
    if (!start->observed_runtime.len) add_shared_variables(workspace, setup, &environment);
    Folder *folder = folder_get(workspace, start->cwd);
    const Folder *pnp = folder_nearest(workspace, folder, ".pnp.cjs");
    if (pnp && !start->framework->detection->runtime) apply_pnp(workspace, &environment, pnp);
    launch.path_folders = manager_path_folders(workspace, start->cwd);
    add_entry(workspace, start, &launch, &environment);
    add_runtime(workspace, start, &launch);
    add_coverage(workspace, start, &launch);
    if (setup->tool_preloads) add_preloader(workspace, start, &launch);
    if (setup->drops_thresholds && start->is_main)
        launch.coverage.thresholds_folder = setup->folder->path;
    launch.env = environment.added;
    launch.implied = manager_variables(workspace, start->cwd, environment.implied);
    launch_add_scripts(workspace, setup, &launch);
    if (setup->refusal.len && !start->custom_command.count)
        launch.problem = (Error){.code = ERROR_SETUP, .message = setup->refusal};
    if (!start->custom_command.count && start_is_too_old(workspace, start))
        refuse_old_version(workspace, setup, &launch);
    launch.env_steps = environment.steps;
    if (environment.steps.count) launch.shown = shown_launch(start, launch);
    return launch;
}

const Project *setup_project(Workspace *workspace, Setup *setup) {
    setup = setup->owner;
    if (!setup->project) {
        array_push(&workspace->arena, &workspace->launched, setup);
        setup->project = arena_new(&workspace->arena, Project);
        *setup->project = (Project){setup->start.framework, launch_of(workspace, setup),
                                    setup->problems, setup->exports_are_tests};
    }
    return setup->project;
}

const Setup *setup_of_project(const Workspace *workspace, const Project *project) {
    for (size_t i = 0; i < workspace->launched.count; i++) {
        if (workspace->launched.items[i]->project == project) return workspace->launched.items[i];
    }
    return NULL;
}
