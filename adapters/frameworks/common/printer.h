// What the printers of values in titles share. A printer that meets a value it cannot print exactly
// gives up, and the caller then leaves a hole.
#pragma once

#include "eval/reflect.h"

// Start one with {.eval = eval, .arena = scratch}, for each value.
typedef struct {
    Eval *eval;
    Arena *arena;
    bool is_unsure;
    size_t steps;
    Array(const Object *) parents; // the objects being printed, outermost first
} Printer;

// Returns an empty text, for the caller to return in turn.
Str printer_give_up(Printer *printer);
// Call once for each value. False after giving up: on an unknown, or on too much work.
bool printer_accepts(Printer *printer, Value value);
// False, with nothing entered, when the object is inside itself.
bool printer_enter(Printer *printer, Value object);
void printer_leave(Printer *printer);

// The items of an array or set, or the [key, value] pairs of a map.
ValueList printer_items(Printer *printer, Value object);
StrList printer_keys(Printer *printer, Value object);
// The key (0) or value (1) of a map's pair.
Value printer_pair_part(Printer *printer, Value pair, size_t part);
// Any property of any value; undefined for null and undefined.
Value printer_get(Printer *printer, Value value, Str key);
Str printer_function_name(Printer *printer, Value function);
// "Function", "AsyncFunction" and so on.
Str printer_function_tag(Printer *printer, Value function);
// "Object" for a plain object.
Str printer_class_name(Printer *printer, Value object);
// Whether the object or its class defines this method.
bool printer_has_method(Printer *printer, Value object, Str name);

// String(value).
Str print_text(Printer *printer, Value value);
// The same, but with the sign of -0 and the `n` of a bigint.
Str print_literal(Printer *printer, Value value);
// JSON.stringify(value) as text; "[Circular]" for a cycle.
Str print_json(Printer *printer, Value value);
// What %d, %i and %f convert a value to: a number or a bigint.
Value printer_convert_number(Printer *printer, char letter, Value value);

// Joins any number of slices: print_parts(printer, S("["), name, S("]")).
#define print_parts(printer, ...)                                                                  \
    str_join((printer)->arena,                                                                     \
             (StrList){.items = (Str[]){__VA_ARGS__},                                              \
                       .count = sizeof((Str[]){__VA_ARGS__}) / sizeof(Str)},                       \
             S(""))

// A letter, a digit or an underscore.
bool is_word_byte(char byte);
// Whether a key is ASCII and needs no quotes.
bool is_plain_key(Str key);
// Cuts a text down to `units` UTF-16 units, of which the last is an ellipsis.
Str print_shortened(Printer *printer, Str text, double units);
