// Map and Set.
#include "eval/builtins/builtins.h"

static void put(Eval *eval, Value collection, Value key, Value value, Presence presence) {
    Object *object = collection.object;
    size_t index;
    key = eval_force(eval, key);
    if (key.kind == VALUE_NUMBER && key.number == 0) key.number = 0; // -0 is stored as 0
    // An unknown key is taken to be a new one: tables rarely repeat theirs.
    if (key.kind == VALUE_UNKNOWN || list_find(eval, collection, key, &index) != TRUTH_YES) {
        list_add(
            eval, object,
            with_presence(object->kind == OBJECT_MAP ? pair_new(eval, key, value) : key, presence));
    } else if (object->kind == OBJECT_MAP) {
        Value old = get_property(eval, object->items.items[index], S("1"));
        object->items.items[index] =
            pair_new(eval, key, presence == PRESENT ? value : value_join(eval, old, value));
    }
}

Value construct_collection(Eval *eval, const Call *call) {
    Value collection = value_object(object_new(eval, (ObjectKind)call_variant(call)));
    Value from = call_argument(eval, call, 0);
    ValueList items = value_is_nullish(from) ? (ValueList){0} : items_of(eval, from);
    for (size_t i = 0; i < items.count; i++) {
        Value item = items.items[i];
        if (collection.object->kind == OBJECT_SET)
            put(eval, collection, item, item, item.presence);
        else
            put(eval, collection, get_property(eval, item, S("0")),
                get_property(eval, item, S("1")), item.presence);
    }
    return collection;
}

static bool is_collection(Value value) {
    return value_is(value, OBJECT_MAP) || value_is(value, OBJECT_SET);
}

static Value add(Eval *eval, const Call *call) {
    if (!is_collection(call->self)) return eval_unknown(eval);
    put(eval, call->self, call_argument(eval, call, 0), call_argument(eval, call, 1),
        change_presence(eval, call->self.object->born));
    return call->self;
}

static Value look_up(Eval *eval, const Call *call) {
    size_t index;
    Value key = call_argument(eval, call, 0);
    Truth found =
        is_collection(call->self) ? list_find(eval, call->self, key, &index) : TRUTH_UNKNOWN;
    if (found == TRUTH_UNKNOWN || !call_variant(call)) return value_of_truth(eval, found, key);
    return found == TRUTH_YES ? get_property(eval, call->self.object->items.items[index], S("1"))
                              : value_undefined();
}

static Value remove_key(Eval *eval, const Call *call) {
    if (!is_collection(call->self)) return eval_unknown(eval);
    Object *object = call->self.object;
    size_t index = 0;
    Truth found = call->arguments.count
                      ? list_find(eval, call->self, call_argument(eval, call, 0), &index)
                      : TRUTH_UNKNOWN;
    if (found == TRUTH_NO) return value_boolean(false);
    bool is_sure = found == TRUTH_YES && change_presence(eval, object->born) == PRESENT;
    Object kept = {.born = UINT32_MAX};
    for (size_t i = 0; i < object->items.count; i++) {
        bool may_go = found == TRUTH_UNKNOWN || i == index;
        if (!may_go || !is_sure)
            list_add(eval, &kept,
                     with_presence(object->items.items[i], may_go ? PRESENT_MAYBE : PRESENT));
    }
    object->items = kept.items;
    object->is_inexact = kept.is_inexact;
    return value_of_truth(eval, found, value_undefined());
}

const Native collection_methods[] = {
    NATIVE("set", add),
    NATIVE("add", add),
    NATIVE("has", look_up),
    NATIVE("get", look_up, true),
    NATIVE("delete", remove_key),
    NATIVE("clear", remove_key),
    NATIVE("forEach", for_each),
    NATIVE("keys", list_view, VIEW_KEYS),
    NATIVE("values", list_view, VIEW_VALUES),
    NATIVE("entries", list_view, VIEW_ENTRIES),
    {0},
};
