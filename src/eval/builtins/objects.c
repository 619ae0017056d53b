// The functions of Object, and the methods that every object has.
#include "eval/builtins/builtins.h"

static Value view(Eval *eval, const Call *call) {
    Value object = call_argument(eval, call, 0);
    ValueList keys = eval_keys(eval, object);
    Object *list = object_new(eval, OBJECT_ARRAY);
    int variant = call_variant(call);
    for (size_t i = 0; i < keys.count; i++) {
        Value key = keys.items[i];
        Value item = variant == VIEW_KEYS ? key : key_value(eval, object, key);
        if (variant == VIEW_ENTRIES) item = pair_new(eval, key, item);
        list_add(eval, list, with_presence(present(item), key.presence));
    }
    return value_object(list);
}

static Value from_entries(Eval *eval, const Call *call) {
    Value object = eval_new_object(eval);
    ValueList entries = items_of(eval, call_argument(eval, call, 0));
    for (size_t i = 0; i < entries.count; i++) {
        Condition before = eval->condition;
        Value entry = entries.items[i];
        if (entry.presence != PRESENT) begin_condition(eval);
        set_computed(eval, object, get_property(eval, entry, S("0")),
                     get_property(eval, entry, S("1")));
        eval->condition = before;
    }
    return object;
}

static Value assign(Eval *eval, const Call *call) {
    Value target = call_argument(eval, call, 0);
    if (target.kind != VALUE_OBJECT) lose_values(eval, call->arguments);
    for (size_t i = 1; target.kind == VALUE_OBJECT && i < call->arguments.count; i++)
        copy_properties(eval, target, call_argument(eval, call, i), (StrList){0});
    return target;
}

static Value first_argument(Eval *eval, const Call *call) {
    return call_argument(eval, call, 0);
}

static Value create(Eval *eval, const Call *call) {
    Value prototype = call_argument(eval, call, 0);
    Value object = eval_new_object(eval);
    if (value_is(prototype, OBJECT_PLAIN))
        object.object->prototype = prototype.object;
    else
        object.object->is_open = prototype.kind != VALUE_NULL;
    object.object->is_bare = prototype.kind == VALUE_NULL;
    object.object->is_open |= call->arguments.count > 1;
    return object;
}

static Value define_property(Eval *eval, const Call *call) {
    Value target = call_argument(eval, call, 0);
    Value descriptor = call_argument(eval, call, 2);
    Str key;
    if (target.kind != VALUE_OBJECT) return target;
    if (!key_text(eval, call_argument(eval, call, 1), &key) ||
        !value_is(descriptor, OBJECT_PLAIN)) {
        target.object->is_open = true;
        return target;
    }
    Value getter = eval_get(eval, descriptor, S("get"));
    bool has_getter = getter.kind != VALUE_UNDEFINED;
    bool is_listed = value_truth(eval_get(eval, descriptor, S("enumerable"))) == TRUTH_YES;
    Value value = present(has_getter ? getter : get_property(eval, descriptor, S("value")));
    if (change_presence(eval, target.object->born) != PRESENT) value.presence = PRESENT_MAYBE;
    object_define(eval, target.object, key, value,
                  (has_getter ? PROPERTY_GETTER : 0) | (is_listed ? 0 : PROPERTY_HIDDEN));
    return target;
}

static Value has_own(Eval *eval, const Call *call) {
    bool is_static = call_variant(call);
    Value object = is_static ? call_argument(eval, call, 0) : call->self;
    return value_of_truth(
        eval, has_property(eval, object, call_argument(eval, call, is_static), true), object);
}

const Native object_statics[] = {
    NATIVE("keys", view, VIEW_KEYS),
    NATIVE("values", view, VIEW_VALUES),
    NATIVE("entries", view, VIEW_ENTRIES),
    NATIVE("fromEntries", from_entries),
    NATIVE("assign", assign),
    NATIVE("freeze", first_argument),
    NATIVE("seal", first_argument),
    NATIVE("create", create),
    NATIVE("defineProperty", define_property),
    NATIVE("hasOwn", has_own, true),
    {0},
};

static Value object_text(Eval *eval, const Call *call) {
    bool is_plain = value_is(call->self, OBJECT_PLAIN) && !call->self.object->is_open;
    return is_plain ? value_string(S("[object Object]")) : eval_unknown(eval);
}

const Native object_methods[] = {
    NATIVE("hasOwnProperty", has_own),
    NATIVE("toString", object_text),
    {0},
};
