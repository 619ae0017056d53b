#include "frameworks/node/borp.h"

#include "base/path.h"
#include "framework/runner.h"
#include "frameworks/common/yaml_config.h"

const FlagGroup borp_flags[] = {
    {TAKES_VALUE, FLAG_KEEP,
     "--timeout|-t --concurrency|-c --pattern|-p --ignore|-i --reporter|-r --post-compile|-P"},
    {TAKES_NOTHING, FLAG_KEEP, "--only|-o --no-typescript|-T"},
    {TAKES_VALUE, FLAG_MEASURE,
     "--lines --branches --functions --statements --coverage-exclude|-X"},
    {TAKES_NOTHING, FLAG_MEASURE, "--check-coverage"},
    {TAKES_NOTHING, FLAG_DROP, "--watch|-w --coverage|-C --coverage-html"},
    {0},
};

bool borp_starts(const Launch *launch) {
    return launch->wrapper && launch->entry.len && str_is(str_from(launch->wrapper), BORP);
}

// borp refuses Node's flags, and hands those of its own process on to each file's.
Command borp_command(Arena *out, const Launch *launch, StrList arguments, Str starter) {
    Launch bare = *launch;
    bare.entry = S("");
    Command command = command_from_launch(out, &bare);
    Command own = {0};
    for (size_t i = 0; i < arguments.count; i++) {
        Str argument = arguments.items[i];
        if (str_is(argument, "--expose-gc")) { // borp would start itself again for it
            command_add(out, &command, argument);
        } else {
            bool is_for_node = str_starts_with(argument, S("--test-"));
            command_add(out, is_for_node ? &command : &own, argument);
        }
    }
    if (starter.len) command_add(out, &command, starter);
    command_add(out, &command, launch->entry);
    command_add_all(out, &command, own.argv);
    return command;
}

static Setting configured_files(ConfigReader *reader) {
    static const char *const names[] = {".borp.yaml", ".borp.yml"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        Str path = path_child(reader->scratch, reader->cwd, str_from(names[i]));
        if (reader->host->kind_of(reader->host, path) != FILE_REGULAR) continue;
        Setting files = config_strings(reader, yaml_config_load(reader, path), "files", NULL);
        files.origin = str_format(reader->scratch, "files in %s", names[i]);
        return files;
    }
    return (Setting){0};
}

// Only a name with a star is a glob, and may be negated. Returns whether there are any.
static bool add_named(ConfigReader *reader, FileSet *set, Setting named) {
    for (size_t i = 0; i < named.values.count; i++) {
        Str name = named.values.items[i];
        Setting one = {.values = {.items = &name, .count = 1}, .origin = named.origin};
        if (!str_contains(name, S("*"))) {
            config_add_paths(reader, &set->include, one, reader->cwd);
            continue;
        }
        bool is_negated = str_starts_with(name, S("!"));
        name = str_skip(name, is_negated);
        config_add_globs(reader, is_negated ? &set->exclude : &set->include, one, reader->cwd, 0);
    }
    return named.values.count > 0;
}

void borp_add_files(ConfigReader *reader, FileSet *set) {
    static const char *const defaults[] = {"**/*.test.{js,mjs,cjs,ts,mts,cts}", NULL};
    config_add_globs(reader, &set->exclude, config_option(reader, "--ignore"), reader->cwd,
                     GLOB_DOT);
    bool has_arguments = add_named(reader, set, config_arguments(reader));
    if (add_named(reader, set, configured_files(reader)) || has_arguments) return;
    Setting pattern = config_option(reader, "--pattern");
    config_add_globs(reader, &set->include,
                     pattern.values.count ? pattern : config_defaults(reader, defaults),
                     reader->cwd, 0);
}
