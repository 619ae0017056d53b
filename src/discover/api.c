// The values that stand for a framework's modules and functions while a test file is evaluated.
#include "discover/collector.h"

#include "discover/imports.h"

static Value declarer_new(Eval *eval, Declarer declarer);

static const ApiFunction *function_named(const TestApi *api, Str name) {
    for (const ApiFunction *function = api->functions; function->name && name.len; function++) {
        if (function->name[0] == name.ptr[0] && str_is(name, function->name)) return function;
    }
    return NULL;
}

static Value call_mocker(Eval *eval, const Call *call) {
    if (call->arguments.count > 0) eval_forget_module(eval, call->arguments.items[0]);
    return call->self;
}

static Value get_from_inert(Eval *eval, Object *self, Str key) {
    static const Native mocker = {.name = "", .call = call_mocker};
    const TestApi *api = self->data;
    return str_is_any(key, api->module_mockers) ? native_new(eval, &mocker, NULL)
                                                : native_inert(eval);
}

static Value inert_new(Eval *eval, const TestApi *api) {
    static const Native native = {.name = "", .call = call_inert, .get = get_from_inert};
    return native_new(eval, &native, (void *)api);
}

static Value function_new(Eval *eval, const Framework *framework, const ApiFunction *function) {
    static const ApiModifier maker = {"", MODIFIER_DERIVE, MODE_NORMAL};
    if (function->role == ROLE_INERT) return inert_new(eval, framework->api);
    if (function->role == ROLE_TEST_MAKER)
        return declarer_new(eval, (Declarer){framework, ROLE_TEST, .awaited = &maker});
    return declarer_new(eval,
                        (Declarer){framework, .role = function->role, .mode = function->mode});
}

// Skipping outranks `only`, whichever comes first in a chain.
static void add_mode(Declarer *declarer, TestMode mode) {
    if (declarer->mode == MODE_NORMAL || declarer->mode == MODE_ONLY || mode == MODE_TODO)
        declarer->mode = mode;
}

static Value call_declarer(Eval *eval, const Call *call) {
    Declarer declarer = *(const Declarer *)call->callee->data;
    const ApiModifier *modifier = declarer.awaited;
    if (!modifier) {
        declare(eval, &declarer, call);
        return eval_unknown(eval);
    }
    if (modifier->effect == MODIFIER_RETURNS) return call_argument(eval, call, 0);
    declarer.awaited = NULL;
    if (modifier->effect == MODIFIER_EACH || modifier->effect == MODIFIER_FOR) {
        declarer.table_modifier = modifier;
        read_table(eval, &declarer, call);
    } else if (modifier->effect != MODIFIER_DERIVE) {
        Truth wanted = modifier->effect == MODIFIER_MODE_IF ? TRUTH_YES : TRUTH_NO;
        Truth truth = value_truth(call_argument(eval, call, 0));
        if (truth == TRUTH_UNKNOWN) eval_note_doubt(eval);
        if (truth == wanted) add_mode(&declarer, modifier->mode);
    }
    return declarer_new(eval, declarer);
}

static Value get_from_declarer(Eval *eval, Object *self, Str key) {
    Declarer declarer = *(const Declarer *)self->data;
    const TestApi *api = declarer.framework->api;
    if (key.len && key.ptr[0] == HOLE_OPEN) {
        eval_note_doubt(eval);
        return value_object(self);
    }
    for (const ApiModifier *modifier = api->modifiers; modifier->name; modifier++) {
        if (!str_is(key, modifier->name)) continue;
        if (modifier->effect == MODIFIER_MODE)
            add_mode(&declarer, modifier->mode);
        else if (modifier->effect != MODIFIER_PLAIN)
            declarer.awaited = modifier;
        return declarer_new(eval, declarer);
    }
    const ApiFunction *member = api->has_members ? function_named(api, key) : NULL;
    return member ? function_new(eval, declarer.framework, member) : eval_unknown(eval);
}

// `flaky ? it.skip : it` surely declares its test; only the mode is open.
static Object *join_declarers(Eval *eval, Object *a, Object *b) {
    Declarer first = *(const Declarer *)a->data;
    const Declarer *second = b->data;
    if (first.role != second->role || first.awaited != second->awaited ||
        first.owner != second->owner || first.table_modifier || second->table_modifier) {
        return NULL;
    }
    if (first.mode != second->mode) {
        first.may_be_skipped = true;
        first.mode = MODE_NORMAL;
    }
    return declarer_new(eval, first).object;
}

static Value declarer_new(Eval *eval, Declarer declarer) {
    static const Native native = {
        .name = "",
        .call = call_declarer,
        .get = get_from_declarer,
        .join = join_declarers,
        .declares = true,
    };
    Declarer *copy = arena_new(eval_arena(eval), Declarer);
    *copy = declarer;
    return native_new(eval, &native, copy);
}

static Value get_from_context(Eval *eval, Object *self, Str key) {
    const Declarer *subtest = self->data;
    return str_is(key, subtest->framework->api->subtest_method) ? declarer_new(eval, *subtest)
                                                                : native_inert(eval);
}

Value context_new(Eval *eval, const Framework *framework, TestNode *owner) {
    static const Native native = {.name = "", .get = get_from_context, .enables = true};
    Declarer *subtest = arena_new(eval_arena(eval), Declarer);
    *subtest = (Declarer){framework, ROLE_TEST, .owner = owner};
    return native_new(eval, &native, subtest);
}

static Value get_from_module(Eval *eval, Object *self, Str key) {
    const Framework *framework = self->data;
    const ApiFunction *function = function_named(framework->api, key);
    return function ? function_new(eval, framework, function) : eval_unknown(eval);
}

static Value module_new(Eval *eval, const Framework *framework) {
    static const Native native = {.name = "", .get = get_from_module, .declares = true};
    if (framework->api->module_is_test)
        return declarer_new(eval, (Declarer){framework, .role = ROLE_TEST});
    return native_new(eval, &native, (void *)framework);
}

static const Framework *own_framework(const Collector *collector) {
    return collector->assignment.project->framework;
}

static bool import_hook(Eval *eval, Str specifier, Value *exports) {
    const Framework *framework = own_framework(eval_context(eval));
    if (!str_is_any(specifier, framework->aliases)) framework = framework_of_module(specifier);
    if (framework && framework->api) *exports = module_new(eval, framework);
    return framework && framework->api;
}

static bool named_in_settings(Eval *eval, Str name, Value *value) {
    const Collector *collector = eval_context(eval);
    bool is_suite = strlist_contains(collector->assignment.suite_names, name);
    if (!is_suite && !strlist_contains(collector->assignment.test_names, name)) return false;
    *value = declarer_new(
        eval, (Declarer){own_framework(collector), .role = is_suite ? ROLE_SUITE : ROLE_TEST});
    return true;
}

static bool global_hook(Eval *eval, Str name, Value *value) {
    const Framework *framework = own_framework(eval_context(eval));
    const ApiFunction *function =
        framework->api->has_globals ? function_named(framework->api, name) : NULL;
    if (function)
        *value = function_new(eval, framework, function);
    else if (framework->marker_global && str_is(name, framework->marker_global))
        *value = module_new(eval, framework);
    else
        return named_in_settings(eval, name, value);
    return true;
}

// A `test` that comes from a package which cannot be read is a wrapped one of the framework's.
static bool stand_in_hook(Eval *eval, Str name, Value *value) {
    static const char *const unmistakable[] = {"test", "it", "describe", NULL};
    const Framework *framework = own_framework(eval_context(eval));
    const ApiFunction *function =
        str_is_any(name, unmistakable) ? function_named(framework->api, name) : NULL;
    if (!function) return named_in_settings(eval, name, value);
    *value = function_new(eval, framework, function);
    return true;
}

EvalHooks collector_hooks(Collector *collector) {
    const Project *project = collector->assignment.project;
    return (EvalHooks){
        .context = collector,
        .cwd = project->launch.cwd,
        .import = import_hook,
        .global = global_hook,
        .stand_in = stand_in_hook,
        .unknown_call = declare_guessed,
        .may_declare = source_mentions_tests,
        .declaring_method = project->framework->api->subtest_method,
    };
}

Value suite_argument(Eval *eval, const Framework *framework) {
    if (!framework->api->suites_run_later) return native_inert(eval);
    return declarer_new(eval, (Declarer){framework, .role = ROLE_TEST});
}
