// Follows scripts and tasks, through the ones that they call, to the frameworks that they start.
#include "base/path.h"
#include "os/text.h"
#include "project/hand_overs.h"
#include "project/manager.h"
#include "project/member_scripts.h"
#include "project/package_filters.h"
#include "project/script_groups.h"
#include "project/script_reader.h"
#include "project/task_calls.h"

const Json *folder_tasks(Workspace *workspace, Folder *folder, const Detection *detection,
                         Str *file) {
    for (const char *const *name = detection->task_files; name && *name; name++) {
        if (!folder_has(workspace, folder, *name)) continue;
        *file = path_child(&workspace->arena, folder->path, str_from(*name));
        return json_get(workspace_json(workspace, *file, JSON_WITH_COMMENTS), "tasks");
    }
    return NULL;
}

bool command_is_package_manager(Str name) {
    return name_list_find("npm pnpm yarn bun", name, &(Str){0});
}

bool command_runs_scripts(WordList words) {
    Str name = command_name(words_at(words, 0));
    return command_is_package_manager(name) || name_list_find("vpr nr", name, &(Str){0}) ||
           (str_is(name, "vp") && str_is(words_at(words, 1), "run"));
}

Str task_command(const Json *task) {
    return json_string(task && task->kind == JSON_OBJECT ? json_get(task, "command") : task);
}

Folder *reader_package(Reader *reader, const Start *context) {
    return folder_nearest(reader->workspace, folder_get(reader->workspace, context->cwd),
                          "package.json");
}

Str package_script(const Folder *package, Str name) {
    return json_string(json_get_str(json_get(package->manifest, "scripts"), name));
}

void reader_run_dependencies(Reader *reader, Start context, const Json *task, Str runner) {
    const Json *names = task && task->kind == JSON_OBJECT ? json_get(task, "dependencies") : NULL;
    for (size_t i = 0; names && names->kind == JSON_ARRAY && i < names->count; i++) {
        Str name = json_string(&names->items[i]);
        Start inside = context;
        if (str_starts_with(name, S(".")))
            inside.cwd = real_folder(reader->workspace, context.cwd, str_cut(&name, ':'));
        Str line =
            str_format(&reader->workspace->arena, "%.*s %.*s", STR_ARG(runner), STR_ARG(name));
        if (name.len) reader_run_script(reader, inside, line, (WordList){0});
    }
}

Start reader_enter_script(Reader *reader, Start context, Folder *package, Str name) {
    // A task runner starts the package manager in each package.
    bool is_called = context.caller && reader->depth == 0 &&
                     command_is_package_manager(command_name(words_at(context.caller->words, 0)));
    context.cwd = package->path;
    manager_enter_script(reader->workspace, &context.environment, package, name,
                         is_called ? context.caller->cwd : package->path);
    return context;
}

void reader_run_hook(Reader *reader, Start context, Folder *package, Str prefix, Str name) {
    name = str_concat(&reader->workspace->scratch, prefix, name);
    Str script = package_script(package, name);
    if (script.len && manager_runs_hooks(reader->workspace, package))
        reader_run_script(reader, reader_enter_script(reader, context, package, name), script,
                          (WordList){0});
}

void reader_count_role(Reader *reader, const Start *context, Role role) {
    reader->goes_on |= (role == ROLE_WORK || role == ROLE_CONDITION) && reader_launches(reader) > 0;
    reader->roles[role]++;
    if (role != ROLE_FAN_OUT && role != ROLE_JTR) return;
    reader->steps_before_last_launch = reader->steps.count;
    if (reader->hands_over) return;
    reader->hands_over = true;
    reader->steps_for_all = reader->steps;
    reader->environment_for_all = context->environment;
}

static bool is_inner_package(const Start *context, const Folder *package) {
    Str home = path_parent(context->file);
    return context->is_main && !str_eq(package->path, home) && path_is_inside(package->path, home);
}

// Whether a command with the name of a test would run too late to be a step.
static bool is_at_later_test(const Reader *reader, const Start *context) {
    return context->is_main && reader->launch_count > 0 &&
           (reader->is_side_by_side || reader_is_past_launches(reader));
}

static void count_later_test(Reader *reader) {
    reader->other_runners++;
    reader->later_tests++;
}

// Only the packages inside a script's own can take its place.
static bool goes_sideways(const Start *context, Str folder) {
    Str home = path_parent(context->file);
    return context->is_main && folder.len && !path_is_inside(folder, home) &&
           !path_is_inside(home, folder);
}

static void add_other_tasks(Reader *reader, const Start *context, HandOver command) {
    Str line = task_call_rest(reader->workspace, command);
    if (line.len)
        array_push(&reader->workspace->arena, &reader->steps,
                   (Step){line, .cwd = context->cwd, .env = context->environment.added,
                          .implied = context->environment.implied, .is_suite = true});
}

static void count_command(Reader *reader, const Start *context, WordList words, Role role) {
    Workspace *workspace = reader->workspace;
    words = task_call_spell_out(&workspace->arena, words);
    HandOver command = {context->cwd, words, .environment = context->environment};
    const Folder *package = reader_package(reader, context);
    command.has_entered = package && is_inner_package(context, package);
    if ((role == ROLE_FAN_OUT || context->is_main) && command_can_reach_packages(words)) {
        command.ignores_filter = task_call_needs_other_packages(workspace, command);
        if (!goes_sideways(context, filter_folder(workspace, command)))
            command.tasks = hand_over_tasks(workspace, command, context->is_main);
        // The real tool runs what is named like tests and has none for jtr to start.
        if (!command.tasks.count && command_test_tasks(workspace, words).count) {
            role = ROLE_WORK;
            if (is_at_later_test(reader, context)) count_later_test(reader);
        }
    }
    if (command.tasks.count) role = ROLE_FAN_OUT;
    if (command.tasks.count && context->is_main) add_other_tasks(reader, context, command);
    bool follows_step =
        reader_launches(reader) > 0 && reader->steps.count > reader->steps_before_last_launch;
    reader_count_role(reader, context, role);
    if (role != ROLE_FAN_OUT && role != ROLE_JTR) return;
    reader->has_unclear_call |=
        !context->is_predictable || follows_step || command_executes_in_packages(words);
    reader->calls_jtr |= role == ROLE_JTR && jtr_command_runs_all(words);
    command.is_called = context->caller && context->caller->is_called;
    command.is_conditional = !context->is_predictable && reader->roles[ROLE_CONDITION] > 0;
    command.turn = reader_take_turn(reader);
    array_push(&workspace->arena, &reader->hand_overs, command);
}

// The "test" of a package inside this one would otherwise run a second time, as its own test.
static bool note_inner_test(Reader *reader, const Start *context, const Folder *package, Str name) {
    if (!str_is(name, "test") || !is_inner_package(context, package)) return false;
    array_push(&reader->workspace->arena, &reader->called_packages, package->path);
    return true;
}

// A variable that Wireit calls external comes from outside, and may have a default.
static void set_task_variables(Workspace *workspace, Environment *environment, const Json *all) {
    for (size_t i = 0; all && all->kind == JSON_OBJECT && i < all->count; i++) {
        const Json *value = &all->items[i];
        Str name = value->key;
        if (value->kind == JSON_OBJECT) {
            bool is_set = environment_get(&workspace->scratch, environment, name).value.ptr;
            value = is_set ? NULL : json_get(value, "default");
        }
        if (value)
            environment_set(&workspace->arena, environment,
                            (Variable){.name = name, .value = json_string(value)});
    }
}

bool reader_run_named(Reader *reader, Start context, Str name, WordList extra, bool has_hooks) {
    Folder *package = reader_package(reader, &context);
    Str script = package ? package_script(package, name) : S("");
    if (!script.len) return false;
    size_t steps = reader->steps.count;
    size_t starts = reader->starts->count;
    if (has_hooks) reader_run_hook(reader, context, package, S("pre"), name);
    Start inside = reader_enter_script(reader, context, package, name);
    if (str_is(script, "wireit")) {
        const Json *task = json_get_str(json_get(package->manifest, "wireit"), name);
        reader_run_dependencies(reader, inside, task, S("npm run"));
        set_task_variables(reader->workspace, &inside.environment, json_get(task, "env"));
        script = task_command(task);
        reader->roles[ROLE_WORK] += reader->starts->count == starts && !script.len;
    }
    // Beside a framework, this is the name of its server; after one, that of the server's tests.
    bool may_serve = reader->is_side_by_side && str_is(name, "test:server");
    if (note_inner_test(reader, &context, package, name) ||
        (is_at_later_test(reader, &context) && script_name_is_later_test(name) && !may_serve))
        reader_run_test(reader, inside, script, extra);
    else
        reader_run_script(reader, inside, script, extra);
    if (has_hooks) reader_run_hook(reader, context, package, S("post"), name);
    if (reader->starts->count == starts && script_name_runs_tests(name)) {
        for (size_t i = steps; i < reader->steps.count; i++) reader->steps.items[i].is_suite = true;
    }
    return true;
}

static bool run_task(Reader *reader, Start context, Str command, WordList words) {
    if (!str_is(words_at(words, 1), "task")) return false;
    for (const Framework *const *framework = frameworks; *framework; framework++) {
        const Detection *detection = (*framework)->detection;
        if (!detection || !str_is_any(command, detection->commands)) continue;
        Str file;
        const Json *tasks = folder_tasks(
            reader->workspace, folder_get(reader->workspace, context.cwd), detection, &file);
        const Json *task = json_get_str(tasks, words_at(words, 2));
        if (!task)
            return reader_run_named(reader, context, words_at(words, 2), words_skip(words, 3),
                                    true);
        reader_run_dependencies(reader, context, task,
                                str_concat(&reader->workspace->scratch, command, S(" task")));
        reader_run_script(reader, context, task_command(task), words_skip(words, 3));
        return true;
    }
    return false;
}

// What follows the manager's own flags and its `run`.
static WordList from_script_name(WordList words) {
    Str found;
    while (name_list_find("-* run run-script", words_at(words, 0), &found)) {
        bool has_value = name_list_find("--reporter --loglevel", words_at(words, 0), &found);
        words = words_skip(words, has_value ? 2 : 1);
    }
    return words;
}

// Only npm reads flags after the name of the script.
static bool goes_to_other_packages(Str manager, WordList words) {
    size_t own = words.count - (str_is(manager, "npm") ? 0 : from_script_name(words).count);
    for (size_t i = 0; i < own && !str_is(words.items[i].text, "--"); i++) {
        Str word = words.items[i].text;
        if (name_list_find(
                "-r --recursive -w* --workspace* --filter* -F --prefix* -C --cwd* --dir*", word,
                &(Str){0}) ||
            (str_is(manager, "pnpm") && str_is(word, "--parallel")))
            return true;
    }
    return false;
}

// Calls that go to other packages are not followed, because each package has its own scripts.
static bool run_package_manager(Reader *reader, Start context, Str manager, WordList words) {
    if (goes_to_other_packages(manager, words)) return false;
    Str found;
    words = from_script_name(words);
    Str name = str_is(words_at(words, 0), "t") ? S("test") : words_at(words, 0);
    // `cd sub && npm test` hands over just as `npm --prefix sub test` does.
    Folder *package = reader_package(reader, &context);
    if (package && is_inner_package(&context, package) && command_is_package_manager(manager) &&
        str_eq(package->path, context.cwd) &&
        package_script_is_suite(reader->workspace, package, name))
        return false;
    if (goes_sideways(&context, context.cwd) && command_is_package_manager(manager) &&
        script_name_is_test(name))
        return false;
    WordList extra = manager_script_arguments(manager, words_skip(words, 1));
    if (reader_run_named(reader, context, name, extra, !str_is(manager, "node"))) return true;
    if (str_is(manager, "pnpm") &&
        scripts_matching(&reader->workspace->scratch, package, (NamePattern){name, NAMES_BY_REGEX})
            .count) {
        reader_run_together(reader, context, words, NAMES_BY_REGEX);
        return true;
    }
    if (name_list_find("npm vp vpr nr", manager, &found) || !words.count ||
        name_list_find("workspace* recursive", name, &found))
        return false;
    reader_run_command(reader, context, words);
    return true;
}

static void run_file(Reader *reader, Start context, WordList words) {
    Workspace *workspace = reader->workspace;
    Str path = path_resolve(&workspace->scratch, context.cwd, words_at(words, 0));
    Str text = str_trim(host_read_text(workspace->host, &workspace->scratch, path).text);
    Str outer = reader->file;
    reader->file = path;
    context.needs_shell = true;
    context.wrapped = text.ptr;
    size_t starts = reader->starts->count;
    reader_run_script(reader, context, text, words_skip(words, 1));
    if (reader->starts->count == starts) reader_count_role(reader, &context, ROLE_WORK);
    if (reader->starts->count == starts && is_at_later_test(reader, &context) &&
        path_is_later_test(words_at(words, 0)))
        count_later_test(reader);
    reader->file = outer;
}

// Without `--`, only a program of the project is taken to start what its arguments name.
static WordList wrapped_command(Reader *reader, const Start *context, WordList words) {
    Str program = words_at(words, 0);
    bool guesses = reader->guesses ||
                   (!reader->skips_steps && (name_list_find("node tsx", program, &program) ||
                                             str_starts_with(program, S("./"))));
    for (size_t i = 1; i < words.count; i++) {
        if (str_is(words.items[i].text, "--")) return words_skip(words, i + 1);
    }
    while (guesses && (words = words_skip(words, 1)).count) {
        Start attempt = *context;
        if (!str_contains(words.items[0].text, S(".")) &&
            !str_contains(words.items[0].text, S("/")) &&
            (command_is_other_runner(words) || start_recognize(reader->workspace, &attempt, words)))
            return words;
    }
    return (WordList){0};
}

// Follows the command inside a program that jtr does not know, such as a tool for secrets.
static void run_other(Reader *reader, Start context, WordList words) {
    // A role may take a config to tell, and does not matter where no step is kept.
    bool matters = !reader->skips_steps || context.needs_shell;
    Role role = matters ? role_of_command(reader->workspace, context.cwd, words) : ROLE_WORK;
    Str name = command_name(words_at(words, 0));
    size_t starts = reader->starts->count;
    context.needs_shell = context.is_inexact = true;
    context.wrapped = name.ptr;
    bool is_runner = command_is_other_runner(words);
    if (is_at_later_test(reader, &context) &&
        (is_runner || (role == ROLE_WORK && command_is_later_test(words))))
        count_later_test(reader);
    else
        reader->other_runners += is_runner;
    reader->compilers += role == ROLE_WORK && name_list_find("tsc tsgo vue-tsc", name, &(Str){0});
    if (name_list_find("start-server-and-test start-test server-test", name, &(Str){0})) {
        Str last = array_last(&words).text;
        reader->roles[ROLE_WORK] += !reader->skips_steps; // its server is a step
        if (!reader_run_named(reader, context, last, (WordList){0}, true))
            reader_run_script(reader, context, last, (WordList){0});
    } else if (name_list_find("lerna turbo nx", name, &name)) {
        // Whatever their task is called, they would keep jtr's answer in their cache as its result.
        if (reader->guesses && role == ROLE_WORK && !str_is(array_last(&words).text, "build"))
            role = ROLE_FAN_OUT;
    } else if (role == ROLE_WORK && !name_list_find("docker* kubectl", name, &name)) {
        WordList inner = wrapped_command(reader, &context, words);
        if (inner.count) context.wrapped = inner.items[0].source;
        reader_run_command(reader, context, inner);
    }
    if (reader->starts->count == starts) count_command(reader, &context, words, role);
}

static void add_start(Reader *reader, Start start) {
    if (!start.framework->api || start_is_too_old(reader->workspace, &start)) {
        array_push(&reader->workspace->scratch, &reader->claims, start);
        reader->other_runners++;
        reader->later_tests += is_at_later_test(reader, &start);
        reader_count_role(reader, &start, ROLE_WORK);
        return;
    }
    // The scripts of an inner package claim its files, and know nothing of this command.
    const Folder *package = reader_package(reader, &start);
    reader->has_unclear_call |=
        package && is_inner_package(&start, package) && json_get(package->manifest, "scripts");
    // A step between two frameworks must wait for the first, as a script in its shell does.
    const Start *last = reader->starts->count ? &array_last(reader->starts) : NULL;
    start.needs_shell |= last && last->origin.ptr == start.origin.ptr && start.is_main &&
                         (reader->steps.count > reader->steps_before_first_start ||
                          (last->script && last->script->has_steps));
    if (!last || last->origin.ptr != start.origin.ptr)
        reader->steps_before_first_start = reader->steps.count;
    start.steps.capacity = start.steps.count;
    array_append(&reader->workspace->arena, &start.steps, reader->steps);
    reader->work_before_last_start = reader->roles[ROLE_WORK];
    reader->steps_before_last_launch = reader->steps.count;
    start.turn = reader_take_turn(reader);
    array_push(&reader->workspace->scratch, reader->starts, start);
}

static bool has_flag_for_parallel(WordList words) {
    for (size_t i = 1; i < words.count; i++) {
        if (name_list_find("-p --parallel", words.items[i].text, &(Str){0})) return true;
    }
    return false;
}

void reader_run_command(Reader *reader, Start context, WordList words) {
    for (size_t i = 0; i < words.count; i++) context.needs_shell |= words.items[i].is_unknown;
    context.has_hidden_work |= command_hides_work(reader->workspace, &context, words);
    reader->has_loop |= name_list_find("for while until xargs", words_at(words, 0), &(Str){0});
    bool is_line = false;
    bool was_direct = !context.needs_shell;
    do {
        is_line |= str_is(words_at(words, 0), "cross-env-shell");
    } while (start_take_prefix(reader->workspace, &context, &words));
    if (!words.count || ++reader->commands > COMMAND_LIMIT) return;
    context.is_predictable = was_direct && !context.is_inexact;
    if (reader->workspace->choosing.script.len &&
        starts_take_gate(reader->workspace, *reader->starts, &context, words)) {
        reader_count_role(reader, &context, ROLE_CHECK);
        return;
    }
    Str name = command_name(words.items[0].text);
    Str found;
    bool is_shell = name_list_find("sh bash zsh", name, &found);
    Str second = words_at(words, 1);
    bool has_line = is_shell && str_starts_with(second, S("-")) && str_ends_with(second, S("c"));
    if (has_line || (is_line && words.count == 1)) {
        Str line = words_at(words, has_line ? 2 : 0);
        // Under `-e` a failure ends the line even before a `;`.
        context.needs_shell |= has_line && str_contains(second, S("e")) &&
                               (str_contains(line, S(";")) || str_contains(line, S("\n")));
        reader_run_script(reader, context, line, (WordList){0});
    } else if (is_shell || str_ends_with(name, S(".sh"))) {
        run_file(reader, context, words_skip(words, is_shell));
    } else if (str_is(name, "glob") && name_list_find("-c --cmd", second, &found)) {
        reader_run_script(reader, context, words_at(words, 2), words_skip(words, 3));
    } else if (start_recognize(reader->workspace, &context, words)) {
        add_start(reader, context);
    } else if (run_task(reader, context, name, words)) {
        return;
    } else if (command_runs_scripts(words) ||
               (str_is(name, "node") && str_is(words_at(words, 1), "--run"))) {
        if (manager_has_settings(words)) {
            context.needs_shell = true;
            context.is_predictable = false;
        }
        if (!run_package_manager(reader, context, name, words_skip(words, 1)))
            count_command(reader, &context, words,
                          role_of_command(reader->workspace, context.cwd, words));
    } else if (name_list_find("run-p concurrently conc", name, &found) ||
               (name_list_find("npm-run-all*", name, &found) && has_flag_for_parallel(words))) {
        reader_run_together(reader, context, words,
                            str_starts_with(name, S("conc")) ? NAMES_BY_WILDCARD : NAMES_BY_PARTS);
    } else if (name_list_find("run-s npm-run-all*", name, &found)) {
        reader_run_each(reader, context, words, NAMES_BY_PARTS);
    } else {
        run_other(reader, context, words);
    }
}

// The folder is empty if it is not known. Shell scripts tend to start with `cd "$(dirname
// "$0")/.."`.
static Str folder_after(const Reader *reader, Str cwd, Word word) {
    Workspace *workspace = reader->workspace;
    Str text = word.text;
    if (word.is_unknown) {
        Str command = str_cut(&text, ')');
        if (!reader->file.len || !str_starts_with(command, S("$(dirname ")) ||
            str_contains(text, S("$")))
            return S("");
        cwd = path_parent(reader->file);
        text = str_concat(&workspace->scratch, S("."), text);
    }
    return real_folder(workspace, cwd, text);
}

// Notes a command that only assigns, such as `A=1`: the shell keeps those variables to itself.
static bool assign_locals(Workspace *workspace, Environment *locals, WordList words) {
    for (size_t i = 0; i < words.count; i++) {
        Str text = words.items[i].text;
        size_t length = variable_name_length(text);
        if (!length || !str_starts_with(str_skip(text, length), S("="))) return false;
    }
    for (size_t i = 0; i < words.count; i++) {
        Str value = words.items[i].text;
        Str name = str_cut(&value, '=');
        environment_set(&workspace->arena, locals, (Variable){.name = name, .value = value});
    }
    return true;
}

static void export_all(Workspace *workspace, Start *context, Environment *locals, WordList words) {
    for (size_t i = 1; i < words.count; i++) {
        Word word = words.items[i];
        Variable local = environment_get(&workspace->scratch, locals, word.text);
        if (local.value.ptr)
            word = (Word){secrets_join(locals->secrets, local.name, S("="), local.value),
                          .is_unknown = str_contains(local.value, S("$("))};
        assign_locals(workspace, locals, (WordList){&word, 1, 1});
        start_take_prefix(workspace, context, &(WordList){&word, 1, 1});
    }
}

// These commands outlast themselves. Only a plain `cd` or `export` can do without the real shell.
static bool change_context(Reader *reader, Start *context, Environment *locals, WordList words) {
    Workspace *workspace = reader->workspace;
    Str name = words_at(words, 0);
    if (!words.count) return false;
    bool hides_work = command_hides_work(workspace, context, words);
    if (str_is(name, "cd") && words.count > 1) {
        context->cwd = folder_after(reader, context->cwd, array_last(&words));
    } else if (str_is(name, "export")) {
        export_all(workspace, context, locals, words);
    } else if (name_list_find(". source", name, &name)) {
        Str file = path_name(words_at(words, 1));
        context->needs_shell = true;
        bool is_read =
            str_contains(file, S(".env")) && start_load_env(workspace, context, words.items[1].text,
                                                            ENV_FILE_OVERRIDES | ENV_FILE_EXPANDS);
        context->is_inexact |= !is_read || str_ends_with(file, S(".sh"));
    } else if (assign_locals(workspace, locals, words) ||
               name_list_find("set unset eval trap ulimit umask pushd popd shopt", name, &name)) {
        context->needs_shell = true;
        context->is_inexact |= name_list_find("unset eval ulimit umask", name, &name);
    } else {
        return false;
    }
    context->has_hidden_work |= hides_work;
    for (size_t i = 0; i < words.count; i++) {
        if (words.items[i].is_unknown) context->needs_shell = context->is_inexact = true;
    }
    return true;
}

static Environment no_locals(const Reader *reader, const Start *context) {
    return (Environment){reader->workspace->host, .secrets = context->environment.secrets};
}

bool reader_change_context(Reader *reader, Start *context, WordList words) {
    Environment locals = no_locals(reader, context);
    return change_context(reader, context, &locals, words);
}

static CommandKind next_command(Reader *reader, const Start *context, const Environment *locals,
                                Str *script, WordList *words) {
    Workspace *workspace = reader->workspace;
    Environment visible = context->environment;
    for (size_t i = 0; i < locals->added.count; i++)
        environment_set(&workspace->scratch, &visible, locals->added.items[i]);
    environment_set(&workspace->scratch, &visible,
                    (Variable){.name = S("PWD"), .value = context->cwd});
    return words_next_command(&workspace->arena, &visible, script, words);
}

WordList reader_words(Reader *reader, const Start *context, Str *script, WordList extra) {
    Environment locals = no_locals(reader, context);
    WordList words;
    next_command(reader, context, &locals, script, &words);
    array_append(&reader->workspace->arena, &words, extra);
    return words;
}

// Stops after the `)` that closes a group.
bool reader_predict(Reader *reader, Start *context, Str *script, WordList extra) {
    if (reader->depth >= DEPTH_LIMIT) return false;
    reader->depth++;
    bool has_changed = false;
    while (script->len && context->cwd.len && reader->commands <= COMMAND_LIMIT) {
        WordList words;
        context->locals.secrets = context->environment.secrets;
        context->locals.host = context->environment.host;
        CommandKind kind = next_command(reader, context, &context->locals, script, &words);
        if (kind == COMMAND_CLOSE_GROUP) break;
        Start group = *context;
        if (kind == COMMAND_OPEN_GROUP) (void)reader_predict(reader, &group, script, (WordList){0});
        if (!script->len) array_append(&reader->workspace->arena, &words, extra);
        if (change_context(reader, context, &context->locals, words))
            has_changed = true;
        else
            reader_run_command(reader, *context, words);
    }
    reader->depth--;
    return has_changed;
}

void script_interpret(Workspace *workspace, Start context, Str script, StartList *starts) {
    Reader reader = {.workspace = workspace, .starts = starts};
    reader_run_script(&reader, context, script, (WordList){0});
}
