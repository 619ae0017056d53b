// How a project starts its framework, before jtr adds a selection and a reporter.
#pragma once

#include "base/error.h"
#include "framework/framework.h"

typedef struct {
    Str name;
    Str value;
    bool is_secret;  // read from an env file: its value is never shown
    Str origin;      // where it came from, in words; may be empty
    bool is_implied; // a package manager sets it for every script; commands are shown without it
    Str hidden;      // in Launch.shown: the secret that `value` refers to
} Variable;

typedef Array(Variable) VariableList;

// What a script says about which sources are measured and how; not where reports go, nor
// thresholds.
typedef struct {
    StrList args;         // the framework's flags
    Str wrapper;          // the program before the framework, such as c8; empty for none
    StrList wrapper_args; // its flags
    Str tool_entry;       // the entry file of Measuring.tool; empty when that is not installed
} CoverageLaunch;

// The command is: runtime, runtime_args, entry, then the runner's arguments with `args` among them.
typedef struct Launch {
    Version version; // of the framework; of the runtime, for one that is built into it
    Str runtime;     // the executable
    StrList runtime_args;
    Str package_folder; // where the framework is installed; empty for one built into its runtime
    Str entry;          // its real entry file, or that of a wrapper around it; empty likewise
    StrList entry_args; // what a wrapper needs first, such as `test`
    StrList args;       // the script's flags that still apply; no files, subcommand or config flag
    StrList arguments;  // the script's other words, such as files; see RunnerRequest.searches
    StrList targets;    // what the script would run, for an adapter that sets ConfigReader.targets
    Str config;         // empty when there is none, or it is a key in package.json
    Str cwd;
    VariableList env;     // added to jtr's own environment
    VariableList implied; // added before `env`; see Variable.is_implied
    StrList path_folders; // put before PATH, as a package manager does for scripts
    CoverageLaunch coverage;
    Str add_command;     // the package manager's, for a new development dependency
    Str add_folder;      // where to run it
    const char *wrapper; // the script's Wrapper.command, or NULL
    bool is_wrapped;     // another program comes between the runtime and the framework
    bool starts_cold;    // the user wants no warm runner
    Error problem;       // why nothing can be started, and the way out
    // For commands that are shown: a copy with references (see base/shell.h) in place of the
    // values from env files. NULL if there are none.
    const struct Launch *shown;
    StrList env_steps; // that set the secret variables; see project/env_launcher.h
} Launch;
