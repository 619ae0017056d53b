// Code that may or may not run. Both arms of an undecided branch are evaluated, one after the
// other, and whatever they change that is older than the branch becomes "the old or the new".
#include "eval/interpreter.h"

Condition eval_condition(Eval *eval) {
    return eval->condition;
}

Condition eval_inner_condition(Eval *eval) {
    Condition condition = eval->condition;
    condition.since = ++eval->clock;
    return condition;
}

void begin_condition(Eval *eval) {
    eval->condition.since = ++eval->clock;
}

Presence change_presence(const Eval *eval, uint32_t born) {
    if (born < eval->condition.repeats_since) return PRESENT_MANY;
    return born < eval->condition.since ? PRESENT_MAYBE : PRESENT;
}

void eval_under(Eval *eval, Presence presence, void (*action)(Eval *, void *), void *context) {
    if (presence == PRESENT) {
        action(eval, context);
        return;
    }
    Condition before = eval->condition;
    if (presence == PRESENT_MANY && !before.is_trial) {
        // A trial turn comes first, so that whatever one turn changes is unknown in the next.
        eval->clock++;
        eval->condition = (Condition){eval->clock, eval->clock, .is_trial = true};
        action(eval, context);
        eval->condition = before;
    }
    begin_condition(eval);
    if (presence == PRESENT_MANY) eval->condition.repeats_since = eval->clock;
    action(eval, context);
    eval->condition = before;
}

static Value join_natives(Eval *eval, Object *a, Object *b) {
    Object *joined = a->native == b->native && a->native->join ? a->native->join(eval, a, b) : NULL;
    return joined ? value_object(joined) : value_undefined();
}

// The lists' common start is sure, and each of their other items may be there.
static Value join_arrays(Eval *eval, const Object *a, const Object *b) {
    Object *joined = object_new(eval, OBJECT_ARRAY);
    size_t shared = 0;
    for (; shared < a->items.count && shared < b->items.count; shared++) {
        Value item = a->items.items[shared];
        if (value_equals(item, b->items.items[shared]) != TRUTH_YES) break;
        list_add(eval, joined, with_presence(item, b->items.items[shared].presence));
    }
    for (const Object *list = a; list; list = list == a ? b : NULL) {
        for (size_t i = shared; i < list->items.count; i++)
            list_add(eval, joined, with_presence(list->items.items[i], PRESENT_MAYBE));
    }
    return value_object(joined);
}

static void join_properties(Eval *eval, Object *joined, Object *from, Object *other) {
    for (size_t i = 0; i < from->properties.list.count; i++) {
        const Property *property = from->properties.list.items[i];
        const Property *twin = properties_find(&other->properties, property->key);
        if (properties_find(&joined->properties, property->key)) continue;
        Value value = twin ? value_join(eval, property->value, twin->value)
                           : with_presence(property->value, PRESENT_MAYBE);
        object_define(eval, joined, property->key, value, property->flags);
    }
}

static Value join_objects(Eval *eval, Object *a, Object *b) {
    enum { DEEPEST = 4 };
    if (a->kind != b->kind || a->prototype || b->prototype || a->data || b->data ||
        eval->join_depth >= DEEPEST) {
        return unknown_object(eval);
    }
    eval->steps += a->items.count + b->items.count + a->properties.list.count;
    if (a->kind == OBJECT_ARRAY) return join_arrays(eval, a, b);
    if (a->kind != OBJECT_PLAIN) return unknown_object(eval);
    Object *joined = object_new(eval, OBJECT_PLAIN);
    joined->is_open = a->is_open || b->is_open;
    eval->join_depth++;
    join_properties(eval, joined, a, b);
    join_properties(eval, joined, b, a);
    eval->join_depth--;
    return value_object(joined);
}

static bool is_option_of(Value choice, Value option) {
    return value_is(choice, OBJECT_CHOICE) &&
           (value_equals(choice.object->items.items[0], option) == TRUTH_YES ||
            value_equals(choice.object->items.items[1], option) == TRUTH_YES);
}

Value value_join(Eval *eval, Value a, Value b) {
    a = present(peek(a));
    b = present(peek(b));
    if (a.kind == VALUE_LAZY && b.kind == VALUE_LAZY && a.lazy == b.lazy) return a;
    if (value_equals(a, b) == TRUTH_YES || is_option_of(a, b)) return a;
    if (value_is(a, OBJECT_NATIVE) && value_is(b, OBJECT_NATIVE)) {
        Value joined = join_natives(eval, a.object, b.object);
        if (joined.kind == VALUE_OBJECT) return joined;
    }
    if (a.kind == VALUE_LAZY || b.kind == VALUE_LAZY) {
        Value joined = lazy_new(eval, LAZY_EITHER, a.kind == VALUE_LAZY ? a : b, S(""));
        joined.lazy->result = a.kind == VALUE_LAZY ? b : a;
        return joined;
    }
    if ((value_is_callable(a) || value_is_callable(b)) && !is_over_budget(eval)) {
        Value choice = object_wrap(eval, OBJECT_CHOICE, a);
        list_add(eval, choice.object, b);
        return choice;
    }
    // A change to the result reaches neither of the two.
    lose_values(eval, (ValueList){(Value[]){a, b}, 2, 2});
    if (a.kind == VALUE_OBJECT && b.kind == VALUE_OBJECT)
        return join_objects(eval, a.object, b.object);
    return unknown_from(eval, a.kind == VALUE_UNKNOWN ? a : b);
}

void property_store(Eval *eval, Property *property, Value value) {
    note_new_value(eval, value);
    bool is_unset = property->flags & PROPERTY_UNSET;
    property->flags &= ~(uint32_t)(PROPERTY_UNSET | PROPERTY_GETTER);
    // `let run; if (x) run = it; else run = it.skip;` never leaves it undefined.
    if (change_presence(eval, property->born) == PRESENT ||
        (is_unset && value_is_callable(value))) {
        property->value = present(value);
    } else {
        property->value =
            with_presence(value_join(eval, property->value, value), property->value.presence);
    }
    if (property->flags & PROPERTY_LOST) lose_property(eval, property);
}
