// What every command works with: the current folder, the two output streams, and exit codes.
#pragma once

#include "base/page.h"
#include "os/system.h"
#include "os/terminal.h"

typedef enum {
    EXIT_OK = 0,
    EXIT_TESTS_FAILED = 1,
    EXIT_LISTS_DIFFER = 1,
    EXIT_NOT_SHUT_DOWN = 1, // as LSP asks of a server
    EXIT_CANNOT_RUN = 2,    // bad usage, a set-up problem, or nothing matched
    EXIT_INTERRUPTED = 130,
} ExitCode;

typedef struct {
    Stream stream;
    StreamState state;
    bool can_redraw;  // a terminal on which the cursor may be moved
    StrBuf *captured; // if given, it takes the place of the stream
    Page page;        // what has not been written yet
} Output;

typedef struct {
    Arena *arena; // lives as long as the command
    const System *system;
    const Host *host; // these two are the system's
    Str cwd;
    Output out;
    Output err;
    bool is_quiet;       // errors and notes are then cut, and in the end left out
    size_t remark_bytes; // that those have taken so far
} Cli;

Cli cli_new(Arena *arena, const System *system);
// One that adds both its streams to `text`, plainly.
Cli cli_capturing(Arena *arena, const System *system, StrBuf *text);
// One that writes where the model does.
Cli cli_like(Arena *arena, const Cli *model);
// Writes the page and empties it. After a failure, nothing more is written.
void output_flush(Output *output);

// These write to standard error at once.
void cli_print_error(Cli *cli, Error error);
void cli_print_note(Cli *cli, Error note);
void cli_print_errors(Cli *cli, ErrorList errors);
