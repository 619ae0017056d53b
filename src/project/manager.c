#include "project/manager.h"

#include "base/path.h"
#include "os/platform.h"
#include "os/text.h"
#include "project/package.h"
#include "project/script_reader.h"

// A lock file's name starts with that of its package manager.
Str manager_name(Workspace *workspace, Folder *folder) {
    static const char *const locks[] = {"pnpm-lock.yaml", "yarn.lock", "bun.lock"};
    for (; folder; folder = folder->outer) {
        Str declared = json_string(json_get(folder->manifest, "packageManager"));
        for (size_t i = 0; i < COUNT_OF(locks); i++) {
            Str name = {locks[i], strcspn(locks[i], "-.")};
            if (folder_has(workspace, folder, locks[i]) || str_starts_with(declared, name))
                return name;
        }
    }
    return S("npm");
}

// The settings in the .npmrc files around a folder, the nearest last, with `_` for `-` in their
// names. Those for a registry are left out, because they may be credentials.
static VariableList read_settings(Workspace *workspace, Folder *folder) {
    VariableList settings = {0};
    folder = folder_nearest(workspace, folder, ".npmrc");
    if (!folder) return settings;
    if (folder->npm_settings) return *folder->npm_settings;
    Arena *arena = &workspace->arena;
    VariableList outer = read_settings(workspace, folder->outer);
    array_append(arena, &settings, outer);
    Str rest =
        host_read_text(workspace->host, arena, folder_file(workspace, folder, ".npmrc")).text;
    while (rest.len) {
        Str value = str_cut(&rest, '\n');
        Str key = str_trim(str_cut(&value, '='));
        if (!shell_word_has_only(key, "-") || key.ptr[0] == '_') continue;
        value = str_trim(value);
        bool is_quoted = value.len > 1 && byte_is_one_of(value.ptr[0], "\"'") &&
                         value.ptr[value.len - 1] == value.ptr[0];
        value = is_quoted ? str_slice(value, 1, value.len - 1) : str_trim(str_cut(&value, ';'));
        StrBuf name = {.arena = arena};
        for (size_t i = 0; i < key.len; i++)
            strbuf_add_byte(&name, (char)(key.ptr[i] == '-' ? '_' : key.ptr[i]));
        array_push(arena, &settings, (Variable){.name = strbuf_str(&name), .value = value});
    }
    folder->npm_settings = arena_new(arena, VariableList);
    *folder->npm_settings = settings;
    return settings;
}

static Str setting_of(Workspace *workspace, Folder *folder, const char *name) {
    VariableList settings = read_settings(workspace, folder);
    for (size_t i = settings.count; i-- > 0;) {
        if (str_is(settings.items[i].name, name)) return settings.items[i].value;
    }
    return S("");
}

bool manager_runs_hooks(Workspace *workspace, Folder *package) {
    return !folder_nearest(workspace, package, ".yarnrc.yml") &&
           !str_is(setting_of(workspace, package, "ignore_scripts"), "true") &&
           !(str_is(setting_of(workspace, package, "enable_pre_post_scripts"), "false") &&
             str_is(manager_name(workspace, package), "pnpm"));
}

// npm takes the flags before `--` for itself, and pnpm passes on even the `--`.
WordList manager_script_arguments(Str manager, WordList words) {
    while (str_is(manager, "npm") && str_starts_with(words_at(words, 0), S("-")) &&
           !str_is(words_at(words, 0), "--"))
        words = words_skip(words, 1);
    return words_skip(words, str_is(words_at(words, 0), "--") && !str_is(manager, "pnpm"));
}

// npm turns any flag into a variable for the script, and some also change what it runs.
bool manager_has_settings(WordList words) {
    if (!str_is(command_name(words_at(words, 0)), "npm")) return false;
    for (size_t i = 1; i < words.count && !str_is(words.items[i].text, "--"); i++) {
        Str word = words.items[i].text;
        if (str_starts_with(word, S("-")) &&
            !name_list_find(
                "-w -ws --ws --workspace --workspaces --prefix -C --if-present -s "
                "--silent -q --quiet --loglevel --color --no-color --foreground-scripts",
                str_cut(&word, '='), &(Str){0}))
            return true;
    }
    return false;
}

static void imply(Arena *out, VariableList *variables, Str name, Str value) {
    array_push(out, variables, (Variable){name, str_copy(out, value), .is_implied = true});
}

static void imply_json(Arena *out, VariableList *variables, Str name, const Json *value) {
    if (!value) return;
    if (value->kind == JSON_STRING) {
        imply(out, variables, name, value->string);
    } else if (value->kind != JSON_OBJECT && value->kind != JSON_ARRAY) {
        bool is_empty = value->kind != JSON_NUMBER && !json_is_true(value);
        imply(out, variables, name, is_empty ? S("") : json_to_text(out, value));
    } else {
        for (size_t i = 0; i < value->count; i++) {
            Str key = value->kind == JSON_ARRAY ? str_format(out, "%zu", i) : value->items[i].key;
            imply_json(out, variables, str_format(out, "%.*s_%.*s", STR_ARG(name), STR_ARG(key)),
                       &value->items[i]);
        }
    }
}

static Str expand_braces(Arena *out, const Environment *environment, Str text) {
    TrackedText expanded = {environment->secrets, .text.arena = out};
    while (text.len) {
        size_t length =
            str_starts_with(text, S("${")) ? environment_expand(&expanded, environment, text) : 0;
        if (!length) tracked_add(&expanded, str_slice(text, 0, ++length));
        text = str_skip(text, length);
    }
    return tracked_finish(&expanded);
}

void manager_enter_script(Workspace *workspace, Environment *environment, Folder *package, Str name,
                          Str start) {
    static const char *const keys[] = {"name", "version", "config", "engines"};
    Arena *out = &workspace->arena;
    VariableList variables = {0};
    imply(out, &variables, S("npm_lifecycle_event"), name);
    imply(out, &variables, S("npm_lifecycle_script"), package_script(package, name));
    imply(out, &variables, S("npm_package_json"), folder_file(workspace, package, "package.json"));
    imply(out, &variables, S("npm_command"), str_is(name, "test") ? name : S("run"));
    imply(out, &variables, S("INIT_CWD"), start);
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        imply_json(out, &variables, str_format(out, "npm_package_%s", keys[i]),
                   json_get(package->manifest, keys[i]));
    VariableList settings = read_settings(workspace, package);
    for (size_t i = 0; i < settings.count; i++) {
        Str value = expand_braces(out, environment, settings.items[i].value);
        imply(out, &variables, str_concat(out, S("npm_config_"), settings.items[i].name), value);
        if (str_is(settings.items[i].name, "node_options") && value.len)
            environment_set(out, environment,
                            (Variable){S("NODE_OPTIONS"), value, .origin = S(".npmrc")});
    }
    environment->implied = variables;
}

static void find_programs(Workspace *workspace, Folder *folder, const Executable *node, Str manager,
                          VariableList *variables) {
    Arena *out = &workspace->arena;
    Arena *scratch = &workspace->scratch;
    imply(out, variables, S("npm_node_execpath"), node->path);
    imply(out, variables, S("NODE"), node->path);
    Str program = executable_find(workspace, folder, manager);
    if (!program.len) return;
    program = workspace->host->real_path(workspace->host, scratch, program);
    imply(out, variables, S("npm_execpath"), program);
    Str path = path_resolve(scratch, program, S("../../package.json"));
    const Json *manifest =
        json_parse(scratch, host_read_text(workspace->host, scratch, path).text, JSON_STRICT).root;
    Str version = json_string(json_get(manifest, "version"));
    imply(out, variables, S("npm_config_user_agent"),
          str_format(scratch, "%.*s/%.*s node/v%d.%d.%d %s", STR_ARG(manager),
                     STR_ARG(version.len ? version : S("?")), node->version.major,
                     node->version.minor, node->version.patch, platform_name));
}

static void imply_programs(Workspace *workspace, Folder *folder, VariableList *variables) {
    Arena *out = &workspace->arena;
    const Executable *node = runtime_find(workspace, folder, NULL);
    Str manager = manager_name(workspace, folder);
    Str key = str_concat(out, manager, node->path);
    VariableList *known = map_get(&workspace->program_variables, key);
    if (!known) {
        known = arena_new(out, VariableList);
        find_programs(workspace, folder, node, manager, known);
        map_put(out, &workspace->program_variables, key, known);
    }
    array_append(out, variables, *known);
}

VariableList manager_variables(Workspace *workspace, Str cwd, VariableList implied) {
    VariableList variables = {0};
    if (!platform_is_windows) imply(&workspace->arena, &variables, S("PWD"), cwd);
    if (implied.count) imply_programs(workspace, folder_get(workspace, cwd), &variables);
    array_append(&workspace->arena, &variables, implied);
    return variables;
}

StrList manager_path_folders(Workspace *workspace, Str cwd) {
    Arena *arena = &workspace->arena;
    StrList folders = {0};
    for (const Folder *at = folder_get(workspace, cwd); at; at = at->outer) {
        if (folder_has(workspace, at, "node_modules"))
            array_push(arena, &folders, path_child(arena, at->path, S("node_modules/.bin")));
    }
    return folders;
}

// Under Plug'n'Play only Yarn can find the packages' commands.
static StrList shell_of(Workspace *workspace, Folder *folder) {
    Arena *arena = &workspace->arena;
    bool is_yarn = folder_nearest(workspace, folder, ".pnp.cjs");
    Str name = is_yarn ? S("yarn") : str_copy(arena, setting_of(workspace, folder, "script_shell"));
    if (!name.len) name = platform_is_windows ? S("cmd") : S("/bin/sh");
    Str program = str_contains(name, S("/")) ? S("") : executable_find(workspace, folder, name);
    StrList shell = {0};
    array_push(arena, &shell, program.len ? str_copy(arena, program) : name);
    Str flags = is_yarn ? S("exec") : str_is(command_name(name), "cmd") ? S("/d /s /c") : S("-c");
    while (flags.len) array_push(arena, &shell, str_cut(&flags, ' '));
    return shell;
}

Step manager_complete_step(Workspace *workspace, Step step) {
    Folder *folder = folder_get(workspace, step.cwd);
    step.shell = shell_of(workspace, folder);
    step.implied = manager_variables(workspace, step.cwd, step.implied);
    step.path_folders = manager_path_folders(workspace, step.cwd);
    const Executable *node = runtime_find(workspace, folder, NULL);
    if (node->needs_path)
        array_push(&workspace->arena, &step.path_folders, path_parent(node->path));
    return step;
}
