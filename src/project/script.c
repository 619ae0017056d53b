// Follows scripts and tasks, through the ones that they call, to the frameworks that they start.
#include "base/path.h"
#include "os/text.h"
#include "project/start.h"

enum { DEPTH_LIMIT = 8, COMMAND_LIMIT = 512 };

typedef struct {
    Workspace *workspace;
    StartList *starts;
    Str file; // the shell script that is being read, if any
    int depth;
    int commands; // scripts may call each other in circles
} Reader;

static void run_script(Reader *reader, Start context, Str *script, WordList extra);

// The scripts of package.json, or with a command's name, the tasks that it runs.
static const Json *tasks_of(Workspace *workspace, Folder *folder, const Detection *detection,
                            Str *file) {
    for (const char *const *name = detection->task_files; name && *name; name++) {
        if (!folder_has(workspace, folder, *name)) continue;
        *file = path_child(&workspace->arena, folder->path, str_from(*name));
        return json_get(workspace_json(workspace, *file, JSON_WITH_COMMENTS), "tasks");
    }
    return NULL;
}

static bool is_package_manager(Str name) {
    return name_list_find("npm pnpm yarn bun", name, &(Str){0});
}

static Str command_of(const Json *task) {
    return json_string(task && task->kind == JSON_OBJECT ? json_get(task, "command") : task);
}

static const Folder *package_of(Reader *reader, const Start *context) {
    return folder_nearest(reader->workspace, folder_get(reader->workspace, context->cwd),
                          "package.json");
}

static void imply(Arena *out, VariableList *variables, Str name, const Json *value) {
    if (!value || (value->kind != JSON_STRING && value->kind != JSON_NUMBER)) return;
    Str text = value->kind == JSON_STRING ? value->string : json_to_text(out, value);
    array_push(out, variables, (Variable){name, text, .is_implied = true});
}

// What package managers tell a script about itself.
static VariableList script_variables(Arena *out, const Folder *package, Str script) {
    VariableList variables = {0};
    array_push(out, &variables, (Variable){S("npm_lifecycle_event"), script, .is_implied = true});
    imply(out, &variables, S("npm_package_name"), json_get(package->manifest, "name"));
    imply(out, &variables, S("npm_package_version"), json_get(package->manifest, "version"));
    const Json *config = json_get(package->manifest, "config");
    for (size_t i = 0; config && config->kind == JSON_OBJECT && i < config->count; i++)
        imply(out, &variables, str_concat(out, S("npm_package_config_"), config->items[i].key),
              &config->items[i]);
    return variables;
}

static bool run_named(Reader *reader, Start context, Str name, WordList extra) {
    const Folder *package = package_of(reader, &context);
    if (!package) return false;
    Str script = json_string(json_get_str(json_get(package->manifest, "scripts"), name));
    if (str_is(script, "wireit"))
        script = command_of(json_get_str(json_get(package->manifest, "wireit"), name));
    if (!script.len) return false;
    context.cwd = package->path;
    context.environment.implied = script_variables(&reader->workspace->arena, package, name);
    run_script(reader, context, &script, extra);
    return true;
}

// Names may end with `*`, as in `run-s test:*`.
static void run_matching(Reader *reader, Start context, Str line) {
    WordList words;
    words_next_command(&reader->workspace->arena, &context.environment, &line, &words);
    WordList extra = words_skip(words, str_is(words_at(words, 1), "--") ? 2 : words.count);
    if (str_starts_with(words_at(extra, 0), S("{"))) extra = (WordList){0}; // a placeholder
    Str pattern = words_at(words, 0);
    Str prefix = pattern;
    prefix = str_cut(&prefix, '*');
    const Folder *package = package_of(reader, &context);
    const Json *scripts = package ? json_get(package->manifest, "scripts") : NULL;
    for (size_t i = 0; scripts && i < scripts->count; i++) {
        Str name = scripts->items[i].key;
        if (prefix.len < pattern.len ? str_starts_with(name, prefix) : str_eq(name, pattern))
            run_named(reader, context, name, extra);
    }
}

static void run_each(Reader *reader, Start context, WordList words, bool are_commands) {
    for (size_t i = 1; i < words.count; i++) {
        Str text = words.items[i].text;
        Str name = text;
        Str manager = str_cut(&name, ':');
        if (!are_commands) {
            run_matching(reader, context, text);
        } else if (is_package_manager(manager)) {
            run_matching(reader, context, name);
        } else if (str_contains(text, S(" "))) {
            run_script(reader, context, &text, (WordList){0});
        }
    }
}

static bool run_task(Reader *reader, Start context, Str command, WordList words) {
    if (!str_is(words_at(words, 1), "task")) return false;
    for (const Framework *const *framework = frameworks; *framework; framework++) {
        const Detection *detection = (*framework)->detection;
        if (!detection || !str_is_any(command, detection->commands)) continue;
        Str file;
        const Json *tasks = tasks_of(reader->workspace, folder_get(reader->workspace, context.cwd),
                                     detection, &file);
        Str script = command_of(json_get_str(tasks, words_at(words, 2)));
        if (!script.len)
            return run_named(reader, context, words_at(words, 2), words_skip(words, 3));
        run_script(reader, context, &script, words_skip(words, 3));
        return true;
    }
    return false;
}

static void run_command(Reader *reader, Start context, WordList words);

// Calls that fan out over a workspace are not followed: each package has its own scripts.
static void run_package_manager(Reader *reader, Start context, Str manager, WordList words) {
    Str found;
    for (size_t i = 0; i < words.count && !str_is(words.items[i].text, "--"); i++) {
        bool is_own =
            str_is(manager, "npm") || i == 0 || (i == 1 && str_is(words_at(words, 0), "run"));
        if (is_own && name_list_find("-r --recursive -w* --workspace* --filter* -F --prefix* -C "
                                     "--cwd* --dir*",
                                     words.items[i].text, &found))
            return;
    }
    while (name_list_find("-* run run-script", words_at(words, 0), &found))
        words = words_skip(words, 1);
    Str name = str_is(words_at(words, 0), "t") ? S("test") : words_at(words, 0);
    WordList extra = words_skip(words, 1);
    while (str_is(manager, "npm") && str_starts_with(words_at(extra, 0), S("-")) &&
           !str_is(words_at(extra, 0), "--"))
        extra = words_skip(extra, 1);
    if (str_is(words_at(extra, 0), "--")) extra = words_skip(extra, 1);
    if (!run_named(reader, context, name, extra) && !str_is(manager, "npm"))
        run_command(reader, context, words);
}

static void run_file(Reader *reader, Start context, WordList words) {
    Workspace *workspace = reader->workspace;
    Str path = path_resolve(&workspace->scratch, context.cwd, words_at(words, 0));
    Str text = str_trim(host_read_text(workspace->host, &workspace->scratch, path).text);
    Str outer = reader->file;
    reader->file = path;
    run_script(reader, context, &text, words_skip(words, 1));
    reader->file = outer;
}

// Follows the command after `--` of a program that jtr does not know, such as a tool for secrets.
static void run_wrapped(Reader *reader, Start context, WordList words) {
    Str name = command_name(words_at(words, 0));
    if (name_list_find("lerna turbo nx docker* kubectl", name, &(Str){0})) return;
    while (words.count && !str_is(words_at(words, 0), "--")) words = words_skip(words, 1);
    if (!words.count) return;
    start_note(reader->workspace, &context, name, "is not started, so what it sets is missing");
    run_command(reader, context, words_skip(words, 1));
}

static void run_command(Reader *reader, Start context, WordList words) {
    bool is_line = false;
    do {
        is_line |= str_is(words_at(words, 0), "cross-env-shell");
    } while (start_take_prefix(reader->workspace, &context, &words));
    if (!words.count || ++reader->commands > COMMAND_LIMIT) return;
    Str name = command_name(words.items[0].text);
    Str found;
    bool is_shell = name_list_find("sh bash zsh", name, &found);
    Str second = words_at(words, 1);
    bool has_line = is_shell && str_starts_with(second, S("-")) && str_ends_with(second, S("c"));
    if (has_line || (is_line && words.count == 1)) {
        Str line = words_at(words, has_line ? 2 : 0);
        run_script(reader, context, &line, (WordList){0});
    } else if (is_shell || str_ends_with(name, S(".sh"))) {
        run_file(reader, context, words_skip(words, is_shell));
    } else if (str_is(name, "glob") && name_list_find("-c --cmd", second, &found)) {
        Str line = words_at(words, 2);
        run_script(reader, context, &line, words_skip(words, 3));
    } else if (start_recognize(reader->workspace, &context, words)) {
        array_push(&reader->workspace->scratch, reader->starts, context);
    } else if (run_task(reader, context, name, words)) {
        return;
    } else if (is_package_manager(name) ||
               (str_is(name, "node") && str_is(words_at(words, 1), "--run"))) {
        run_package_manager(reader, context, name, words_skip(words, 1));
    } else if (name_list_find("run-s run-p npm-run-all* concurrently conc", name, &found)) {
        run_each(reader, context, words, str_starts_with(name, S("conc")));
    } else {
        run_wrapped(reader, context, words);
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
        environment_set(&workspace->scratch, locals, (Variable){.name = name, .value = value});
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

// `cd` and `export` outlast their own command.
static bool change_context(Reader *reader, Start *context, Environment *locals, WordList words) {
    Workspace *workspace = reader->workspace;
    if (assign_locals(workspace, locals, words)) return true;
    Str name = words_at(words, 0);
    if (str_is(name, "cd") && words.count > 1) {
        context->cwd = folder_after(reader, context->cwd, array_last(&words));
    } else if (str_is(name, "export")) {
        export_all(workspace, context, locals, words);
    } else if ((str_is(name, ".") || str_is(name, "source")) &&
               str_contains(path_name(words_at(words, 1)), S(".env"))) {
        start_load_env(workspace, context, words.items[1].text,
                       ENV_FILE_OVERRIDES | ENV_FILE_EXPANDS);
    } else {
        return false;
    }
    return true;
}

// Stops after the `)` that closes a group. `extra` is appended to the last command.
static void run_script(Reader *reader, Start context, Str *script, WordList extra) {
    Workspace *workspace = reader->workspace;
    if (reader->depth >= DEPTH_LIMIT) return;
    reader->depth++;
    Environment locals = {workspace->host, .secrets = context.environment.secrets};
    while (script->len && context.cwd.len && reader->commands <= COMMAND_LIMIT) {
        Environment visible = context.environment;
        for (size_t i = 0; i < locals.added.count; i++)
            environment_set(&workspace->scratch, &visible, locals.added.items[i]);
        environment_set(&workspace->scratch, &visible,
                        (Variable){.name = S("PWD"), .value = context.cwd});
        WordList words;
        CommandKind kind = words_next_command(&workspace->arena, &visible, script, &words);
        if (kind == COMMAND_CLOSE_GROUP) break;
        if (kind == COMMAND_OPEN_GROUP) run_script(reader, context, script, (WordList){0});
        for (size_t i = 0; !script->len && i < extra.count; i++)
            array_push(&workspace->arena, &words, extra.items[i]);
        if (!change_context(reader, &context, &locals, words)) run_command(reader, context, words);
    }
    reader->depth--;
}

void script_interpret(Workspace *workspace, Start context, Str script, StartList *starts) {
    Reader reader = {.workspace = workspace, .starts = starts};
    run_script(&reader, context, &script, (WordList){0});
}

enum { RANK_MAIN, RANK_UNIT, RANK_TEST, RANK_OTHER, RANK_SPECIAL, RANK_COUNT };

static int rank_of(Str name) {
    static const char *const special[] = {"watch",  "debug", "inspect", "cov",
                                          "update", ":ci",   ":ui"};
    if (str_is(name, "test")) return RANK_MAIN;
    for (size_t i = 0; i < COUNT_OF(special); i++) {
        if (str_contains(name, str_from(special[i]))) return RANK_SPECIAL;
    }
    if (str_ends_with(name, S("unit"))) return RANK_UNIT;
    return str_starts_with(name, S("test")) ? RANK_TEST : RANK_OTHER;
}

static void read_ranked(Workspace *workspace, Folder *folder, const Json *scripts, Str file,
                        StartList *starts) {
    if (!scripts || scripts->kind != JSON_OBJECT) return;
    bool is_manifest = scripts == json_get(folder->manifest, "scripts");
    for (int rank = RANK_MAIN; rank < RANK_COUNT; rank++) {
        for (const Json *script = scripts->items; script < scripts->items + scripts->count;
             script++) {
            if (rank_of(script->key) != rank) continue;
            Start context = start_new(workspace, NULL, folder->path);
            context.is_main = rank == RANK_MAIN;
            context.file = file;
            context.origin = str_format(&workspace->arena, "the %s \"%.*s\" in %.*s",
                                        is_manifest ? "script" : "task", STR_ARG(script->key),
                                        STR_ARG(workspace_display(workspace, file)));
            Reader reader = {.workspace = workspace, .starts = starts};
            if (is_manifest) {
                run_named(&reader, context, script->key, (WordList){0});
            } else {
                script_interpret(workspace, context, command_of(script), starts);
            }
        }
    }
}

StartList scripts_read(Workspace *workspace, Folder *folder) {
    StartList starts = {0};
    if (folder->manifest)
        read_ranked(workspace, folder, json_get(folder->manifest, "scripts"),
                    path_child(&workspace->arena, folder->path, S("package.json")), &starts);
    for (const Framework *const *framework = frameworks; *framework; framework++) {
        if (!(*framework)->detection) continue;
        Str file = {0};
        const Json *tasks = tasks_of(workspace, folder, (*framework)->detection, &file);
        read_ranked(workspace, folder, tasks, file, &starts);
    }
    nx_read_targets(workspace, folder, &starts);
    return starts;
}
