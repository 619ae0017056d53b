// The evaluator's state, shared by its files.
#pragma once

#include "eval/native.h"

enum { LONGEST_STRING = 1 << 20, LONGEST_LIST = 1 << 18 };

enum {
    PROPERTY_HIDDEN = 1 << 0, // not enumerable
    PROPERTY_GETTER = 1 << 1,
    PROPERTY_UNSET = 1 << 2, // a variable that has not been given a value
    PROPERTY_PARAMETER = 1 << 3,
    PROPERTY_LOST = 1 << 4, // see losses.c
};

typedef struct {
    Str name;
    Str local;
} Export;

typedef struct {
    Source *source;
    Object *record;    // `module`
    Object *namespace; // NULL until an ES export is met
    ValueList stars;   // the modules of `export *`
    Array(Export) exports;
    bool is_loading;
    ImportReach *reach; // NULL until it is needed
    bool is_searched;   // a search through `stars` is under way, and may lead back here
} Module;

typedef struct Scope Scope;
struct Scope {
    Scope *parent;
    Module *module;
    Properties variables;
    bool holds_vars;
    bool is_lost;       // all its variables are; see losses.c
    bool has_lost_code; // those that the code names are
    const Call *call;   // set in a function that has its own `this`
    Object *exports;    // set in a TypeScript namespace
};

struct Closure {
    const Node *node;
    Scope *scope;
    Str name;
    Object *owner; // the class of a method
    Value parent;  // what a class extends
    uint32_t active_calls;
    uint32_t condition_at_entry;
    bool was_run_blindly;
    uint32_t visited; // by the search of eval_may_declare
};

typedef enum {
    LAZY_IMPORT,
    LAZY_DEFAULT,
    LAZY_MEMBER,
    LAZY_CALL,
    LAZY_AWAIT,
    LAZY_EITHER
} LazyKind;

struct Lazy {
    LazyKind kind;
    bool is_forcing;
    bool is_done;
    bool is_lost; // see losses.c
    Value result; // until it is done, the other option of a LAZY_EITHER
    Value base;
    Str key; // or the specifier
    Call *call;
    Source *source;
    const Node *node;
    Lazy *root; // the import that it all comes from
    // On a root: the file that it names, and whether that file's own imports were looked at.
    Source *imported;
    bool is_resolved;
    bool is_searched;
    ValueList effects; // on a root: calls that were made for their effect, and put off
    bool is_touched;   // a method of this result was called for its effect
};

typedef enum { FLOW_NORMAL, FLOW_BREAK, FLOW_CONTINUE, FLOW_RETURN, FLOW_THROW } Flow;

// The state of the function being evaluated.
typedef struct {
    Value result;
    bool has_result;
    bool is_statement;   // nobody uses the result
    unsigned maybe_left; // a bit for each Flow that an undecided branch took
    Str label;           // of the break or continue under way
    Object *yields;
} Activation;

// See haste.c.
typedef enum { HASTE_NONE, HASTE_ALLOWED, HASTE_SKIPPED, HASTE_FAILED } Haste;

// See losses.c.
typedef struct {
    ValueList due;
    Value unknown; // takes the place of every lost value
    Map names;     // that lost code mentions
    bool has_libraries;
} Losses;

struct Eval {
    Arena *arena;
    Sources *sources;
    EvalHooks hooks;
    Map modules;
    Array(Module *) module_list;
    Array(const StrList *) dependencies;
    ReachList reaches;
    ErrorList problems;
    Object *globals;
    Map imports;
    Map forgotten;         // modules, by path
    ValueList put_off;     // imports for their effect that nothing has needed yet
    bool has_plain_module; // one was loaded that they could change

    Source *source; // where the evaluation is
    const Node *node;
    const Frame *frame;
    Activation *activation;
    Condition condition;
    uint32_t clock;
    uint32_t setup_clock; // variables older than this may have been set by code never evaluated
    uint32_t search;
    uint32_t join_depth;

    uint32_t try_depth;
    uint32_t unknown_calls;
    bool is_throwing;
    Location first_unknown_call;

    size_t steps;
    size_t step_limit;
    uint32_t depth;
    uint32_t busy; // loops and calls in progress
    bool has_spent_budget;
    size_t bytes_before; // that the arena held of an earlier evaluation

    Haste haste;
    Losses losses;
    uint32_t declarations;
    uint32_t clock_at_progress; // at the latest declaration, or statement outside loops and calls
    bool is_in_plain_call;
    size_t plain_steps; // taken in calls from test code into modules without tests
};

// budget.c
// Past the soft budget, loops and calls give unknowns; straight code is still evaluated.
bool is_over_budget(Eval *eval);
void renew_budget(Eval *eval);
// False past the hard budget or the nesting limit; otherwise pair it with `leave`.
bool enter(Eval *eval);
static inline void leave(Eval *eval) {
    eval->depth--;
}

// haste.c
// A loop's count of its turns. The zero value starts it.
typedef struct {
    uint32_t declarations;
    uint32_t idle_turns; // since the latest declaration
    bool is_skipped;
} Turns;

// Asked before each turn: whether one turn for an unknown item must stand for all that are left.
bool loop_gives_up(Eval *eval, Turns *turns);
// Whether it is a module without tests.
bool is_library(const Eval *eval, Source *source);
// What a class extends, unless that would load a library for a class that declares nothing.
Value haste_force_parent(Eval *eval, Value class_value, Value parent);
// Calls one of the project's functions, unless it is not worth the work.
Value haste_call(Eval *eval, const Call *call, Value call_fully(Eval *, const Call *));

// losses.c
// Each of these does nothing until work has been skipped. From then on, whatever the evaluation
// loses sight of may be in the hands of that work.
void lose_value(Eval *eval, Value value);
void lose_values(Eval *eval, ValueList values);
void lose_call(Eval *eval, const Call *call);
void lose_code(Eval *eval, Scope *scope, const Node *node);
void lose_property(Eval *eval, Property *property);
// For a new variable or module, which code that was lost before may use.
void lose_late_variable(Eval *eval, const Scope *scope, Property *variable);
void lose_late_module(Eval *eval, const Module *module);

// conditions.c
void begin_condition(Eval *eval);
// How sure it is that a change happens to a value that was made at time `born`.
Presence change_presence(const Eval *eval, uint32_t born);
// A value that stands for either.
Value value_join(Eval *eval, Value a, Value b);
// Gives a property or variable a value, weakly if the code may not run.
void property_store(Eval *eval, Property *property, Value value);

// properties.c
Property *properties_find(const Properties *properties, Str key);
// Adds the key if it is absent.
Property *properties_define(Eval *eval, Properties *properties, Str key, Value value);
void properties_remove(Eval *eval, Properties *properties, Str key);

// objects.c
Object *object_new(Eval *eval, ObjectKind kind);
Value object_wrap(Eval *eval, ObjectKind kind, Value item);
void object_define(Eval *eval, Object *object, Str key, Value value, uint32_t flags);
// Like eval_get, but the result may be lazy.
Value get_property(Eval *eval, Value base, Str key);
Value get_computed(Eval *eval, Value base, Value key);
void set_computed(Eval *eval, Value base, Value key, Value value);
Truth has_property(Eval *eval, Value base, Value key, bool own_only);
void delete_property(Eval *eval, Value base, Value key);
// The value for one of eval_keys, with its presence.
Value key_value(Eval *eval, Value object, Value key);
void copy_properties(Eval *eval, Value target, Value from, StrList except);
// The text of a property key; false if it is unknown.
bool key_text(Eval *eval, Value key, Str *text);
// An unknown at the same place as `cause` if that is unknown; otherwise here.
Value unknown_from(Eval *eval, Value cause);
Value unknown_new(Eval *eval, Unknown unknown);
Value unknown_object(Eval *eval);
Value value_of_truth(Eval *eval, Truth truth, Value cause);

// lists.c
static inline Value present(Value value) {
    value.presence = PRESENT;
    return value;
}
static inline Value with_presence(Value value, Presence presence) {
    if (presence > value.presence) value.presence = presence;
    return value;
}
void list_add(Eval *eval, Object *list, Value item);
// After a change that cannot be followed: nothing is known of the items any more.
void list_forget(Eval *eval, Object *list);
// As eval_items, but the items may be lazy.
ValueList items_of(Eval *eval, Value iterable);
bool items_are_exact(ValueList items);
Value pair_new(Eval *eval, Value key, Value value);
ValueList arguments_of(Eval *eval, size_t count, const Value *values);

// conversions.c
Value value_from_json(Eval *eval, const Json *json);
bool text_has_holes(Str text);

// operators.c
Value apply_unary(Eval *eval, Str sign, Value operand);
Value apply_binary(Eval *eval, Str sign, Value left, Value right);

// scopes.c
Scope *scope_new(Eval *eval, Scope *parent);
Property *scope_find(const Scope *scope, Str name);
Value scope_read(Eval *eval, Scope *scope, Str name);
const Call *scope_call(const Scope *scope);

// patterns.c
typedef enum { BIND_ASSIGN, BIND_LET, BIND_VAR, BIND_PARAMETER } Binding;
void bind_pattern(Eval *eval, Scope *scope, const Node *pattern, Value value, Binding binding);
void bind_list(Eval *eval, Scope *scope, const Node *first, ValueList items, Binding binding);
void declare_variables(Eval *eval, Scope *scope, const Node *declaration);

// expressions.c
// The result may be lazy.
Value evaluate(Eval *eval, Scope *scope, const Node *node);
Value evaluate_now(Eval *eval, Scope *scope, const Node *node);
// For a place that gives an anonymous function its name.
Value evaluate_named(Eval *eval, Scope *scope, const Node *node, Str name);
Value evaluate_for_effect(Eval *eval, Scope *scope, const Node *node);
// What is spread into an object: `...(unknown && {a})` adds at most `a`.
Value evaluate_spread(Eval *eval, Scope *scope, const Node *node);
Value evaluate_key(Eval *eval, Scope *scope, const Node *key);
// The key of a NODE_MEMBER or NODE_SUBSCRIPT.
Value evaluate_access_key(Eval *eval, Scope *scope, const Node *access);
Value access_property(Eval *eval, const Node *access, Value base, Value key);
bool is_optional_chain(const Node *node);

// literals.c
Value evaluate_number(Eval *eval, const Node *node);
Value evaluate_template(Eval *eval, Scope *scope, const Node *node);
Value evaluate_object(Eval *eval, Scope *scope, const Node *node);
// Array elements or arguments, with spreads expanded.
ValueList evaluate_list(Eval *eval, Scope *scope, const Node *first);
ValueList evaluate_tagged(Eval *eval, Scope *scope, const Node *template);
void declare_enum(Eval *eval, Scope *scope, const Node *node);

// statements.c
Flow execute(Eval *eval, Scope *scope, const Node *statement);
// Runs a block's statements in `scope` itself.
Flow execute_body(Eval *eval, Scope *scope, const Node *block);
// Notes that a branch that may not have been taken ended with this flow.
void note_maybe_left(Eval *eval, Flow flow);
// Goes back to an earlier condition, unless an undecided branch has left since.
void end_condition(Eval *eval, Condition before, unsigned maybe_left_before);

// loops.c
Flow execute_loop(Eval *eval, Scope *scope, const Node *node, Str label);

// calls.c
Value evaluate_call(Eval *eval, Scope *scope, const Node *node, bool is_statement);
Value call_value(Eval *eval, Value function, Call call);
Value call_unknown(Eval *eval, const Call *call);
void note_escape(Eval *eval, Value argument);
// Runs a callback that unknown code is given, if it may matter.
void run_callback(Eval *eval, Value argument, bool iterates);
// Whether a call is of a method like forEach.
bool is_iteration(const Node *call);

// functions.c
Value closure_new(Eval *eval, Scope *scope, const Node *node, Str name);
Value closure_call(Eval *eval, const Call *call);
// What a function returns.
Value evaluate_result(Eval *eval, Scope *scope, const Node *node);
Value closure_property(Eval *eval, Object *function, Str key);

// classes.c
Value class_new(Eval *eval, Scope *scope, const Node *node, Str name);
void define_method(Eval *eval, Scope *scope, Object *target, const Node *method, Object *owner);
Value construct(Eval *eval, const Call *call);
Value call_super(Eval *eval, Scope *scope, ValueList arguments);
Value super_base(Eval *eval, Scope *scope);

// lazy.c
Value lazy_new(Eval *eval, LazyKind kind, Value base, Str key);
// Puts off a call of something imported; false if it has to be made now.
bool defer_call(Eval *eval, Value function, const Call *call, Value *result);
// Gives a lazy value's result if that is known already, and else the value itself.
Value peek(Value value);

// may_declare.c
// NULL unless the value comes from a file of the project.
Source *source_of_lazy(Eval *eval, const Lazy *lazy);
bool import_may_declare(Eval *eval, const Lazy *lazy, bool through_its_imports);
// Makes the next search start afresh, if a variable or property gets a value that could declare.
static inline void note_new_value(Eval *eval, Value value) {
    eval->search += value.kind >= VALUE_OBJECT;
}
bool code_may_declare(Eval *eval, Scope *scope, const Node *node);
bool module_reaches_tests(Eval *eval, Module *module);
// Whether an argument is a function that may declare something, or holds a declaring native.
bool is_given_declarer(Eval *eval, const Call *call);

// modules.c
Value import_module(Eval *eval, Str specifier, bool for_effect);
// NULL unless it is a file of the project.
Source *import_source(Eval *eval, const Source *from, Str specifier);
Value load_import(Eval *eval, const Lazy *import);
// Runs the imports that were put off, because something may now see their effects.
void run_put_off_imports(Eval *eval);
// A `require` or `import()` of an unknown name, which skipped work might have told.
Value import_unknown(Eval *eval, const Call *call);
Value default_export(Eval *eval, Value exports);
Value star_export(Eval *eval, Module *module, Str key);
void execute_import(Eval *eval, Scope *scope, const Node *node);
void execute_export(Eval *eval, Scope *scope, const Node *node);
bool module_variable(Eval *eval, Module *module, Str name, Value *value);
Value require_new(Eval *eval, Str path);
Value import_meta(Eval *eval);
void depend_on(Eval *eval, Str path);
