// One way in which a project starts a framework, as a script or a task spells it.
#pragma once

#include "project/folder.h"
#include "project/words.h"

typedef struct {
    const Framework *framework;
    const Wrapper *wrapper;
    Str origin;        // in words: `the script "test" in package.json`; empty when there is none
    Str file;          // that holds the script
    bool is_main;      // the script is called "test", or that one runs it
    Str task;          // the name of the script or target that was read
    bool is_lone_file; // see Detection.runs_one_file; it says nothing about other files
    const HandOver *caller; // the command of an outer "test" that runs this script; may be NULL
    size_t turn;            // as in HandOver
    Str cwd;
    Environment environment;
    StrList runtime_args;
    StrList custom_command; // from the user's settings; replaces the runtime and the entry
    OptionList options;
    StrList args;      // the flags that are kept
    StrList arguments; // the other words
    StrList expanded;  // those of `arguments` that are globs to the shell
    CoverageLaunch coverage;
    Str config;                 // named by a flag
    Str part;                   // see ConfigReader.parts
    const Json *target_options; // see NxExecutor.wrapper
    ErrorList problems;
    bool starts_cold;
    StepList steps;       // not yet completed; see manager_complete_step
    bool has_usual_steps; // the script "test" has all of its steps too
    bool skips_steps;     // the user's settings turn preparation off
    Script *script;       // as in Launch
    bool is_variant;      // its script is one for watching, debugging or the like
    bool is_inexact;      // a wrapper or the shell does more than the prediction knows
    bool has_hidden_work; // see command_hides_work
    Str wrapping;         // as in Launch
    Str observed_entry;   // real; may be empty
    Str observed_runtime; // given if a running script has started the framework in this way
    bool is_held;         // that was a program which runs the tests itself; see framework/held.h
    // These matter only while a script is read.
    bool needs_shell;
    bool is_predictable; // only a wrapper whose effect jtr knows could need the shell
    const char *wrapped; // where, in the script, the command inside the last wrapper begins
    Environment locals;  // the shell's own variables
} Start;

typedef Array(Start) StartList;

// The results of all these live in the workspace's arena.

// A start with nothing added, in `cwd`.
Start start_new(Workspace *workspace, const Framework *framework, Str cwd);
// If the words are a framework's or a wrapper's command, completes `start` with them.
bool start_recognize(Workspace *workspace, Start *start, WordList words);
// Adds the words that follow the command.
void start_add_arguments(Workspace *workspace, Start *start, WordList words);
// Adds an option to a list of the start, as one word.
void start_add_flag(const Start *start, StrList *flags, Option option);
// The arguments, with the files in place of each glob that the shell would expand.
StrList start_shell_arguments(Workspace *workspace, Arena *out, const Start *start);
// Adds the variables of an env file, which is relative to the start's folder.
bool start_load_env(Workspace *workspace, Start *start, Str path, unsigned flags);
// Adds a line that runs in `cwd`, before the steps that the start already has.
void start_add_step(Workspace *workspace, Start *start, Str cwd, Str line);
// Notes a problem with a part of the script.
void start_note(Workspace *workspace, Start *start, Str part, const char *remark);
// Notes that a word depends on a command's output.
void start_note_unknown(Workspace *workspace, Start *start, Word word);
// The name of the script whose own text has the command; empty for none.
Str start_innermost_script(const Start *start);
// Whether both would run the same files in the same way.
bool start_equals(const Start *a, const Start *b);
// Where `cd name` leads from `cwd`.
Str real_folder(Workspace *workspace, Str cwd, Str name);
// The name of the command in a word such as `./node_modules/.bin/tool` or `tool@2`.
Str command_name(Str word);

// launch.c: whether the installed framework is older than its Detection.oldest_major.
bool start_is_too_old(Workspace *workspace, const Start *start);

// script.c: npm and its like.
bool command_is_package_manager(Str name);
// script.c: the same, or another tool that runs the scripts of package.json.
bool command_runs_scripts(WordList words);

// prefix.c: takes one variable assignment or one program such as `cross-env` from the front.
bool start_take_prefix(Workspace *workspace, Start *start, WordList *words);
// Gives the thresholds of a command such as `c8 check-coverage` to the starts that its tool
// measures. `words` come after the tool. False if the command is of another kind.
bool starts_take_gate(Workspace *workspace, StartList starts, const Start *context, WordList words);

// script_list.c: the starts of every script and task of a folder, the likeliest first.
StartList scripts_read(Workspace *workspace, Folder *folder);
// script.c: the starts in a shell command line that runs as `context` says.
void script_interpret(Workspace *workspace, Start context, Str script, StartList *starts);

// attaching.c: puts the observed command of workspace_attach in place of this start, if it is the
// one that was predicted for it.
bool attaching_replace(Workspace *workspace, Start *start);
// The same for the starts of a folder. A command that none predicts becomes the first.
void attaching_add(Workspace *workspace, const Folder *folder, StartList *starts);

// nx.c: what Nx calls the project in the folder.
Str nx_project_name(Workspace *workspace, const Folder *folder);
// nx.c: adds the starts of the targets in the folder's project.json.
void nx_read_targets(Workspace *workspace, Folder *folder, StartList *starts);
