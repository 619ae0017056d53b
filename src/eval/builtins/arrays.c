// The array methods that take no callback, and the Array constructor.
#include "eval/builtins/builtins.h"

#include <math.h>

static bool is_exact_array(Value value) {
    return value_is(value, OBJECT_ARRAY) && !value.object->is_inexact;
}

static bool can_change_surely(const Eval *eval, Value array) {
    return is_exact_array(array) && change_presence(eval, array.object->born) == PRESENT;
}

Value replace_items(Eval *eval, Value array, Value rearranged) {
    if (!value_is(array, OBJECT_ARRAY)) return eval_unknown(eval);
    array.object->is_inexact |= rearranged.object->is_inexact || !can_change_surely(eval, array);
    array.object->items = rearranged.object->items;
    return array;
}

static void add_range(Eval *eval, Object *list, ValueList items, size_t start, size_t end) {
    for (size_t i = start; i < end; i++) list_add(eval, list, items.items[i]);
}

static Value add_items(Eval *eval, const Call *call) {
    if (!value_is(call->self, OBJECT_ARRAY)) return eval_unknown(eval);
    Object *array = call->self.object;
    ValueList later = call_variant(call) ? array->items : (ValueList){0};
    if (later.count && eval->condition.is_trial) return eval_unknown(eval);
    if (later.count) array->items = (ValueList){0};
    for (size_t i = 0; i < call->arguments.count; i++) {
        list_add(eval, array,
                 with_presence(call->arguments.items[i], change_presence(eval, array->born)));
    }
    add_range(eval, array, later, 0, later.count);
    return get_property(eval, call->self, S("length"));
}

// After a removal that cannot be followed, any item may be gone.
static Value lose_some_items(Eval *eval, Value array) {
    if (!value_is(array, OBJECT_ARRAY)) return eval_unknown(eval);
    ValueList *items = &array.object->items;
    Value *copy = arena_new_array(eval->arena, Value, items->count);
    for (size_t i = 0; i < items->count; i++)
        copy[i] = with_presence(items->items[i], PRESENT_MAYBE);
    *items = (ValueList){copy, items->count, items->count};
    array.object->is_inexact = true;
    return eval_unknown(eval);
}

static Value remove_item(Eval *eval, const Call *call) {
    if (!can_change_surely(eval, call->self)) return lose_some_items(eval, call->self);
    ValueList *items = &call->self.object->items;
    if (items->count == 0) return value_undefined();
    items->count--;
    if (!call_variant(call)) return items->items[items->count];
    *items = (ValueList){items->items + 1, items->count, items->count};
    return items->items[-1];
}

static Value splice(Eval *eval, const Call *call) {
    ValueList items = items_of(eval, call->self);
    ValueList added = arguments_from(call, 2);
    size_t start;
    double count;
    if (!can_change_surely(eval, call->self) ||
        !position_argument(eval, call, 0, 0, items.count, &start) ||
        !integer_argument(eval, call, 1, INFINITY, &count)) {
        if (value_is(call->self, OBJECT_ARRAY))
            add_range(eval, call->self.object, added, 0, added.count);
        return lose_some_items(eval, call->self);
    }
    size_t end = start + (size_t)fmin(fmax(count, 0), (double)(items.count - start));
    Object *removed = object_new(eval, OBJECT_ARRAY);
    Object *array = call->self.object;
    add_range(eval, removed, items, start, end);
    array->items = (ValueList){0};
    add_range(eval, array, items, 0, start);
    add_range(eval, array, added, 0, added.count);
    add_range(eval, array, items, end, items.count);
    return value_object(removed);
}

static Value slice(Eval *eval, const Call *call) {
    ValueList items = items_of(eval, call->self);
    if (call->arguments.count == 0) return eval_new_array(eval, items);
    size_t start;
    size_t end;
    Value part = eval_new_array(eval, (ValueList){0});
    bool is_known = is_exact_array(call->self) &&
                    position_argument(eval, call, 0, 0, items.count, &start) &&
                    position_argument(eval, call, 1, items.count, items.count, &end);
    add_range(eval, part.object, items, is_known ? start : 0, is_known ? end : items.count);
    if (!is_known) lose_some_items(eval, part);
    return part;
}

static Value fill(Eval *eval, const Call *call) {
    if (!value_is(call->self, OBJECT_ARRAY)) return eval_unknown(eval);
    Object *array = call->self.object;
    if (call->arguments.count != 1 || change_presence(eval, array->born) != PRESENT) {
        list_forget(eval, array);
        return call->self;
    }
    for (size_t i = 0; i < array->items.count; i++, eval->steps++) {
        array->items.items[i] =
            with_presence(present(call->arguments.items[0]), array->items.items[i].presence);
    }
    return call->self;
}

static Value reverse(Eval *eval, const Call *call) {
    ValueList items = items_of(eval, call->self);
    Object *reversed = object_new(eval, OBJECT_ARRAY);
    for (size_t i = items.count; i > 0; i--) list_add(eval, reversed, items.items[i - 1]);
    return call_variant(call) ? value_object(reversed)
                              : replace_items(eval, call->self, value_object(reversed));
}

void add_flattened(Eval *eval, Object *flat, ValueList items, Presence presence, double levels) {
    if (!enter(eval)) return;
    for (size_t i = 0; i < items.count; i++) {
        Presence own = with_presence(items.items[i], presence).presence;
        Value item = levels > 0 ? eval_force(eval, items.items[i]) : items.items[i];
        bool may_be_array = item.kind == VALUE_UNKNOWN && !item.unknown->text.len;
        if (levels > 0 && value_is(item, OBJECT_ARRAY))
            add_flattened(eval, flat, item.object->items, own, levels - 1);
        else
            list_add(eval, flat,
                     with_presence(item, levels > 0 && may_be_array ? PRESENT_MANY : own));
    }
    leave(eval);
}

static Value flatten(Eval *eval, const Call *call) {
    double levels;
    if (!integer_argument(eval, call, 0, 1, &levels)) return eval_unknown(eval);
    Object *flat = object_new(eval, OBJECT_ARRAY);
    add_flattened(eval, flat, items_of(eval, call->self), PRESENT, levels);
    return value_object(flat);
}

static Value concatenate(Eval *eval, const Call *call) {
    Value joined = eval_new_array(eval, items_of(eval, call->self));
    add_flattened(eval, joined.object, call->arguments, PRESENT, 1);
    return joined;
}

static Value join(Eval *eval, const Call *call) {
    if (!is_exact_array(call->self) || is_over_budget(eval)) return eval_unknown(eval);
    Value separator = call_argument(eval, call, 0);
    Str between = separator.kind == VALUE_UNDEFINED ? S(",") : eval_text(eval, separator);
    ValueList items = eval_items(eval, call->self);
    StrBuf text = {.arena = eval->arena};
    for (size_t i = 0; i < items.count && text.len <= LONGEST_STRING; i++) {
        if (i > 0) strbuf_add(&text, between);
        if (!value_is_nullish(items.items[i])) strbuf_add(&text, eval_text(eval, items.items[i]));
    }
    return eval_from_text(eval, strbuf_str(&text));
}

static bool is_nan(Value value) {
    return value.kind == VALUE_NUMBER && isnan(value.number);
}

Truth list_find(Eval *eval, Value list, Value wanted, size_t *index) {
    ValueList items = items_of(eval, list);
    Truth found = is_over_budget(eval) ? TRUTH_UNKNOWN : TRUTH_NO;
    eval->steps += items.count / 8;
    for (*index = 0; *index < items.count && !is_over_budget(eval); ++*index) {
        Value item = items.items[*index];
        bool is_entry = value_is(list, OBJECT_MAP) && value_is(item, OBJECT_ARRAY);
        Value key = eval_force(eval, is_entry ? item.object->items.items[0] : item);
        Truth same = is_nan(key) && is_nan(wanted) ? TRUTH_YES : value_equals(key, wanted);
        if (same == TRUTH_YES && item.presence == PRESENT) return TRUTH_YES;
        if (same != TRUTH_NO) found = TRUTH_UNKNOWN;
    }
    return found;
}

static Value search(Eval *eval, const Call *call) {
    size_t index;
    Value wanted = call_argument(eval, call, 0);
    Truth found =
        call->arguments.count == 1 ? list_find(eval, call->self, wanted, &index) : TRUTH_UNKNOWN;
    if (!call_variant(call) || found == TRUTH_UNKNOWN) return value_of_truth(eval, found, wanted);
    if (found == TRUTH_NO) return value_number(-1);
    return is_exact_array(call->self) ? value_number((double)index) : eval_unknown(eval);
}

static Value item_at(Eval *eval, const Call *call) {
    double index;
    if (!is_exact_array(call->self) || !integer_argument(eval, call, 0, 0, &index))
        return eval_unknown(eval);
    ValueList items = call->self.object->items;
    if (index < 0) index += (double)items.count;
    return index >= 0 && index < (double)items.count ? items.items[(size_t)index]
                                                     : value_undefined();
}

// Iterators are arrays here, which serves every use but calling `next`.
Value list_view(Eval *eval, const Call *call) {
    ValueList items = items_of(eval, call->self);
    Object *view = object_new(eval, OBJECT_ARRAY);
    object_define(eval, view, S("next"), eval_unknown(eval), PROPERTY_HIDDEN);
    object_define(eval, view, S("toArray"), eval_unknown(eval), PROPERTY_HIDDEN);
    for (size_t i = 0; i < items.count; i++) {
        Value value = items.items[i];
        Value key = is_exact_array(call->self) ? value_number((double)i) : eval_unknown(eval);
        if (value_is(call->self, OBJECT_SET)) key = value;
        if (value_is(call->self, OBJECT_MAP)) {
            key = get_property(eval, value, S("0"));
            value = get_property(eval, value, S("1"));
        }
        if (call_variant(call) == VIEW_KEYS) value = key;
        if (call_variant(call) == VIEW_ENTRIES) value = pair_new(eval, key, value);
        list_add(eval, view, with_presence(present(value), items.items[i].presence));
    }
    return value_object(view);
}

const Native array_methods[] = {
    NATIVE("push", add_items),
    NATIVE("unshift", add_items, true),
    NATIVE("pop", remove_item),
    NATIVE("shift", remove_item, true),
    NATIVE("splice", splice),
    NATIVE("slice", slice),
    NATIVE("fill", fill),
    NATIVE("reverse", reverse),
    NATIVE("toReversed", reverse, true),
    NATIVE("flat", flatten),
    NATIVE("concat", concatenate),
    NATIVE("join", join),
    NATIVE("toString", join),
    NATIVE("includes", search),
    NATIVE("indexOf", search, true),
    NATIVE("at", item_at),
    NATIVE("keys", list_view, VIEW_KEYS),
    NATIVE("values", list_view, VIEW_VALUES),
    NATIVE("entries", list_view, VIEW_ENTRIES),
    {0},
};

static Value of_length(Eval *eval, Value length) {
    Object *array = object_new(eval, OBJECT_ARRAY);
    bool is_known =
        length.kind == VALUE_NUMBER && length.number >= 0 && length.number <= LONGEST_LIST;
    if (!is_known || is_over_budget(eval))
        list_forget(eval, array);
    else
        while (array->items.count < (size_t)length.number) list_add(eval, array, value_undefined());
    return value_object(array);
}

static Value array_of(Eval *eval, const Call *call) {
    return eval_new_array(eval, call->arguments);
}

Value construct_array(Eval *eval, const Call *call) {
    Value first = call_argument(eval, call, 0);
    bool is_length =
        call->arguments.count == 1 && (first.kind == VALUE_NUMBER || first.kind == VALUE_UNKNOWN);
    return is_length ? of_length(eval, first) : array_of(eval, call);
}

static Value array_from(Eval *eval, const Call *call) {
    Value from = call_argument(eval, call, 0);
    Value array = value_is(from, OBJECT_PLAIN) ? of_length(eval, eval_get(eval, from, S("length")))
                                               : eval_new_array(eval, items_of(eval, from));
    if (value_is(from, OBJECT_PLAIN) && from.object->properties.list.count > 1)
        list_forget(eval, array.object);
    if (call->arguments.count < 2) return array;
    return eval_new_array(eval,
                          map_items(eval, array, call_argument(eval, call, 1), call->is_statement));
}

static Value is_array(Eval *eval, const Call *call) {
    Value value = call_argument(eval, call, 0);
    return value.kind == VALUE_UNKNOWN ? unknown_from(eval, value)
                                       : value_boolean(value_is(value, OBJECT_ARRAY));
}

const Native array_statics[] = {
    NATIVE("from", array_from),
    NATIVE("of", array_of),
    NATIVE("isArray", is_array),
    {0},
};
