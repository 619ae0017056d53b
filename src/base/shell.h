// Command lines for people to paste into a shell. Whatever a word holds, it arrives as that one
// word, and the line has no character that a terminal would act on.
#pragma once

#include "base/str.h"

typedef struct {
    Str name;
    Str value;
} ShellVariable;

typedef struct {
    StrList argv;
    Str cwd; // absolute; empty to stay in the shell's folder
    Array(ShellVariable) variables;
    StrList path_folders; // put before PATH
} ShellCommand;

// One shell's syntax.
typedef struct {
    void (*add_word)(StrBuf *line, Str word);
    // The command leaves the shell's own folder and variables as they were.
    void (*add_command)(StrBuf *line, const ShellCommand *command);
} Shell;

// sh, bash, dash, ksh and zsh.
extern const Shell shell_posix;
