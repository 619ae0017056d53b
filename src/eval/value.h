// The values of constant JavaScript. Beside the usual kinds, a value can be unknown at a location.
#pragma once

#include "base/error.h"
#include "base/map.h"

typedef struct Eval Eval;
typedef struct Object Object;
typedef struct Lazy Lazy;
typedef struct Closure Closure;
typedef struct Native Native;
typedef struct Source Source;
typedef struct Node Node;

typedef enum {
    VALUE_UNDEFINED,
    VALUE_NULL,
    VALUE_BOOLEAN,
    VALUE_NUMBER,
    VALUE_BIGINT, // `string` holds its decimal digits
    VALUE_STRING,
    VALUE_SYMBOL, // `string` holds its description
    VALUE_OBJECT,
    VALUE_UNKNOWN,
    VALUE_LAZY, // not worked out yet; the functions of eval.h never return one
} ValueKind;

// How sure it is that an item is in its list.
typedef enum {
    PRESENT,
    PRESENT_MAYBE,
    PRESENT_MANY, // stands for any number of items like it, or none
} Presence;

// In a partly known string, these bytes (never valid UTF-8) enclose the source of each hole.
#define HOLE_OPEN '\xFE'
#define HOLE_CLOSE '\xFF'

typedef struct {
    Source *source;
    const Node *node; // the expression that could not be evaluated
    Str text;         // not empty for a string that is known but for its holes
    bool is_object;   // whatever it is, it is truthy
    // For the result of an unknown call, an array of the arguments that it may build on.
    Object *wrapped;
} Unknown;

typedef struct {
    ValueKind kind;
    Presence presence;
    union {
        bool boolean;
        double number;
        Str string;
        Object *object;
        const Unknown *unknown;
        Lazy *lazy;
    };
} Value;

typedef Array(Value) ValueList;

typedef struct {
    Str key;
    Value value; // its presence says whether the key is surely there
    uint32_t flags;
    uint32_t born;
} Property;

// An ordered table, for the properties of objects and the variables of scopes.
typedef struct {
    Array(Property *) list;
    Map index;         // built once the list is long
    uint64_t key_bits; // the str_bit of every key, which spares most searches for an absent one
} Properties;

typedef enum {
    OBJECT_PLAIN,
    OBJECT_ARRAY,
    OBJECT_FUNCTION, // a function or class of the project
    OBJECT_NATIVE,   // implemented in C
    OBJECT_REGEX,    // see its `source` and `flags` properties
    OBJECT_MAP,      // its items are [key, value] arrays
    OBJECT_SET,
    OBJECT_ERROR,
    OBJECT_PROMISE, // its one item is what it resolves to
    OBJECT_CHOICE,  // one of its two items, of which at least one can be called
} ObjectKind;

struct Object {
    ObjectKind kind;
    bool is_open;    // it may have more properties than those known
    bool is_bare;    // made by Object.create(null)
    bool is_inexact; // some item is not simply PRESENT
    bool is_lost;    // skipped work may change it at any time
    uint32_t born;
    const Unknown *opened_by; // the unknown that was spread into it, if that is why it is open
    Properties properties;
    ValueList items;
    Object *prototype; // NULL except for instances, classes and Object.create
    union {
        Closure *closure;
        const Native *native;
    };
    void *data; // belongs to the native
};

static inline Value value_undefined(void) {
    return (Value){.kind = VALUE_UNDEFINED};
}

static inline Value value_null(void) {
    return (Value){.kind = VALUE_NULL};
}

static inline Value value_boolean(bool boolean) {
    return (Value){.kind = VALUE_BOOLEAN, .boolean = boolean};
}

static inline Value value_number(double number) {
    return (Value){.kind = VALUE_NUMBER, .number = number};
}

static inline Value value_string(Str string) {
    return (Value){.kind = VALUE_STRING, .string = string};
}

static inline Value value_object(Object *object) {
    return (Value){.kind = VALUE_OBJECT, .object = object};
}

static inline bool value_is(Value value, ObjectKind kind) {
    return value.kind == VALUE_OBJECT && value.object->kind == kind;
}

static inline bool value_is_nullish(Value value) {
    return value.kind == VALUE_UNDEFINED || value.kind == VALUE_NULL;
}

typedef enum { TRUTH_NO, TRUTH_YES, TRUTH_UNKNOWN } Truth;

Truth value_truth(Value value);
bool value_is_callable(Value value);
// The `===` operator.
Truth value_equals(Value a, Value b);
