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

typedef void ShellWriter(StrBuf *line, Str word);

// One shell's syntax.
typedef struct {
    ShellWriter *add_word;
    // The command leaves the shell's own folder and variables as they were.
    void (*add_command)(StrBuf *line, const ShellCommand *command);
    // Whether some line can hold this word; NULL if every word can be written.
    bool (*can_carry)(Str word);
} Shell;

// sh, bash, dash, ksh and zsh.
extern const Shell shell_posix;
extern const Shell shell_fish;
// 7.3 or later: earlier versions drop the double quotes in a program's arguments.
extern const Shell shell_powershell;
// At its prompt, not in a batch file.
extern const Shell shell_cmd;

// A reference stands in a word for the value of a variable, which the shell puts in its place.
Str reference_to(Arena *out, Str name);
// Returns the text before the next reference and takes both from `rest`. `name` may become empty.
Str reference_cut(Str *rest, Str *name);
bool references_are_in(Str text);
// The text with `${NAME}` for each reference.
Str references_spell(Arena *out, Str text);
// Adds a word in pieces: text through `add_text`, and each name between `open` and `close`.
void shell_add_pieces(StrBuf *line, Str word, ShellWriter *add_text, const char *open,
                      const char *close);

// For sh, fish, powershell or cmd; otherwise NULL.
const Shell *shell_named(Str name);

// Whether the word is not empty, and holds only ASCII letters, digits, `_` and `punctuation`.
bool shell_word_has_only(Str word, const char *punctuation);
// Whether the variable is a PATH that the command puts folders before.
bool shell_is_extended_path(const ShellCommand *command, ShellVariable variable);
// That variable; NULL if the folders go before the shell's own PATH.
const ShellVariable *shell_extended_path(const ShellCommand *command);
// Adds `NAME=value ` for each variable, and for PATH with the command's folders.
void shell_add_assignments(StrBuf *line, const ShellCommand *command, ShellWriter *add_word,
                           ShellWriter *add_folder);
bool shell_can_carry(const Shell *shell, const ShellCommand *command);
