// Replaces the values of variables in what is about to be stored, each by `${NAME}`.
#pragma once

#include "engine/hidden_values.h"

typedef struct {
    VariableList variables;
    Map pieces; // a Variable for each stretch of a long secret
} Mask;

// Hides the variables that have one of these values, a long value or a credential.
Mask mask_new(Arena *out, VariableList variables, StrList values);
// A text without such a value is returned as it is.
Str mask_apply(Arena *out, const Mask *mask, Str text);
