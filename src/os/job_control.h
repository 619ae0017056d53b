// The shell's job control, where there is one.
#pragma once

#include <stdbool.h>

// False in a background job, which the system would stop for touching the terminal's input.
bool job_owns_terminal(void);
// Whether whoever started jtr, such as nohup, wants it to ignore the signal.
bool job_ignores(int signal_number);
// As Ctrl-Z does. Returns when the job is continued.
void job_suspend(void);
