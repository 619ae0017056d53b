// The state of reading one script, which script_list.c, script.c, script_groups.c and sequence.c
// share.
#pragma once

#include "project/roles.h"

// How many commands of each role have been read. The difference of two describes what lay between.
typedef struct {
    size_t roles[ROLE_JTR + 1];
    size_t starts;
    size_t steps;
    size_t other_runners;
    size_t other_tests;
    size_t later_tests;
    size_t compilers;
} Progress;

typedef struct {
    Workspace *workspace;
    StartList *starts;
    Str file; // the shell script that is being read, if any
    int depth;
    int commands;     // scripts may call each other in circles
    bool skips_steps; // the script is not one for tests, so only the framework's command may run
    StepList steps;   // those that come before the next start
    size_t roles[ROLE_JTR + 1];
    size_t work_before_last_start;
    size_t steps_before_first_start;
    bool has_loop;
    size_t compilers;     // among the commands that do work
    size_t other_runners; // likewise; see command_is_other_runner
    StepList other_tests; // the lines of those runners, which are tests and no steps
    StepList steps_before_other_test;
    bool guesses;                    // any program may start the framework that its arguments name
    StartList claims;                // of frameworks that only claim their files
    bool hands_over;                 // it has come to a command that runs other scripts' tests
    StepList steps_for_all;          // those that came before that command
    Environment environment_for_all; // that it gave to that command
    HandOverList hand_overs;         // all such commands
    StrList called_packages;         // the other folders whose "test" it runs
    bool has_unclear_call; // only the real script can tell what it gives to another package
    bool calls_jtr;        // for all tests
    bool keeps_hand_overs; // they stay in the line that the real shell is given
    // A launch is a start or a hand-over. A script that goes on after one is read a second time,
    // when it is known which launch is the last.
    bool goes_on;
    size_t launch_count; // 0 in the first reading
    size_t steps_before_last_launch;
    size_t turn;            // of the next launch; see HandOver.turn
    bool shares_turn;       // the launches that are being read start together
    bool is_side_by_side;   // the commands that are being read run together
    size_t later_tests;     // other runners that stopping the script at its last launch would miss
    bool needs_whole_shell; // one of those cannot be taken out of its line
    StepList left_out;      // the rests of lines that need their shell
} Reader;

static inline size_t reader_launches(const Reader *reader) {
    return reader->starts->count + reader->roles[ROLE_FAN_OUT] + reader->roles[ROLE_JTR];
}

static inline bool reader_is_past_launches(const Reader *reader) {
    return reader->launch_count > 0 && reader_launches(reader) >= reader->launch_count;
}

static inline size_t reader_take_turn(Reader *reader) {
    return reader->shares_turn ? reader->turn : reader->turn++;
}

enum { DEPTH_LIMIT = 8, COMMAND_LIMIT = 512 };

// script.c: the tasks in a file of the framework's own; NULL if it has none here.
const Json *folder_tasks(Workspace *workspace, Folder *folder, const Detection *detection,
                         Str *file);
Str task_command(const Json *task);
Str package_script(const Folder *package, Str name);
// script.c: the nearest package; NULL for none.
Folder *reader_package(Reader *reader, const Start *context);
void reader_count_role(Reader *reader, const Start *context, Role role);
// script.c: follows the tasks that a task names as its dependencies. `runner` is what runs one.
void reader_run_dependencies(Reader *reader, Start context, const Json *task, Str runner);
// script.c: the context inside a script of the package.
Start reader_enter_script(Reader *reader, Start context, Folder *package, Str name);
// script.c: follows a script such as `pretest`, if the package manager would run it.
void reader_run_hook(Reader *reader, Start context, Folder *package, Str prefix, Str name);
// script.c: follows a script of the nearest package. False if it has none of that name.
bool reader_run_named(Reader *reader, Start context, Str name, WordList extra, bool has_hooks);
// script.c: follows one simple command.
void reader_run_command(Reader *reader, Start context, WordList words);
// script.c: follows every command of a script, whatever the conditions, and makes no step.
// Returns whether the script changes the shell's folder, variables or options.
bool reader_predict(Reader *reader, Start *context, Str *script, WordList extra);
// script.c: applies a `cd`, an `export` or the like. False for any other command.
bool reader_change_context(Reader *reader, Start *context, WordList words);
// script.c: the words of the first command, which it takes from `script`.
WordList reader_words(Reader *reader, const Start *context, Str *script, WordList extra);

// sequence.c: reads a script into steps and starts. `extra` is appended to its last command.
void reader_run_script(Reader *reader, Start context, Str script, WordList extra);
// sequence.c: reads a script that is one test if it does more than check and hand over.
void reader_run_test(Reader *reader, Start context, Str script, WordList extra);
// sequence.c: the whole of a script as one line, for a script in which jtr sees no framework.
Script *reader_whole_line(Reader *reader, Start context, Str script, WordList extra);
