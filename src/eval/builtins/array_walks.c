// The array methods that take a callback.
#include "eval/builtins/builtins.h"

typedef struct {
    Value callback;
    Call call;
    Value result;
} Turn;

static void take_turn(Eval *eval, void *context) {
    Turn *turn = context;
    turn->result = call_value(eval, turn->callback, turn->call);
}

// A Map's callback gets a value and its key; a Set's gets the value twice.
static ValueList callback_arguments(Eval *eval, Value list, Value item, Value index) {
    if (value_is(list, OBJECT_MAP)) {
        return arguments_of(
            eval, 3,
            (Value[]){get_property(eval, item, S("1")), get_property(eval, item, S("0")), list});
    }
    return arguments_of(eval, 3, (Value[]){item, value_is(list, OBJECT_SET) ? item : index, list});
}

ValueList map_items(Eval *eval, Value list, Value callback, bool is_statement) {
    ValueList items = items_of(eval, list);
    ValueList results = {0};
    bool knows_index = list.kind != VALUE_OBJECT || !list.object->is_inexact;
    Turns turns = {0};
    eval->busy++;
    for (size_t i = 0; i < items.count; i++) {
        bool gives_up = loop_gives_up(eval, &turns);
        if (gives_up) {
            lose_values(eval, items);
            lose_value(eval, callback);
        }
        Value item = gives_up ? with_presence(eval_unknown(eval), PRESENT_MANY) : items.items[i];
        Value index =
            knows_index && item.presence == PRESENT ? value_number((double)i) : eval_unknown(eval);
        Turn turn = {callback, .call = {.arguments = callback_arguments(eval, list, item, index),
                                        .is_statement = is_statement}};
        eval_under(eval, item.presence, take_turn, &turn);
        array_push(eval->arena, &results, with_presence(turn.result, item.presence));
        if (gives_up) break;
    }
    eval->busy--;
    return results;
}

static ValueList map_self(Eval *eval, const Call *call) {
    return map_items(eval, call->self, call_argument(eval, call, 0), call->is_statement);
}

Value for_each(Eval *eval, const Call *call) {
    map_items(eval, call->self, call_argument(eval, call, 0), true);
    return value_undefined();
}

static Value map(Eval *eval, const Call *call) {
    return eval_new_array(eval, map_self(eval, call));
}

static Value flat_map(Eval *eval, const Call *call) {
    Object *flat = object_new(eval, OBJECT_ARRAY);
    add_flattened(eval, flat, map_self(eval, call), PRESENT, 1);
    return value_object(flat);
}

static Value filter(Eval *eval, const Call *call) {
    ValueList items = items_of(eval, call->self);
    ValueList answers = map_self(eval, call);
    Object *kept = object_new(eval, OBJECT_ARRAY);
    for (size_t i = 0; i < items.count; i++) {
        Truth truth =
            i < answers.count ? value_truth(eval_force(eval, answers.items[i])) : TRUTH_UNKNOWN;
        if (truth != TRUTH_NO)
            list_add(eval, kept,
                     with_presence(items.items[i], truth == TRUTH_YES ? PRESENT : PRESENT_MAYBE));
    }
    return value_object(kept);
}

enum { FIND, FIND_INDEX, SOME, EVERY, FROM_END = 4 };

static Value find(Eval *eval, const Call *call) {
    int variant = call_variant(call) & ~FROM_END;
    ValueList items = items_of(eval, call->self);
    ValueList answers = map_self(eval, call);
    if (!items_are_exact(answers) ||
        (call->self.kind == VALUE_OBJECT && call->self.object->is_inexact))
        return eval_unknown(eval);
    for (size_t step = 0; step < answers.count; step++) {
        size_t i = call_variant(call) & FROM_END ? answers.count - 1 - step : step;
        Value answer = eval_force(eval, answers.items[i]);
        if (value_truth(answer) == TRUTH_UNKNOWN) return unknown_from(eval, answer);
        if ((value_truth(answer) == TRUTH_YES) == (variant == EVERY)) continue;
        if (variant >= SOME) return value_boolean(variant == SOME);
        return variant == FIND ? items.items[i] : value_number((double)i);
    }
    if (variant >= SOME) return value_boolean(variant == EVERY);
    return variant == FIND ? value_undefined() : value_number(-1);
}

static Value reduce(Eval *eval, const Call *call) {
    ValueList items = items_of(eval, call->self);
    bool has_start = call->arguments.count > 1;
    if (!has_start && (items.count == 0 || items.items[0].presence != PRESENT))
        return eval_unknown(eval);
    Value total = has_start ? call->arguments.items[1] : items.items[0];
    bool is_exact = items_are_exact(items);
    for (size_t i = has_start ? 0 : 1; i < items.count; i++) {
        if (is_over_budget(eval)) return eval_unknown(eval);
        Value index = is_exact ? value_number((double)i) : eval_unknown(eval);
        Turn turn = {call_argument(eval, call, 0),
                     .call.arguments = arguments_of(
                         eval, 4, (Value[]){total, items.items[i], index, call->self})};
        eval_under(eval, items.items[i].presence, take_turn, &turn);
        bool is_same = value_equals(total, turn.result) == TRUTH_YES;
        if (items.items[i].presence == PRESENT || is_same)
            total = turn.result;
        else
            total = items.items[i].presence == PRESENT_MAYBE ? value_join(eval, total, turn.result)
                                                             : eval_unknown(eval);
    }
    return total;
}

typedef struct {
    Value comparator;
    bool is_unknown;
} Order;

static bool comes_after(Eval *eval, Order *order, Value a, Value b) {
    order->is_unknown |= is_over_budget(eval);
    if (order->is_unknown) return false;
    eval->steps++;
    if (order->comparator.kind != VALUE_UNDEFINED) {
        Value sign = eval_number(
            eval, eval_call(eval, order->comparator, arguments_of(eval, 2, (Value[]){a, b})));
        order->is_unknown = sign.kind != VALUE_NUMBER;
        return !order->is_unknown && sign.number > 0;
    }
    Str first = eval_text(eval, a);
    Str second = eval_text(eval, b);
    order->is_unknown = text_has_holes(first) || text_has_holes(second);
    return str_compare(first, second) > 0;
}

// Stable, as JavaScript's is, and safe with a comparator that contradicts itself.
static void merge_sort(Eval *eval, Order *order, Value *items, Value *spare, size_t count) {
    if (count < 2) return;
    size_t half = count / 2;
    merge_sort(eval, order, items, spare, half);
    merge_sort(eval, order, items + half, spare, count - half);
    memcpy(spare, items, half * sizeof(Value));
    for (size_t left = 0, right = half, to = 0; left < half; to++) {
        bool takes_right = right < count && comes_after(eval, order, spare[left], items[right]);
        items[to] = takes_right ? items[right++] : spare[left++];
    }
}

static Value sort(Eval *eval, const Call *call) {
    Value sorted = eval_new_array(eval, items_of(eval, call->self));
    ValueList items = sorted.object->items;
    Order order = {.comparator = call_argument(eval, call, 0)};
    merge_sort(eval, &order, items.items, arena_new_array(eval->arena, Value, items.count),
               items.count);
    // The items are still all there, though their places are not known.
    sorted.object->is_inexact |= order.is_unknown;
    return call_variant(call) ? sorted : replace_items(eval, call->self, sorted);
}

const Native array_walks[] = {
    NATIVE("forEach", for_each),
    NATIVE("map", map),
    NATIVE("flatMap", flat_map),
    NATIVE("filter", filter),
    NATIVE("find", find, FIND),
    NATIVE("findIndex", find, FIND_INDEX),
    NATIVE("findLast", find, FIND | FROM_END),
    NATIVE("findLastIndex", find, FIND_INDEX | FROM_END),
    NATIVE("some", find, SOME),
    NATIVE("every", find, EVERY),
    NATIVE("reduce", reduce),
    NATIVE("sort", sort),
    NATIVE("toSorted", sort, true),
    {0},
};
