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

// A line for the shell that runs before the framework, such as a build.
typedef struct {
    Str line;
    Str shared_line; // if given, steps whose lines begin with it are joined into one
    Str cwd;
    StrList shell; // the program and the flags that take the line
    VariableList env;
    VariableList implied;
    StrList path_folders;
    bool may_fail;       // its script would go on after a failure
    bool is_suite;       // it runs other tests, so a part of the tests can do without it
    bool is_of_script;   // no task runner declares its inputs
    Str only_for_folder; // if given, it applies only to a run of this folder or of one around it
} Step;

typedef Array(Step) StepList;

static inline bool steps_contain(StepList steps, const Step *step) {
    for (size_t i = 0; i < steps.count; i++) {
        const Step *other = &steps.items[i];
        bool is_same = str_eq(other->line, step->line) && str_eq(other->cwd, step->cwd) &&
                       other->env.count == step->env.count;
        for (size_t j = 0; is_same && j < step->env.count; j++)
            is_same = str_eq(other->env.items[j].value, step->env.items[j].value);
        if (is_same) return true;
    }
    return false;
}

// A part of a script that only the real shell can run. jtr attaches to the frameworks that it
// starts.
typedef struct {
    Step step;
    Str bare_line;      // the line without its own steps
    Str origin;         // the whole script, in words
    Str name;           // of one that `is_test`
    Str folder;         // whose setups it has
    size_t place;       // tells two equal lines of one script apart
    size_t start_count; // of the frameworks that it is predicted to start
    size_t last_start;  // the line is stopped after this many frameworks; 0 lets it end by itself
    bool has_steps;
    bool hides_steps;        // some are inside a file or a program, and so even in the bare line
    bool follows_tests;      // its steps come after another framework of the script
    bool is_listed;          // as a test of its own
    bool is_test;            // it is all of a "test" script that jtr cannot take apart
    bool hands_over;         // that script is seen to run the tests of other packages
    bool calls_jtr;          // it hands over to jtr, and so to all tests in its folder
    bool is_standalone;      // that script names a runner that starts none
    bool only_decides;       // it has nothing but conditions, as in `echo broken && exit 1`
    StrList called_packages; // the folders inside its own whose "test" it runs
} Script;

// What a script says about which sources are measured and how; not where reports go, nor
// thresholds.
typedef struct {
    StrList args;         // the framework's flags
    Str wrapper;          // the program before the framework, such as c8; empty for none
    StrList wrapper_args; // its flags
    Str tool;             // the one of Measuring.tools that is to measure, if any
    Str tool_entry;       // its entry file; empty when it is not installed
    bool is_asked;        // by a flag of the script
    // The wrapper's entry file, if that also loads modules for the tests. Every run then needs it.
    Str preloader;
    // The folder of a "test" script whose thresholds only a run with coverage checks; or empty.
    Str thresholds_folder;
} CoverageLaunch;

// When "test" would start the framework. Suites that it runs one after another may need that order,
// or the same port.
typedef struct {
    Str script;   // the folder of that "test"; empty if it does not start this launch
    size_t outer; // among its commands
    size_t place; // of the package among those of that command
    size_t inner; // among those of the package that it hands over to
    Str lone;     // that package, if "test" runs one package at a time
} Turn;

// The command is: runtime, runtime_args, entry, then the runner's arguments with `args` among them.
typedef struct Launch {
    Version version; // of the framework; of the runtime, for one that is built into it
    Str runtime;     // the executable
    StrList runtime_args;
    Str package_folder;  // where the framework is installed; empty for one built into its runtime
    Str entry;           // its real entry file, or that of a wrapper around it; empty likewise
    StrList entry_args;  // what a wrapper needs first, such as `test`
    StrList args;        // the script's flags that still apply; no files, subcommand or config flag
    StrList arguments;   // the script's other words, such as files; see RunnerRequest.searches
    StrList targets;     // what the script would run, for an adapter that sets ConfigReader.targets
    Str config;          // empty when there is none, or it is a key in package.json
    const void *details; // what the adapter's `read_config` has left for its runner
    Str cwd;
    Str package;          // the folder of the nearest package or project of Nx; may be empty
    VariableList env;     // added to jtr's own environment
    VariableList implied; // added before `env`; see Variable.is_implied
    StrList path_folders; // put before PATH, as a package manager does for scripts
    CoverageLaunch coverage;
    Turn turn;
    StepList steps;
    StepList left_out_commands; // of "test", after its last tests; each has only_for_folder
    const Script *script;       // NULL for a direct start; otherwise the rest is only a prediction
    // The script, in words, if its steps are such that they run only when its tests are named.
    Str guarded_script;
    Str unasked;        // any other reason why its tests run only when they are named
    bool is_too_old;    // that reason is the framework's version, so naming them does not help
    Str passed_over_by; // a folder whose "test" script does not come to these steps or this script
    bool skips_steps;   // the user's settings turn preparation off
    bool is_observed;   // a running script has started the framework in this very way
    bool is_called;     // a running script has called its package; see project/held_call.h
    // For a printed command: the start of a line of the script, which takes the command as "$@".
    Str wrapping;
    bool is_inexact;     // its script does more than the prediction knows
    Str add_command;     // the package manager's, for a new development dependency
    Str add_folder;      // where to run it
    const char *wrapper; // the script's Wrapper.command, or NULL
    bool is_wrapped;     // another program comes between the runtime and the framework
    bool starts_cold;    // the user wants no warm runner, or its script allows none
    Error problem;       // why nothing can be started, and the way out
    // For commands that are shown: a copy with references (see base/shell.h) in place of the
    // values from env files. NULL if there are none.
    const struct Launch *shown;
    StrList env_steps; // that set the secret variables; see project/env_launcher.h
} Launch;

// Whether the script has steps, or a shell, that may read any file without an import to show it.
static inline bool launch_reads_unseen(const Launch *launch, bool skips_steps) {
    for (size_t i = 0; !skips_steps && i < launch->steps.count; i++) {
        if (launch->steps.items[i].is_of_script && !launch->steps.items[i].is_suite) return true;
    }
    return launch->script != NULL || launch->is_observed || launch->is_called;
}
