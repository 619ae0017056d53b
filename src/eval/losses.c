// What skipped work could have changed turns unknown for good, so a declaration that rests on it
// casts doubt on the evaluation. So does skipped work that could have reached a test function.
#include "eval/interpreter.h"

static void add_due(Eval *eval, Value value) {
    if (value.kind == VALUE_OBJECT ? !value.object->is_lost
                                   : value.kind == VALUE_LAZY && !value.lazy->is_lost)
        array_push(eval->arena, &eval->losses.due, value);
}

static void add_all_due(Eval *eval, ValueList values) {
    for (size_t i = 0; i < values.count; i++) add_due(eval, values.items[i]);
}

static void add_call(Eval *eval, const Call *call) {
    // A built-in object's unknown method is none of the project's code.
    if (!value_is(call->self, OBJECT_NATIVE)) add_due(eval, call->self);
    add_all_due(eval, call->arguments);
}

static void add_property(Eval *eval, Property *property) {
    Value value = peek(property->value);
    add_due(eval, property->value);
    property->flags |= PROPERTY_LOST;
    // Built-in functions keep working, and an import that waits is lost when it is loaded.
    if (value_is(value, OBJECT_NATIVE) || value.kind == VALUE_LAZY) return;
    property->flags &= ~(uint32_t)(PROPERTY_UNSET | PROPERTY_GETTER);
    property->value = with_presence(eval->losses.unknown, property->value.presence);
}

static void add_properties(Eval *eval, const Properties *properties) {
    for (size_t i = 0; i < properties->list.count; i++)
        add_property(eval, properties->list.items[i]);
}

static void add_module(Eval *eval, const Module *module) {
    add_due(eval, value_object(module->record));
    if (module->namespace) add_due(eval, value_object(module->namespace));
    add_all_due(eval, module->stars);
}

static void add_globals(Eval *eval) {
    const Properties *globals = &eval->globals->properties;
    for (size_t i = 0; i < globals->list.count; i++) {
        Property *global = globals->list.items[i];
        if (!(global->flags & PROPERTY_HIDDEN)) add_property(eval, global);
    }
}

// Nothing tells which modules a library's function uses, so all those without tests go together.
static void add_libraries(Eval *eval) {
    add_globals(eval);
    if (eval->losses.has_libraries) return;
    eval->losses.has_libraries = true;
    for (size_t i = 0; i < eval->module_list.count; i++) {
        const Module *module = eval->module_list.items[i];
        if (is_library(eval, module->source)) add_module(eval, module);
    }
}

static bool imports_by_computed_name(const Source *source) {
    return source->document && source->document->prescan.has_computed_import;
}

static void add_library_code(Eval *eval, Scope *scope) {
    if (scope->is_lost) return;
    if (module_reaches_tests(eval, scope->module) ||
        imports_by_computed_name(scope->module->source))
        eval_note_doubt(eval);
    add_libraries(eval);
    for (; scope && !scope->is_lost; scope = scope->parent) {
        scope->is_lost = true;
        add_properties(eval, &scope->variables);
        if (scope->call) add_call(eval, scope->call);
    }
}

static void add_name(Eval *eval, Scope *scope, Str name) {
    map_add_key(eval->arena, &eval->losses.names, name);
    Property *variable = scope_find(scope, name);
    if (variable)
        add_property(eval, variable);
    else if (str_is(name, "require"))
        eval_note_doubt(eval);
    else if (str_is(name, "arguments") && scope_call(scope))
        add_call(eval, scope_call(scope));
    else if (str_is(name, "module") || str_is(name, "exports"))
        add_module(eval, scope->module);
}

static void add_code(Eval *eval, Scope *scope, const Node *node) {
    if (is_library(eval, scope->module->source)) {
        add_library_code(eval, scope);
        return;
    }
    if (code_may_declare(eval, scope, node)) eval_note_doubt(eval);
    const Document *document = scope->module->source->document;
    for (size_t i = document_first_mention(document, node->start);
         i < document->prescan.mentions.count; i++) {
        Mention mention = document->prescan.mentions.items[i];
        if (mention.start >= node->end) break;
        if (!mention.is_method)
            add_name(eval, scope, (Str){document->text.ptr + mention.start, mention.length});
    }
    add_globals(eval);
    if (scope_call(scope)) add_due(eval, scope_call(scope)->self);
    for (; scope; scope = scope->parent) scope->has_lost_code = true;
}

static void add_lazy(Eval *eval, Lazy *lazy) {
    lazy->is_lost = true;
    add_due(eval, lazy->result);
    if (lazy->is_done) return;
    add_due(eval, lazy->base);
    if (lazy->call) add_call(eval, lazy->call);
    add_all_due(eval, lazy->effects);
    if (lazy->kind != LAZY_IMPORT || !source_of_lazy(eval, lazy)) return;
    if (import_may_declare(eval, lazy, true) || imports_by_computed_name(lazy->imported))
        eval_note_doubt(eval);
    add_libraries(eval);
}

static void add_object(Eval *eval, Object *object) {
    if (object == eval->globals || object->kind == OBJECT_REGEX) return;
    object->is_lost = true;
    add_all_due(eval, object->items);
    if (object->kind == OBJECT_NATIVE) {
        if (object->native->declares || object->native->enables) eval_note_doubt(eval);
        return;
    }
    if (object->kind == OBJECT_FUNCTION) {
        add_code(eval, object->closure->scope, object->closure->node);
        add_due(eval, object->closure->parent);
    }
    if (object->kind == OBJECT_ARRAY || object->kind == OBJECT_MAP || object->kind == OBJECT_SET)
        list_forget(eval, object);
    else
        object->is_open = true;
    add_properties(eval, &object->properties);
    if (object->prototype) add_due(eval, value_object(object->prototype));
}

static bool begin(Eval *eval) {
    if (eval->haste != HASTE_SKIPPED) return false;
    if (eval->losses.unknown.kind != VALUE_UNKNOWN) eval->losses.unknown = eval_unknown(eval);
    return true;
}

static void finish(Eval *eval) {
    ValueList *due = &eval->losses.due;
    while (due->count > 0 && eval->haste == HASTE_SKIPPED) {
        Value value = due->items[--due->count];
        if (value.kind == VALUE_LAZY && !value.lazy->is_lost) add_lazy(eval, value.lazy);
        if (value.kind == VALUE_OBJECT && !value.object->is_lost) add_object(eval, value.object);
    }
}

void lose_value(Eval *eval, Value value) {
    lose_values(eval, (ValueList){&value, 1, 1});
}

void lose_values(Eval *eval, ValueList values) {
    if (!begin(eval)) return;
    add_all_due(eval, values);
    finish(eval);
}

void lose_call(Eval *eval, const Call *call) {
    if (!begin(eval)) return;
    add_call(eval, call);
    finish(eval);
}

void lose_code(Eval *eval, Scope *scope, const Node *node) {
    if (!begin(eval)) return;
    add_code(eval, scope, node);
    finish(eval);
}

void lose_property(Eval *eval, Property *property) {
    if (!begin(eval)) return;
    add_property(eval, property);
    finish(eval);
}

void lose_late_variable(Eval *eval, const Scope *scope, Property *variable) {
    if (scope->is_lost || (scope->has_lost_code && map_get(&eval->losses.names, variable->key)))
        lose_property(eval, variable);
}

void lose_late_module(Eval *eval, const Module *module) {
    if (!eval->losses.has_libraries || !is_library(eval, module->source) || !begin(eval)) return;
    add_module(eval, module);
    add_globals(eval);
    finish(eval);
}
