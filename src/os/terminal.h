// The program's standard output and error, and the terminal that may be behind them.
#pragma once

#include "base/str.h"

typedef enum { STREAM_OUT, STREAM_ERR } Stream;

typedef enum {
    STREAM_OPEN,
    STREAM_CLOSED, // its reader has gone, as `head` does
    STREAM_FAILED, // such as a full disk
} StreamState;

typedef struct {
    size_t columns;
    size_t rows;
} TerminalSize;

bool terminal_is_attached(Stream stream);
// As it is now; 80 by 24 when it is not known.
TerminalSize terminal_size(Stream stream);
// Writes all of the text, waiting for a slow reader.
StreamState terminal_write(Stream stream, Str text);
// Notices a reader that has gone without writing anything.
bool terminal_reader_is_gone(Stream stream);

// False in a background job, which the system would stop for touching the terminal's input.
bool job_owns_terminal(void);
// Whether whoever started jtr, such as nohup, wants it to ignore the signal.
bool job_ignores(int signal_number);
// As Ctrl-Z does. Returns when the job is continued.
void job_suspend(void);
