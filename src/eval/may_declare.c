// Guesses from names alone whether calling something may declare a test. A wrong yes costs time;
// a wrong no leaves a test to be found by a run.
#include "eval/interpreter.h"

Source *source_of_lazy(Eval *eval, const Lazy *lazy) {
    Lazy *root = lazy->root;
    if (!root->is_resolved) root->imported = import_source(eval, root->source, root->key);
    root->is_resolved = true;
    return root->imported;
}

bool import_may_declare(Eval *eval, const Lazy *lazy, bool through_its_imports) {
    Source *source = source_of_lazy(eval, lazy);
    if (!source) return false;
    if (!through_its_imports) return eval->hooks.may_declare(source);
    if (!source->document) return false;
    ImportReach *reach = reach_of(eval->sources, source, eval->hooks.may_declare);
    if (!lazy->root->is_searched) array_push(eval->arena, &eval->reaches, reach);
    lazy->root->is_searched = true;
    return reach->flags & REACHES_TESTS;
}

static bool may_declare(Eval *eval, Value value, bool looks_inside);

static bool mention_may_declare(Eval *eval, const Closure *closure, Mention mention) {
    Str name = {closure->scope->module->source->text.ptr + mention.start, mention.length};
    if (mention.is_method) {
        return eval->hooks.declaring_method && str_is(name, eval->hooks.declaring_method) &&
               !document_calls_regex(closure->scope->module->source->document, mention);
    }
    const Property *variable = scope_find(closure->scope, name);
    if (!variable && !mention.is_called) return false;
    if (!variable) variable = properties_find(&eval->globals->properties, name);
    Value value;
    if (variable && may_declare(eval, variable->value, mention.is_called)) return true;
    if (!variable)
        return eval->hooks.global && eval->hooks.global(eval, name, &value) &&
               may_declare(eval, value, false);
    bool is_undecided = variable->value.kind == VALUE_LAZY || variable->value.kind == VALUE_UNKNOWN;
    return is_undecided && mention.is_called && eval->hooks.stand_in &&
           eval->hooks.stand_in(eval, name, &value);
}

// A function uses the same few names over and over.
typedef struct {
    Mention slots[32];
} RecentMentions;

static bool is_repeated(RecentMentions *recent, Str text, Mention mention) {
    if (mention.is_method || mention.length == 0) return false;
    const char *name = text.ptr + mention.start;
    Mention *slot =
        &recent->slots[((uint8_t)name[0] + 3U * mention.length) % COUNT_OF(recent->slots)];
    if (slot->length == mention.length && slot->is_called == mention.is_called &&
        memcmp(text.ptr + slot->start, name, mention.length) == 0)
        return true;
    *slot = mention;
    return false;
}

bool module_reaches_tests(Eval *eval, Module *module) {
    if (!module->reach) {
        module->reach = reach_of(eval->sources, module->source, eval->hooks.may_declare);
        array_push(eval->arena, &eval->reaches, module->reach);
    }
    return module->reach->flags & REACHES_TESTS;
}

// A library's own functions call each other by the thousand, so its imports answer for them.
static bool is_library_function(Eval *eval, const Closure *closure) {
    Module *module = closure->scope->module;
    if (closure->scope->parent || module == eval->module_list.items[0]) return false;
    return !module_reaches_tests(eval, module);
}

static bool closure_may_declare(Eval *eval, Closure *closure) {
    if (closure->visited == eval->search || is_library_function(eval, closure)) return false;
    closure->visited = eval->search;
    const Document *document = closure->scope->module->source->document;
    RecentMentions recent = {0};
    for (size_t i = document_first_mention(document, closure->node->start);
         i < document->prescan.mentions.count; i++) {
        Mention mention = document->prescan.mentions.items[i];
        if (mention.start >= closure->node->end) break;
        if (is_repeated(&recent, document->text, mention)) continue;
        if (mention_may_declare(eval, closure, mention)) return true;
    }
    return false;
}

static bool object_may_declare(Eval *eval, Object *object, bool looks_inside) {
    if (object->kind == OBJECT_NATIVE) return object->native->declares;
    if (object->kind == OBJECT_FUNCTION) return closure_may_declare(eval, object->closure);
    if (object->kind == OBJECT_CHOICE) {
        return may_declare(eval, object->items.items[0], false) ||
               may_declare(eval, object->items.items[1], false);
    }
    enum { MOST_MEMBERS = 64 };
    for (; looks_inside && object; object = object->prototype) {
        for (size_t i = 0; i < object->properties.list.count && i < MOST_MEMBERS; i++) {
            if (may_declare(eval, object->properties.list.items[i]->value, false)) return true;
        }
    }
    return false;
}

static bool may_declare(Eval *eval, Value value, bool looks_inside) {
    value = peek(value);
    if (value.kind == VALUE_LAZY) return import_may_declare(eval, value.lazy, false);
    if (value.kind != VALUE_OBJECT || !enter(eval)) return false;
    bool may = object_may_declare(eval, value.object, looks_inside);
    leave(eval);
    return may;
}

bool eval_may_declare(Eval *eval, Value function) {
    // The functions that a search found harmless stay so for the next, until a value changes.
    bool may = eval->hooks.may_declare && may_declare(eval, function, false);
    eval->search += may;
    return may;
}

bool code_may_declare(Eval *eval, Scope *scope, const Node *node) {
    Closure closure = {.node = node, .scope = scope};
    return eval_may_declare(eval, value_object(&(Object){OBJECT_FUNCTION, .closure = &closure}));
}

static bool holds_declarer(Eval *eval, Value value) {
    if (!value_is(value, OBJECT_PLAIN)) return eval_may_declare(eval, value);
    const Properties *members = &value.object->properties;
    for (size_t i = 0; i < members->list.count; i++) {
        Value member = members->list.items[i]->value;
        if (value_is(member, OBJECT_NATIVE) &&
            (member.object->native->declares || member.object->native->enables))
            return true;
    }
    return false;
}

bool is_given_declarer(Eval *eval, const Call *call) {
    for (size_t i = 0; i < call->arguments.count; i++) {
        Value argument = peek(call->arguments.items[i]);
        if (value_is(argument, OBJECT_NATIVE) && argument.object->native->enables) return true;
        if (argument.kind == VALUE_OBJECT && holds_declarer(eval, argument)) return true;
    }
    return false;
}
