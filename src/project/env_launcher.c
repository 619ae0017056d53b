#include "project/env_launcher.h"

#include "base/shell.h"
#include "os/program.h"
#include "project/variables.h"

#include <uv.h>

static Error take_step(Arena *arena, Environment *environment, Str step) {
    Str name = str_slice(step, 0, strcspn(str_to_c(arena, step), "=@+"));
    Str sign = str_slice(step, name.len, name.len + 1);
    Str text = environment_resolve(arena, environment, str_skip(step, name.len + 1));
    if (str_is(sign, "=")) {
        environment_set(arena, environment, (Variable){.name = name, .value = text});
        return (Error){0};
    }
    EnvFile file = {text, .flags = ENV_FILE_OVERRIDES, .only = name};
    if (str_is(sign, "+")) file.flags |= ENV_FILE_EXPANDS;
    if (environment_load(arena, environment, file)) return (Error){0};
    Str path = references_spell(arena, str_skip(step, name.len + 1));
    return (Error){ERROR_SETUP, .message = str_format(arena,
                                                      "the env file %.*s cannot be read. Run `jtr "
                                                      "debug --json` again.",
                                                      STR_ARG(path))};
}

Error env_launcher_run(Arena *arena, const Host *host, StrList words) {
    Environment environment = environment_new(arena, host);
    size_t at = 1;
    for (; at < words.count && !str_is(words.items[at], "--"); at++) {
        Error error = take_step(arena, &environment, words.items[at]);
        if (error.code) return error;
    }
    if (++at >= words.count)
        return (Error){ERROR_USAGE, .message = S(ENV_LAUNCHER_FLAG " needs a program after --")};
    char **argv = arena_new_array(arena, char *, words.count - at + 1);
    for (size_t i = at; i < words.count; i++)
        argv[i - at] = (char *)environment_resolve(arena, &environment, words.items[i]).ptr;
    for (size_t i = 0; i < environment.added.count; i++) {
        Variable variable = environment.added.items[i];
        // A debugger gets into the program through this variable.
        Str kept = str_is(variable.name, "NODE_OPTIONS")
                       ? host->variable(host, arena, variable.name)
                       : S("");
        (void)uv_os_setenv(str_to_c(arena, variable.name),
                           str_format(arena, "%.*s%s%.*s", STR_ARG(variable.value),
                                      kept.len ? " " : "", STR_ARG(kept))
                               .ptr);
    }
    const char *reason = uv_strerror(program_become(argv));
    Str program = references_spell(arena, words.items[at]);
    return (Error){ERROR_SETUP,
                   .message = str_format(arena, "cannot start %.*s: %s", STR_ARG(program), reason)};
}
