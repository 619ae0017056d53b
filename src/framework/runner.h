// How a framework is started and how it reports. docs/reporters.md describes the frames.
#pragma once

#include "framework/command.h"
#include "framework/debugging.h"
#include "framework/measuring.h"
#include "framework/name_filter.h"
#include "os/host.h"

// Processes that run one file each, in turn, for Measuring.needs_process_per_file.
typedef struct {
    Str folder; // private to them, and removed after the last
    bool is_last;
} Series;

// Where a process that jtr starts finds jtr's files. The last two are also in its environment, as
// JTR_CHANNEL and JTR_REQUEST.
typedef struct {
    Str reporters; // a copy of reporters/
    Str folder;    // private to this process, and removed after it
    Str channel;
    Str request;
    Series series;
} Reporting;

typedef struct {
    const Launch *launch;
    StrList files; // absolute; with `searches`, only a prediction, which may be empty
    // The framework is to look for its files itself, so the command has Launch.arguments in place
    // of `files`. It is never set without `reporting`.
    bool searches;
    bool only_searches;   // with `searches`: no file may run
    StrList folders;      // with `searches`: only files inside these can be wanted
    StrList left_out;     // for FINDS_AND_RUNS: files and folders that must not run
    bool is_whole;        // all of the project runs, so its coverage thresholds apply
    bool must_find_files; // the framework's own verdict counts if it finds no file
    bool collect_only;    // files are loaded, but no test's body and no hook may run
    NameFilter filter;    // for all the files; empty in a run whose runner `selects_tests`
    bool update_snapshots;
    bool is_narrowed; // some file is to run only in part
    // The framework is past Runner.tested_version, or a process before this one missed a hook.
    // The command then names the files and leaves less to injected code.
    bool is_untested;
    bool coverage;      // it is possible, and `launch` has the script's flags for it
    unsigned workers;   // at most this many; 0 for the framework's own choice
    bool may_retry;     // see PlanOptions
    bool has_timeout;   // jtr must hear of each start before the test can block its thread
    unsigned bail;      // as PlanOptions.bail
    bool has_bail_flag; // among `extra_args`, for `bail`
    StrList extra_args;
    DebugMode debug; // when it is on, `launch` has the flags of the runner's `debugging`
    // NULL for a line that is pasted into a terminal, which gets the framework's normal output.
    const Reporting *reporting;
    const Host *host; // for jtr's own variables; NULL along with `reporting`
} RunnerRequest;

typedef struct {
    Str path; // inside Reporting.folder
    Str text;
} GeneratedFile;

typedef struct {
    Command command;            // a variable whose value has a NULL ptr is removed
    Array(GeneratedFile) files; // written before the process starts
    StrList notices;            // what the user should know, such as an option that has no effect
} RunnerCommand;

typedef struct {
    void *context;
    void (*on_frame)(void *context, Str json);
    // Writes a file of Reporting.folder, for injected code that waits for it.
    void (*answer)(void *context, Str name, Str text);
} FrameSink;

// Makes frames in C, for what no injected code can report. All three functions are required.
typedef struct {
    // The arena and the request live as long as the process. Returns the state for the other two.
    void *(*open)(Arena *arena, const RunnerRequest *request, FrameSink sink);
    // One line of output, without its line break. One of over 16 MiB comes in parts.
    void (*on_line)(void *state, Str line, bool is_stderr);
    // After the last line and frame, while Reporting.folder still exists. It may return the text
    // that explains a bad end better than the end of stderr does.
    Str (*on_exit)(void *state, int64_t exit_code);
} OutputReader;

// How a framework takes part in a run of a folder; see "Finding files" in docs/reporters.md.
typedef enum {
    FINDS_NO_FILES, // it is given the predicted files
    FINDS_AND_ASKS, // injected code passes what it finds through chooseFiles
    // The same, but its patterns are plain data. So it is started without a predicted file only to
    // give its verdict on a whole project that has none.
    FINDS_AS_PREDICTED,
    FINDS_AND_RUNS, // nothing can come between its search and its run
} FileFinding;

struct Runner {
    RunnerCommand (*command)(Arena *out, const RunnerRequest *request);
    // The newest version that it was tested with. A later major version, or before 1.0 a later
    // minor one, gets no warm runner and no update of part of a file's snapshots.
    Version tested_version;
    // Its flags that update snapshots, as in FlagGroup.names; NULL if it has no snapshots. With
    // them, part of a file is updated only in a run, whose injected code must keep the rest.
    const char *update_flags;
    bool update_takes_mode; // they can have a value that declines, as in `--update=none`
    // The first version in which an update keeps all snapshots of the tests that its own filter
    // skips. It is zero if none does.
    Version spares_filtered_since;
    const char *options_variable; // holds further flags, which its runtime reads; may be NULL
    // Its flags that filter tests by name, as in FlagGroup.names; may be NULL. The script's are
    // taken out of the launch for tests that were picked by line or id, and the first of them for
    // a printed line that needs it.
    const char *filter_flags;
    // Its flag that stops a run at a failure; may be NULL. One that ends with `=` takes a number.
    const char *bail_flag;
    FileFinding finding;
    // With FINDS_AND_RUNS: for RunnerRequest.only_searches it runs nothing, and sends `found`.
    bool can_only_search;
    // What joins the titles that its name flag is matched against; empty when a pattern is not
    // matched against full names. NULL when the flag takes no regex, so tests must be named.
    Str (*title_separator)(Version version);
    // Its injected code applies each file's picks, so files with different picks share a process.
    bool selects_tests;
    // Its injected code takes the files from the request, so any number fit, unless `is_untested`.
    bool reads_file_list;
    // One file that cannot load keeps the others from running. They are tried again without it,
    // or in halves when no frame names the broken file.
    bool stops_at_broken_file;
    // Its stdout and stderr are its own report, and are shown only as the cause of an error.
    bool hides_output;
    // Its reader needs stdout and stderr in the order in which they were written.
    bool merges_output;
    // The start of a line that it prints before all else, and that is not shown; may be NULL.
    const char *banner;
    // To its injected code a suite is a test with subtests, so the request names the suites.
    bool runs_suites_as_tests;
    // Its injected code sends `inputs` frames.
    bool records_inputs;
    // It loads much code of its own through Node's loaders.
    bool gains_from_compile_cache;
    // Outside a search it runs any file that it is given, whatever its config says.
    bool runs_any_file;
    // It starts the config's servers and global set-up even when it then finds no file.
    bool sets_up_before_search;
    // A file of reporters/ that Node loads first to keep the process for further runs; may be NULL.
    const char *warm_script;
    // Its injected code can wait for a run, so a new process is started after each; see
    // reporters/warm/standby.cjs.
    bool can_stand_by;
    int warm_since; // the first major version that either of these two works with
    // Its tests drive a whole application, so a watch leaves them until they are asked for.
    bool is_end_to_end;
    const OutputReader *reader; // may be NULL
    Debugging debugging;
    Measuring measuring;
};

bool runner_is_untested(const Runner *runner, Version installed);

// The runtime, its arguments, the entry and the entry's arguments, with the folder and variables.
Command command_from_launch(Arena *out, const Launch *launch);
// Puts a command that is to be shown inside the wrappers of its script; see Launch.wrapping.
void command_wrap(Arena *out, Command *command, const Launch *launch);
void command_add(Arena *out, Command *command, Str argument);
void command_add_all(Arena *out, Command *command, StrList arguments);
// A file as an argument: relative to the command's folder, and never mistaken for an option.
Str command_file_argument(Arena *out, const Command *command, Str path);
// The value that the process will see: the command's, or else jtr's own.
Str command_variable(Arena *out, const Command *command, const Host *host, Str name);
// Its variables as changes to an environment: NAME=value, or NAME alone to remove one.
StrList command_changes(Arena *out, const Command *command);
// Adds `option` to a variable such as NODE_OPTIONS.
void command_extend_variable(Arena *out, Command *command, const Host *host, Str name, Str option);

// The value of the last `--name=value` or `--name value`; a NULL ptr when there is none.
Str arguments_value(StrList arguments, Str name);
// The values of every flag among `flags`, which is as for `arguments_have`.
StrList arguments_values(Arena *out, StrList arguments, const char *flags);
// Whether one of them is among `flags`, which is as FlagGroup.names or NULL.
bool arguments_have(StrList arguments, const char *flags);
StrList arguments_without(Arena *out, StrList arguments, const char *flags);
// The script's arguments, then the user's.
StrList runner_arguments(Arena *out, const RunnerRequest *request);
// The absolute path of a file of reporters/.
Str runner_reporter(Arena *out, const RunnerRequest *request, const char *name);
// The same as a file: URL, for an option that imports it.
Str runner_reporter_url(Arena *out, const RunnerRequest *request, const char *name);
Str runner_file_url(Arena *out, Str path);
// The words in NODE_OPTIONS that make Node load the file first.
Str runner_require_option(Arena *out, Str path);
// The same for an ES module.
Str runner_import_option(Arena *out, Str path);
// Adds `flag=value` as one argument, unless the value is empty.
void command_add_option(Arena *out, Command *command, const char *flag, Str value);
// For a name flag that cannot tell tests with the same titles apart: says so if that matters.
void runner_note_twins(Arena *out, const RunnerRequest *request, RunnerCommand *made);
