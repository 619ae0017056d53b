// The command line's grammar: a table of flags, and the commands that take them.
#pragma once

#include "ci/shard.h"
#include "cli/cli.h"

typedef enum {
    FLAG_HELP = 1 << 0,
    FLAG_VERSION = 1 << 1,
    FLAG_JSON = 1 << 2,
    FLAG_NO_CACHE = 1 << 3,
    FLAG_ID = 1 << 4,
    FLAG_NAME_PATTERN = 1 << 5,
    FLAG_FAILED = 1 << 6,
    FLAG_UPDATE_SNAPSHOTS = 1 << 7,
    FLAG_JOBS = 1 << 8,
    FLAG_DRY_RUN = 1 << 9,
    FLAG_VERBOSE = 1 << 10,
    FLAG_FRAMEWORK_ARGS = 1 << 11, // what follows `--` is for the framework, not more targets
    FLAG_STDIO = 1 << 12,
    FLAG_PORT = 1 << 13,
    FLAG_VERIFY = 1 << 14,
    FLAG_RELATED = 1 << 15,
    FLAG_CHANGED = 1 << 16,
    FLAG_COVERAGE = 1 << 17,
    FLAG_LCOV = 1 << 18,
    FLAG_ALL = 1 << 19,
    FLAG_SHARD = 1 << 20,
    FLAG_TIMINGS = 1 << 21,
    FLAG_SAVE_TIMINGS = 1 << 22,
    FLAG_JUNIT = 1 << 23,
    FLAG_EXCLUDE = 1 << 24,
    FLAG_COLLECT = 1 << 25,
    FLAG_NO_PREPARE = 1 << 26,
    FLAG_CACHED = 1 << 27,
    FLAG_CONFIG_ENV = 1 << 28,
} FlagId;

typedef struct Options Options;

typedef struct {
    const char *name;
    unsigned flags; // the FlagIds that it takes, beside --help and --version
    ExitCode (*execute)(Cli *cli, const Options *options);
    const char *help;
} CliCommand;

struct Options {
    const CliCommand *command; // NULL when only help or the version was asked for
    unsigned flags;            // the FlagIds that were given
    StrList targets;
    const CliCommand *commands; // all that there are
    Shard shard;
    StrList timings_paths;
    Str save_timings_path;
    Str junit_path;
    StrList ids;
    StrList excluded;
    StrList excluded_ids;
    Str name_pattern;
    StrList related_paths;
    Str changed_ref; // empty for HEAD
    unsigned jobs;
    unsigned port;
    Str lcov_path;
    Str config_variable;
    StrList framework_args;
};

typedef struct {
    const char *name;
    char letter;
    FlagId id;
    // NULL for a flag without a value. Returns what is wrong with the value, or NULL.
    const char *(*store)(Arena *out, Options *options, Str value);
} Flag;

// Ends with an entry without a name.
extern const Flag cli_flags[];

typedef struct {
    Options options;
    Error error;
} OptionsResult;

// `commands` ends with an entry without a name. `arguments` does not hold the program's name.
OptionsResult options_parse(Arena *out, const CliCommand *commands, StrList arguments);

static inline bool options_have(const Options *options, FlagId flag) {
    return (options->flags & flag) != 0;
}
