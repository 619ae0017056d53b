// How a framework is asked which files it would run, for `jtr list --verify`.
//
// It answers with JSON arrays of absolute paths, or of objects with a `file`: one array in the
// answer file, or any number of them, each on a line of its own, there or on stdout.
#pragma once

#include "framework/command.h"
#include "framework/config.h"

typedef struct {
    const Launch *launch;
    StrList arguments;  // the script's files and filters, as its shell would pass them
    OptionList options; // all of the script's flags, also those that Launch.args leaves out
    Str reporters;      // a copy of reporters/
    const Host *host;   // for jtr's own variables
    Str answer;         // a private file, which is also named in JTR_ANSWER
} ListRequest;

struct FileLister {
    Command (*command)(Arena *out, const ListRequest *request);
    bool omits_empty_files;  // it names only the files that declare a test
    bool exits_with_failure; // when a file throws, although its answer is complete
};

// The launch's command, then `subcommand` unless that is NULL.
Command list_command(Arena *out, const ListRequest *request, const char *subcommand);
// Adds `--config` and the script's flags.
void list_add_flags(Arena *out, const ListRequest *request, Command *command);
// Adds a flag of the script that a run leaves out, although it decides the files.
void list_restore_flag(Arena *out, const ListRequest *request, Command *command, const char *name);
// The absolute path of a file of reporters/.
Str list_reporter(Arena *out, const ListRequest *request, const char *name);
