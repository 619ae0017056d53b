// Follows the commands that run several scripts, such as `run-s` and `concurrently`.
#pragma once

#include "project/script_names.h"

// For scripts that run one after another.
void reader_run_each(Reader *reader, Start context, WordList words, NameSyntax syntax);
// For those that run side by side.
void reader_run_together(Reader *reader, Start context, WordList words, NameSyntax syntax);
