// The pure parts of JavaScript's and Node's libraries. Whatever is missing here is unknown.
#pragma once

#include "eval/interpreter.h"

// An entry of a table of functions: the name, the C function and perhaps a variant.
#define NATIVE(text, ...)                                                                          \
    { (text), .call = __VA_ARGS__ }

// properties.c: what a value inherits from the language.
Value builtin_property(Eval *eval, Value base, Str key);
// Undefined if the table lacks the name.
Value native_from(Eval *eval, const Native *table, Str name);

// Reads an argument as a whole number. False if it is unknown.
bool integer_argument(Eval *eval, const Call *call, size_t index, double fallback, double *integer);
// The same as a position in something of this length, counting from its end when negative.
bool position_argument(Eval *eval, const Call *call, size_t index, size_t fallback, size_t length,
                       size_t *position);
bool string_argument(Eval *eval, const Call *call, size_t index, Str *text);
// The arguments from `index` on.
ValueList arguments_from(const Call *call, size_t index);

Value global_value(Eval *eval, Str name);
bool node_module(Eval *eval, Str specifier, Value *exports);
Value process_new(Eval *eval);
Str url_of_path(Eval *eval, Str path);
bool path_of_url(Eval *eval, Value url, Str *path);
Value construct_url(Eval *eval, const Call *call);
Value url_to_path(Eval *eval, const Call *call);
Value path_to_url(Eval *eval, const Call *call);

// Positions count UTF-16 units.
Value string_part(Eval *eval, Str text, size_t start, size_t end);
Value regex_new(Eval *eval, Str source, Str flags);
Value construct_regex(Eval *eval, const Call *call);
Value string_replace(Eval *eval, const Call *call);
Value string_split(Eval *eval, const Call *call);
Value string_match(Eval *eval, const Call *call);
Value construct_array(Eval *eval, const Call *call);
Value construct_collection(Eval *eval, const Call *call);
Value call_parse_number(Eval *eval, const Call *call);
Value call_number_test(Eval *eval, const Call *call);
Value number_constant(Eval *eval, Object *self, Str key);
// Calls `callback` on each item as Array#map does; each result has its item's presence.
ValueList map_items(Eval *eval, Value list, Value callback, bool is_statement);

extern const Native string_methods[], string_statics[], regex_methods[];
extern const Native array_methods[], array_walks[], array_statics[], collection_methods[];
extern const Native number_methods[], number_statics[], math_functions[];
extern const Native object_methods[], object_statics[];

enum { NUMBER_IS_NAN, NUMBER_IS_FINITE, NUMBER_IS_INTEGER };

Value for_each(Eval *eval, const Call *call);
void add_flattened(Eval *eval, Object *flat, ValueList items, Presence presence, double levels);
// Gives an array the items of a rearranged copy of it, and returns the array.
Value replace_items(Eval *eval, Value array, Value rearranged);
// TRUTH_YES with its index if the list surely holds the value; a Map's items count by their keys.
Truth list_find(Eval *eval, Value list, Value wanted, size_t *index);

enum { VIEW_KEYS, VIEW_VALUES, VIEW_ENTRIES };
Value list_view(Eval *eval, const Call *call);
