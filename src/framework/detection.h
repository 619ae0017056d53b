// Which files are a framework's tests, and how a project starts it.
//
// In each folder src/project looks for signs of a framework, from the strongest down:
//   1. a script or task that starts it (`commands`, `wrappers`, `executors`), read with `flags`
//   2. one of its configs (`config_names`, `manifest_key`)
//   3. a dependency on it (`packages`) or one of its `marker_files`
//   4. a file that imports it
// For each sign it calls `read_config`, which says what files that start would run. A file goes to
// the nearest start that runs it and fits its imports.
//
// Lists of strings end with NULL, and lists of structs with a zeroed entry. Any list may be NULL.
#pragma once

#include "framework/framework.h"
#include "os/host.h"

typedef struct ConfigReader ConfigReader; // framework/config.h

typedef enum {
    TAKES_NOTHING, // `--name=value` is still understood
    TAKES_VALUE,
    TAKES_OPTIONAL, // the next word, unless that is a flag
    TAKES_LIST,     // every word up to the next flag
} FlagArity;

typedef enum {
    FLAG_KEEP,    // stays in Launch.args
    FLAG_DROP,    // jtr decides this: watching, reporters, coverage, name filters, bailing
    FLAG_MEASURE, // says what is measured, so it applies only to a run with coverage
    FLAG_CONFIG,  // names the config file
    FLAG_FOLDER,  // names the folder in which the framework works
} FlagEffect;

// Flags of a script. One that no group lists is kept, and takes nothing.
typedef struct {
    FlagArity arity;
    FlagEffect effect;
    // Separated by spaces. In "--config|-c" the first name is the one that is passed on and that
    // config_option knows. A final `*` matches any ending. --kebab-case equals --camelCase.
    const char *names;
} FlagGroup;

// Another command that starts the framework, such as `react-scripts test`.
typedef struct {
    const char *command;
    const char *subcommand; // a word that must be among its arguments, or NULL
    // The package whose `command` is started, followed by `subcommand`, in place of the framework's
    // own entry. NULL starts the framework itself.
    const char *package;
    const char *entry; // that command's file, where the package cannot be read
    // In place of `package`: the command only passes its arguments to the copy of the framework
    // that this package depends on, so jtr starts that copy.
    const char *carrier;
    const char *const *runtime_args; // added to the runtime's
    const char *const *args;         // added to the script's flags
    const FlagGroup *flags;          // its own, which come before the framework's
    const char *config_flag;         // the wrapper's own flag that FLAG_CONFIG must leave alone
    const char *variable_flag; // the wrapper's own flag whose value is passed on in `variable`
    const char *variable;
    // It counts only if a file of this name, beside the script or above it, contains this text.
    const char *proof_file;
    const char *proof_text;
    // One that works out the framework's arguments as it runs is left to its script's shell, and
    // jtr attaches when it starts the framework.
    enum { WRAPPER_DIRECT, WRAPPER_IN_SHELL } start;
} Wrapper;

// An executor in an Nx project.json.
typedef struct {
    const char *name;
    const char *config_option;
    bool runs_in_project; // rather than in the workspace's root
    // If given, only Nx can start it: this is Nx's command, which gets PROJECT:TARGET. The config
    // is then project.json, and `read_config` gets the target's options.
    const Wrapper *wrapper;
} NxExecutor;

// A package that configs import, replaced by a `*.shim.js` file of the adapter. A shim can read
// the global `frameworkMajor`, which is Infinity when the version is not known.
typedef struct {
    const char *specifiers; // separated by spaces; a final `*` matches any ending
    const char *path;       // relative to the repository's root
} Shim;

// An executable other than Node. It is looked for in node_modules/.bin, on PATH, then in `homes`.
typedef struct {
    const char *command;
    const char *const *homes; // folders that start with a variable, as in "$HOME/.bun/bin"
    const char *install_hint; // a sentence
} Runtime;

struct Detection {
    // Dependencies that mean it is in use. The first holds its command. For a framework that is
    // built into its runtime they are only a sign.
    const char *const *packages;
    const char *other_package; // holds the same command, where the first is not installed
    const char *entry;         // the command's file, where the package cannot be read (Plug'n'Play)
    bool is_built_in;          // it is part of its runtime, so a Launch has no entry
    const Runtime *runtime;    // NULL for Node
    int oldest_major;          // an earlier version counts as a runner that jtr does not know

    // What scripts call it. The first is the name in its package's `bin`.
    const char *const *commands;
    const char *subcommand; // must be among the arguments: "test", "--test"
    bool runs_one_file;     // without `subcommand`, its command runs the test file that it is given
    const char *const *other_subcommands;  // optional first words that run tests: "run", "watch"
    const char *const *unrelated_commands; // first words that do not: "bench", "init"
    const FlagGroup *flags;
    const char *project_flag;     // runs only the config's project of that name
    const char *options_variable; // holds further flags, which the framework reads by itself
    bool forwards_arguments;      // `--` and the words after it are for the tests, and stay in
                                  // Launch.args
    bool ignores_after_dashes;    // it reads no word after `--`
    const Wrapper *wrappers;
    const NxExecutor *executors;
    // For a command that starts other runners too: whether it starts this one. May be NULL.
    bool (*is_started_by)(Arena *scratch, const Host *host, Str cwd, StrList arguments);

    // In the framework's order of preference. One may lead into subfolders, as "spec/config.json".
    const char *const *config_names;
    // Configs that belong to another tool too, such as vite.config.js. They come after
    // `config_names`, and are a sign only if `read_config` sets `has_own_section`.
    const char *const *shared_config_names;
    const char *manifest_key; // holds its config in package.json
    // Without a config in its folder, it looks upwards: to the nearest package.json, or all the
    // way.
    enum { SEARCH_HERE, SEARCH_PACKAGE, SEARCH_ANCESTORS } config_search;
    int stops_searching_in;          // the major version from which it no longer does; 0 for none
    const char *const *marker_files; // count like a dependency
    // JSONC files whose "tasks" are scripts, which `<commands[0]> task NAME` runs.
    const char *const *task_files;

    // Modules of other frameworks (see Framework.imports) that it runs too. It gets a file that
    // imports one only through a script or a config, and only if that framework has none as near.
    const char *const *also_runs;

    const Shim *shims;
    // Pairs of names and values that process.env has while a config loads, unless already set.
    const char *const *config_variables;
    // Adds the file sets of one start, with the defaults where there is no config.
    void (*read_config)(ConfigReader *reader);
};
