// Lists of values: arrays, arguments, and whatever can be iterated.
#include "eval/interpreter.h"

#include "base/utf8.h"

void list_add(Eval *eval, Object *list, Value item) {
    eval->steps++;
    if (list->is_lost) lose_value(eval, item);
    if (list->items.count >= LONGEST_LIST) {
        if (list->items.count > LONGEST_LIST) return;
        item = with_presence(eval_unknown(eval), PRESENT_MANY);
    }
    // The real turn that follows a trial turn adds the item that stands for all of them.
    bool is_tried = eval->condition.is_trial && list->born < eval->condition.repeats_since;
    list->is_inexact |= item.presence != PRESENT;
    if (!is_tried) array_push(eval->arena, &list->items, item);
}

void list_forget(Eval *eval, Object *list) {
    if (!list->is_lost) lose_values(eval, list->items);
    list->items = (ValueList){0};
    list->is_inexact = true;
    array_push(eval->arena, &list->items, with_presence(eval_unknown(eval), PRESENT_MANY));
}

bool items_are_exact(ValueList items) {
    for (size_t i = 0; i < items.count; i++) {
        if (items.items[i].presence != PRESENT) return false;
    }
    return true;
}

Value eval_new_array(Eval *eval, ValueList items) {
    Object *array = object_new(eval, OBJECT_ARRAY);
    for (size_t i = 0; i < items.count; i++) list_add(eval, array, items.items[i]);
    return value_object(array);
}

ValueList arguments_of(Eval *eval, size_t count, const Value *values) {
    ValueList list = {arena_new_array(eval->arena, Value, count), count, count};
    for (size_t i = 0; i < count; i++) list.items[i] = present(values[i]);
    return list;
}

Value pair_new(Eval *eval, Value key, Value value) {
    Object *pair = object_new(eval, OBJECT_ARRAY);
    pair->items = arguments_of(eval, 2, (Value[]){key, value});
    return value_object(pair);
}

ValueList items_of(Eval *eval, Value iterable) {
    iterable = eval_force(eval, iterable);
    if (value_is(iterable, OBJECT_ARRAY) || value_is(iterable, OBJECT_SET) ||
        value_is(iterable, OBJECT_MAP)) {
        return iterable.object->items;
    }
    ValueList items = {0};
    if (iterable.kind != VALUE_STRING || iterable.string.len > LONGEST_LIST) {
        array_push(eval->arena, &items, with_presence(unknown_from(eval, iterable), PRESENT_MANY));
        return items;
    }
    for (size_t at = 0; at < iterable.string.len; eval->steps++) {
        size_t start = at;
        utf8_next(iterable.string, &at);
        array_push(eval->arena, &items, value_string(str_slice(iterable.string, start, at)));
    }
    return items;
}

ValueList eval_items(Eval *eval, Value iterable) {
    ValueList items = items_of(eval, iterable);
    ValueList forced = {0};
    for (size_t i = 0; i < items.count; i++, eval->steps++) {
        array_push(eval->arena, &forced,
                   with_presence(eval_force(eval, items.items[i]), items.items[i].presence));
    }
    return forced;
}
