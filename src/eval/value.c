#include "eval/native.h"

#include <math.h>

static Truth truth_of(bool fact) {
    return fact ? TRUTH_YES : TRUTH_NO;
}

// Whether a partly known string has any known text.
static bool has_known_text(Str text) {
    bool in_hole = false;
    for (size_t i = 0; i < text.len; i++) {
        if (text.ptr[i] == HOLE_OPEN || text.ptr[i] == HOLE_CLOSE)
            in_hole = text.ptr[i] == HOLE_OPEN;
        else if (!in_hole)
            return true;
    }
    return false;
}

Truth value_truth(Value value) {
    switch (value.kind) {
    case VALUE_UNDEFINED:
    case VALUE_NULL: return TRUTH_NO;
    case VALUE_BOOLEAN: return truth_of(value.boolean);
    case VALUE_NUMBER: return truth_of(value.number != 0 && !isnan(value.number));
    case VALUE_BIGINT: return truth_of(!str_is(value.string, "0"));
    case VALUE_STRING: return truth_of(value.string.len > 0);
    case VALUE_SYMBOL: return TRUTH_YES;
    case VALUE_OBJECT: return value.object->kind == OBJECT_CHOICE ? TRUTH_UNKNOWN : TRUTH_YES;
    case VALUE_UNKNOWN:
        return value.unknown->is_object || has_known_text(value.unknown->text) ? TRUTH_YES
                                                                               : TRUTH_UNKNOWN;
    default: return TRUTH_UNKNOWN;
    }
}

bool value_is_callable(Value value) {
    return value_is(value, OBJECT_FUNCTION) || value_is(value, OBJECT_CHOICE) ||
           (value_is(value, OBJECT_NATIVE) && value.object->native->call);
}

static bool is_undecided(Value value) {
    return value.kind == VALUE_UNKNOWN || value.kind == VALUE_LAZY ||
           value_is(value, OBJECT_CHOICE);
}

static bool are_same_object(const Object *a, const Object *b) {
    bool are_natives = a->kind == OBJECT_NATIVE && b->kind == OBJECT_NATIVE;
    return a == b || (are_natives && a->native == b->native && a->data == b->data);
}

Truth value_equals(Value a, Value b) {
    if (is_undecided(a) || is_undecided(b)) {
        Value other = is_undecided(a) ? b : a;
        bool is_something = value_truth(is_undecided(a) ? a : b) == TRUTH_YES;
        return is_something && value_is_nullish(other) ? TRUTH_NO : TRUTH_UNKNOWN;
    }
    if (a.kind != b.kind) return TRUTH_NO;
    switch (a.kind) {
    case VALUE_BOOLEAN: return truth_of(a.boolean == b.boolean);
    case VALUE_NUMBER: return truth_of(a.number == b.number);
    case VALUE_BIGINT:
    case VALUE_STRING: return truth_of(str_eq(a.string, b.string));
    case VALUE_SYMBOL: return truth_of(a.string.ptr == b.string.ptr);
    case VALUE_OBJECT: return truth_of(are_same_object(a.object, b.object));
    default: return TRUTH_YES;
    }
}
