// What a command that starts no framework does, as far as its words tell.
#pragma once

#include "project/start.h"

typedef enum {
    ROLE_WORK,      // it may change what the tests see
    ROLE_CHECK,     // a linter, a formatter or a type check
    ROLE_CONDITION, // it only succeeds or fails
    ROLE_NONE,      // it only prints
    ROLE_FAN_OUT,   // it runs the test scripts of other packages
    ROLE_JTR,
} Role;

Role role_of_command(Workspace *workspace, Str cwd, WordList words);
// Whether it is a package manager or a task runner.
bool command_can_reach_packages(WordList words);
// Whether such a command starts a program there, as `pnpm -r exec` does, and no script.
bool command_executes_in_packages(WordList words);
// Whether a command of jtr's runs tests, and has no target or flag that chooses among them.
bool jtr_command_runs_all(WordList words);
// The words of such a command that may name a script or a task, as they do not say where to run it.
StrList command_task_words(Arena *out, WordList words);
// Those that are named like tests. They are in the scratch arena.
StrList command_test_tasks(Workspace *workspace, WordList words);
// Whether it runs something that may change data in a substitution, a sourced file or a trap.
bool command_hides_work(Workspace *workspace, const Start *context, WordList words);
// Whether it is a test runner that jtr does not know, and that starts no framework.
bool command_is_other_runner(WordList words);
// Whether a script's name says that it runs tests, as `test:wpt` does and `test:setup` does not.
bool script_name_runs_tests(Str name);
// The same, or "test" itself.
bool script_name_is_test(Str name);
// Nothing prepares after the last framework, so there a name need only tell tests from tidying up.
bool script_name_is_later_test(Str name);
bool path_is_later_test(Str path);
// The same for a command such as `node test/old.js` or `make test`.
bool command_is_later_test(WordList words);
