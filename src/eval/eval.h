// A bounded evaluator of constant JavaScript and TypeScript, for configs and test files alike.
// It executes nothing of the project's: what would need the outside world is unknown.
#pragma once

#include "eval/reach.h"
#include "eval/value.h"

typedef struct Call Call;

// Any hook may be NULL. One that returns false leaves the matter to the evaluator.
typedef struct {
    void *context;
    Str cwd;                            // process.cwd(); unknown when empty
    Str platform;                       // process.platform; likewise
    Str (*runtime_version)(Eval *eval); // process.versions.node; likewise, and may be NULL
    // A package that the caller stands in for.
    bool (*import)(Eval *eval, Str specifier, Value *exports);
    bool (*global)(Eval *eval, Str name, Value *value);
    // What a name most likely is, when it is called but its value is unknown.
    bool (*stand_in)(Eval *eval, Str name, Value *value);
    // process.env[name]; unknown by default.
    bool (*variable)(Eval *eval, Str name, Value *value);
    // Whether a module may declare something, judging by its text. With this hook set, calls into
    // other modules are put off until their result is needed.
    bool (*may_declare)(Source *source);
    // Sees each call of something unknown whose result is not used. True if it dealt with it.
    bool (*unknown_call)(Eval *eval, const Call *call);
    // Calling a method of this name on anything may declare something.
    const char *declaring_method;
    bool keeps_wrapped; // see Unknown.wrapped
} EvalHooks;

// The evaluation and all its values live in `arena`, and borrow from `sources`.
Eval *eval_new(Arena *arena, Sources *sources, EvalHooks hooks);
Arena *eval_arena(Eval *eval);
void *eval_context(Eval *eval);

typedef struct {
    Value exports; // the namespace of an ES module, `module.exports`, or a JSON document
    Value main;    // the default export, or else `exports`
    Error error;   // the file could not be read, or is broken JSON
} ModuleResult;

// Files ending in .json or .jsonc may have comments. A module is evaluated once per Eval.
ModuleResult eval_module(Eval *eval, Str path);
// The same for a text that is not on disk. Both strings must outlive the Sources.
ModuleResult eval_module_text(Eval *eval, Str path, Str text);
// The file that `specifier` names from the file `from`, packages included; empty if there is none.
Str eval_resolve(Eval *eval, Str from, Str specifier);

// Every file that was read, or looked for and missed.
typedef struct {
    StrList paths;
    ReachList reaches; // further paths, which many evaluations share
} Dependencies;

Dependencies eval_dependencies(Eval *eval);
// Syntax errors and exceeded limits, in any file that was evaluated.
ErrorList eval_problems(Eval *eval);

// Reading values. An unknown input gives an unknown result at the same location.
Value eval_force(Eval *eval, Value value);
Value eval_get(Eval *eval, Value object, Str key);
// What `for...of` would give. Check each item's presence. An unknown has one PRESENT_MANY item.
ValueList eval_items(Eval *eval, Value iterable);
// Object.keys, as strings with a presence; an open object ends with a PRESENT_MANY unknown.
ValueList eval_keys(Eval *eval, Value value);
Value eval_call(Eval *eval, Value function, ValueList arguments);
Value eval_await(Eval *eval, Value value);
// String(value), with holes (see HOLE_OPEN) for what is unknown.
Str eval_text(Eval *eval, Value value);
// Number(value): a number or an unknown.
Value eval_number(Eval *eval, Value value);
// JSON.stringify(value): a string, undefined or an unknown.
Value eval_stringify(Eval *eval, Value value);
// Where an unknown value came from.
Location eval_location(Eval *eval, Value unknown);

// Making values.
Value eval_new_object(Eval *eval);
Value eval_new_array(Eval *eval, ValueList items);
void eval_set(Eval *eval, Value base, Str key, Value value);
// Unknown at the expression being evaluated.
Value eval_unknown(Eval *eval);
// A string; or, if the text has holes, an unknown that keeps the known parts.
Value eval_from_text(Eval *eval, Str text);
