// One pass over the title of a table, which copies its text and fills in its placeholders.
#pragma once

#include "framework/api.h"
#include "frameworks/common/printer.h"

typedef struct {
    Eval *eval;
    Str rest;
    StrBuf out;
} Template;

Template template_start(Eval *eval, Arena *scratch, Str text);
// Copies up to the next of `markers` that is outside a hole. False, with all copied, at the end.
bool template_seek(Template *template, const char *markers);
// Copies up to the next `%` that one of `letters` follows, and returns that letter or else NUL.
char template_seek_placeholder(Template *template, const char *letters);
void template_copy(Template *template, size_t length);
void template_replace(Template *template, size_t length, Str text);
Printer template_printer(const Template *template);
// Replaces the next `length` bytes with what was printed, or makes them a hole if that is unsure.
void template_fill(Template *template, size_t length, const Printer *printer, Str printed);
// Fills the next two bytes with the row's index, counted from `first`.
void template_fill_index(Template *template, const RowTitle *row, size_t first);
Str template_finish(Template *template);

// The length of `$name.path` at the start of `text`, with names of word bytes and `also`.
size_t template_path_length(Str text, const char *also);
// Fills every %# and, if asked, every %$, and keeps %% as it is.
Str template_number_rows(Eval *eval, Arena *scratch, const RowTitle *row, bool has_ordinals);

// The values that a row offers to placeholders.
typedef struct {
    ValueList known;
    bool is_open; // any number of unknown ones follow
} RowValues;

Value row_value(Eval *eval, const RowTitle *row);
// The items of a row that is an array and is to be spread; otherwise the row itself.
RowValues row_values(Eval *eval, Arena *scratch, const RowTitle *row, bool spreads);
bool row_values_has(RowValues values, size_t index);
// Undefined past the end.
Value row_values_at(RowValues values, size_t index);

// Runs `format` with a scratch arena, and moves its result to the evaluation's arena.
Str title_with_scratch(Eval *eval, const RowTitle *row,
                       Str (*format)(Eval *eval, Arena *scratch, const RowTitle *row));
// A function's name, or `anonymous` if it has none; the text of anything else.
Str title_from_name(Eval *eval, Value argument, Str anonymous);
