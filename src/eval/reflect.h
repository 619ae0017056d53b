// What a printer of values must know beyond their properties. All values must be forced.
#pragma once

#include "eval/eval.h"

typedef enum {
    FORM_UNKNOWN,
    FORM_PLAIN,
    FORM_CLASS,
    FORM_ASYNC,
    FORM_GENERATOR,
    FORM_ASYNC_GENERATOR
} FunctionForm;

// FORM_UNKNOWN for anything but a function or class of the project.
FunctionForm eval_function_form(Value function);
// Where a function of the project is written; no node for any other value.
typedef struct {
    Source *source;
    const Node *node;
} Definition;

Definition eval_definition(Value function);
// Whether the object's own property of that name is a getter.
bool eval_is_accessor(Value object, Str key);
// Whether eval_keys leaves out something that would show: a key that is a symbol, the tag of a
// module, the lack of a prototype, or a class field with no value, which only some compilers keep.
bool eval_has_hidden_parts(Value object);
