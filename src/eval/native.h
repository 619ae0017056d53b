// Functions written in C, and what they may ask about the evaluation that calls them.
#pragma once

#include "eval/eval.h"
#include "eval/source.h"

struct Call {
    Object *callee;
    Value self;
    ValueList arguments; // may be lazy: read them with call_argument
    bool is_new;
    bool is_statement; // the result is not used
};

struct Native {
    const char *name;
    Value (*call)(Eval *eval, const Call *call);
    int variant;           // lets one C function serve several names
    const Native *members; // ends with an entry without a name
    // Any other property. Without this they are unknown.
    Value (*get)(Eval *eval, Object *self, Str key);
    // One function that stands for either of two of this kind, or NULL if there is none.
    Object *(*join)(Eval *eval, Object *a, Object *b);
    bool declares; // calling it, or a property of it, may declare something
    bool enables;  // a function that is given it may declare something
};

static inline int call_variant(const Call *call) {
    return call->callee->native->variant;
}

Value native_new(Eval *eval, const Native *native, void *data);
// Forced; undefined past the last one.
Value call_argument(Eval *eval, const Call *call, size_t index);
// Accepts every call and property, and runs no callback.
Value native_inert(Eval *eval);
Value call_inert(Eval *eval, const Call *call);

// A call or import in progress.
typedef struct Frame Frame;
struct Frame {
    const Frame *outer;
    Source *source;
    const Node *node;
};

const Frame *eval_frame(Eval *eval);

// Whether the code being evaluated surely runs. The zero value means that it does.
typedef struct {
    uint32_t since;         // values made before this time may or may not get changed
    uint32_t repeats_since; // values made before this time may get changed many times
    bool is_trial;          // only finding out what a loop changes: declare nothing
} Condition;

Condition eval_condition(Eval *eval);
// The present condition, narrowed by one more branch that may not be taken.
Condition eval_inner_condition(Eval *eval);
// Runs `action` as often as a list item of this presence is there.
void eval_under(Eval *eval, Presence presence, void (*action)(Eval *, void *), void *context);

typedef enum {
    CALLBACK_NOW,
    CALLBACK_AFTER_SETUP, // code that was not evaluated may have given variables their values
} CallbackTime;

// Calls a callback that was handed over under `condition`.
void eval_callback(Eval *eval, Value function, ValueList arguments, Condition condition,
                   CallbackTime time);
// Whether calling the value may declare something, judging by the names in its text.
bool eval_may_declare(Eval *eval, Value function);
// Makes the loops in progress give up, as when the budget is spent.
void eval_spend_budget(Eval *eval);

// Lets the evaluation skip costly work that declares nothing; see haste.c.
void eval_allow_haste(Eval *eval);
void eval_note_declaration(Eval *eval);
// Notes that a declaration rests on something unknown, which skipped work might have told.
void eval_note_doubt(Eval *eval);
// False if haste has spoilt the result. Then evaluate once more, with eval_again.
bool eval_finish(Eval *eval);
Eval *eval_again(const Eval *earlier);

// Makes a module unknown from now on. It is named by a specifier, or by an `import()` of it.
void eval_forget_module(Eval *eval, Value name);
ModuleResult eval_source(Eval *eval, Source *source);
// The first call of an unknown function whose result was not used; no path if there was none.
Location eval_first_unknown_call(Eval *eval);
// As eval_text, but a value that is wholly unknown shows as the source of `node`.
Str eval_text_of(Eval *eval, Value value, Source *source, const Node *node);
