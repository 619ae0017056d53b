// The command line's grammar: a table of flags, and the commands that take them.
#pragma once

#include "ci/shard.h"
#include "cli/cli.h"
#include "engine/request.h"

// A set of flags. There are more than an enum has bits.
typedef uint64_t FlagId;

#define FLAG_HELP (UINT64_C(1) << 0)
#define FLAG_VERSION (UINT64_C(1) << 1)
#define FLAG_JSON (UINT64_C(1) << 2)
#define FLAG_NO_CACHE (UINT64_C(1) << 3)
#define FLAG_ID (UINT64_C(1) << 4)
#define FLAG_NAME_PATTERN (UINT64_C(1) << 5)
#define FLAG_FAILED (UINT64_C(1) << 6)
#define FLAG_UPDATE_SNAPSHOTS (UINT64_C(1) << 7)
#define FLAG_JOBS (UINT64_C(1) << 8)
#define FLAG_DRY_RUN (UINT64_C(1) << 9)
#define FLAG_VERBOSE (UINT64_C(1) << 10)
#define FLAG_FRAMEWORK_ARGS                                                                        \
    (UINT64_C(1) << 11) // what follows `--` is for the framework, not more targets
#define FLAG_STDIO (UINT64_C(1) << 12)
#define FLAG_PORT (UINT64_C(1) << 13)
#define FLAG_VERIFY (UINT64_C(1) << 14)
#define FLAG_RELATED (UINT64_C(1) << 15)
#define FLAG_CHANGED (UINT64_C(1) << 16)
#define FLAG_COVERAGE (UINT64_C(1) << 17)
#define FLAG_LCOV (UINT64_C(1) << 18)
#define FLAG_ALL (UINT64_C(1) << 19)
#define FLAG_SHARD (UINT64_C(1) << 20)
#define FLAG_TIMINGS (UINT64_C(1) << 21)
#define FLAG_SAVE_TIMINGS (UINT64_C(1) << 22)
#define FLAG_JUNIT (UINT64_C(1) << 23)
#define FLAG_EXCLUDE (UINT64_C(1) << 24)
#define FLAG_COLLECT (UINT64_C(1) << 25)
#define FLAG_NO_PREPARE (UINT64_C(1) << 26)
#define FLAG_CACHED (UINT64_C(1) << 27)
#define FLAG_CONFIG_ENV (UINT64_C(1) << 28)
#define FLAG_BAIL (UINT64_C(1) << 29)
#define FLAG_RETRIES (UINT64_C(1) << 30)
#define FLAG_REPEAT (UINT64_C(1) << 31)
#define FLAG_FAIL_ON_FLAKY (UINT64_C(1) << 32)
#define FLAG_TIMEOUT (UINT64_C(1) << 33)
#define FLAG_QUIET (UINT64_C(1) << 34)
#define FLAG_NO_QUIET (UINT64_C(1) << 35)
#define FLAG_CHOOSING (UINT64_C(1) << 36)

typedef struct Options Options;

typedef struct {
    const char *name;
    FlagId flags; // the FlagIds that it takes, beside --help and --version
    ExitCode (*execute)(Cli *cli, const Options *options);
    const char *help;
} CliCommand;

struct Options {
    const CliCommand *command; // NULL when only help or the version was asked for
    FlagId flags;              // the FlagIds that were given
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
    Choosing choosing;
    Control control;
    double timeout_seconds;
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
