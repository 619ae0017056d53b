#include "engine/hidden_values.h"

#include "base/path.h"
#include "eval/resolve.h"
#include "framework/runner.h"
#include "project/variables.h"
#include "tree/id.h"

// Shorter values turn up in titles by chance.
enum { SHORTEST_SECRET = 8, SHORTEST_VALUE = 6 };

static bool is_env_file(Str path) {
    return str_contains(path_name(path), S(".env")) && !extension_is_script(path_extension(path));
}

static void add_env_file(Arena *out, const Host *host, VariableList *variables, Str path) {
    Environment environment = environment_new(out, host);
    (void)environment_load(out, &environment, (EnvFile){path, path, .flags = ENV_FILE_OVERRIDES});
    array_append(out, variables, environment.added);
}

static void add_named_env_files(Arena *out, const Host *host, VariableList *variables, Str cwd,
                                StrList args) {
    StrList names = arguments_values(out, args, "--env-file --env-file-if-exists");
    for (size_t i = 0; i < names.count; i++)
        add_env_file(out, host, variables, path_resolve(out, cwd, names.items[i]));
}

VariableList variables_of_launch(Arena *out, const System *system, Str root, const Launch *launch) {
    const Host *host = system->host;
    VariableList variables = {0};
    array_append(out, &variables, launch->env);
    for (size_t i = 0; i < system->environment.count; i++) {
        Variable variable = {.value = system->environment.items[i]};
        variable.name = str_cut(&variable.value, '=');
        if (variable.name.len > 1) array_push(out, &variables, variable);
    }
    add_named_env_files(out, host, &variables, launch->cwd, launch->runtime_args);
    add_named_env_files(out, host, &variables, launch->cwd, launch->args);
    for (Str folder = launch->cwd; path_is_inside(folder, root); folder = path_parent(folder)) {
        FolderResult listing = host->read_folder(host, out, folder);
        for (size_t i = 0; i < listing.entries.count; i++) {
            Str name = listing.entries.items[i].name;
            if (is_env_file(name))
                add_env_file(out, host, &variables, path_child(out, folder, name));
        }
        if (path_is_root(folder)) break;
    }
    return variables;
}

// A package manager's variables hold names, such as the package's, that titles have too.
static bool is_long_secret(Variable variable) {
    return variable.is_secret && variable.value.len >= SHORTEST_SECRET &&
           !str_starts_with(variable.name, S("npm_package_"));
}

StrList hidden_values(const InputFinder *finder, VariableList variables, StrList modules) {
    StrList names = {0};
    for (size_t i = 0; i < variables.count; i++) {
        Variable variable = variables.items[i];
        if (variable.value.len >= SHORTEST_VALUE &&
            input_finder_mentions(finder, modules, variable.name))
            array_push(finder->arena, &names, variable.name);
    }
    return hidden_values_of_names(finder->arena, variables, names);
}

StrList hidden_values_of_names(Arena *out, VariableList variables, StrList names) {
    StrList values = {0};
    for (size_t i = 0; i < variables.count; i++) {
        Variable variable = variables.items[i];
        if (is_long_secret(variable) ||
            (variable.value.len >= SHORTEST_VALUE && strlist_contains(names, variable.name)))
            array_push(out, &values, variable.value);
    }
    return values;
}

bool id_holds_value(Arena *scratch, Str id, StrList values) {
    TestId parsed = {0};
    bool holds = !test_id_parse(scratch, id, &parsed);
    Str titles = str_join(scratch, parsed.titles, S(" "));
    for (size_t i = 0; i < values.count; i++) holds |= str_contains(titles, values.items[i]);
    return holds;
}
