// Reading and writing properties.
#include "eval/builtins/builtins.h"

#include "base/utf8.h"

Object *object_new(Eval *eval, ObjectKind kind) {
    Object *object = arena_new(eval->arena, Object);
    object->kind = kind;
    object->born = eval->clock;
    return object;
}

Value object_wrap(Eval *eval, ObjectKind kind, Value item) {
    Object *object = object_new(eval, kind);
    list_add(eval, object, present(item));
    return value_object(object);
}

Value eval_new_object(Eval *eval) {
    return value_object(object_new(eval, OBJECT_PLAIN));
}

void object_define(Eval *eval, Object *object, Str key, Value value, uint32_t flags) {
    Property *property = properties_define(eval, &object->properties, key, value);
    property->flags = flags;
    property->born = object->born;
    if (object->is_lost) lose_property(eval, property);
}

Value unknown_new(Eval *eval, Unknown unknown) {
    return (Value){.kind = VALUE_UNKNOWN, .unknown = arena_copy(eval->arena, unknown)};
}

Value eval_unknown(Eval *eval) {
    return unknown_new(eval, (Unknown){.source = eval->source, .node = eval->node});
}

Value unknown_object(Eval *eval) {
    return unknown_new(eval, (Unknown){eval->source, eval->node, .is_object = true});
}

Value unknown_from(Eval *eval, Value cause) {
    if (cause.kind != VALUE_UNKNOWN) return eval_unknown(eval);
    if (!cause.unknown->is_object && !cause.unknown->text.len && !cause.unknown->wrapped)
        return present(cause);
    return unknown_new(eval,
                       (Unknown){.source = cause.unknown->source, .node = cause.unknown->node});
}

Value eval_from_text(Eval *eval, Str text) {
    if (text.len > LONGEST_STRING) return eval_unknown(eval);
    if (!text_has_holes(text)) return value_string(text);
    return unknown_new(eval, (Unknown){eval->source, eval->node, .text = text});
}

Value value_of_truth(Eval *eval, Truth truth, Value cause) {
    return truth == TRUTH_UNKNOWN ? unknown_from(eval, cause) : value_boolean(truth == TRUTH_YES);
}

// SIZE_MAX unless the key is an array index.
static size_t index_of_key(Str key) {
    return key.len > 1 && key.ptr[0] == '0' ? SIZE_MAX : (size_t)str_to_count(key, 999999999);
}

// Keys that are symbols start with a byte that no string has.
static bool is_symbol_key(Str key) {
    return key.len > 0 && key.ptr[0] == HOLE_CLOSE;
}

bool key_text(Eval *eval, Value key, Str *text) {
    key = eval_force(eval, key);
    if (key.kind == VALUE_SYMBOL) {
        *text = str_concat(eval->arena, (Str){&(char){HOLE_CLOSE}, 1}, key.string);
        return true;
    }
    *text = eval_text(eval, key);
    return !text_has_holes(*text);
}

static Value array_item(Eval *eval, Object *array, size_t index) {
    if (array->is_inexact) {
        lose_value(eval, value_object(array));
        return eval_unknown(eval);
    }
    return index < array->items.count ? array->items.items[index] : value_undefined();
}

static Value read_property(Eval *eval, const Property *property, Value self) {
    Value value = property->value;
    if (property->flags & PROPERTY_GETTER) value = call_value(eval, value, (Call){.self = self});
    return property->value.presence == PRESENT ? value : value_join(eval, value, value_undefined());
}

static Value object_property(Eval *eval, Value base, Str key) {
    Object *object = base.object;
    if (object->kind == OBJECT_CHOICE) {
        if (!enter(eval)) return eval_unknown(eval);
        Value first = get_property(eval, object->items.items[0], key);
        Value either = value_join(eval, first, get_property(eval, object->items.items[1], key));
        leave(eval);
        return either;
    }
    if (object->kind == OBJECT_ARRAY && index_of_key(key) != SIZE_MAX)
        return array_item(eval, object, index_of_key(key));
    bool is_open = false;
    for (const Object *holder = object; holder; holder = holder->prototype, eval->steps++) {
        const Property *property = properties_find(&holder->properties, key);
        if (property) return read_property(eval, property, base);
        is_open |= holder->is_open;
        if (holder->kind == OBJECT_FUNCTION && (str_is(key, "name") || str_is(key, "prototype")))
            break;
    }
    if (object == eval->globals) return global_value(eval, key);
    if (object->kind == OBJECT_PLAIN && object->data) return star_export(eval, object->data, key);
    Value builtin = builtin_property(eval, base, key);
    return builtin.kind == VALUE_UNDEFINED && is_open ? eval_unknown(eval) : builtin;
}

Value get_property(Eval *eval, Value base, Str key) {
    base = peek(base);
    if (base.kind == VALUE_LAZY) return lazy_new(eval, LAZY_MEMBER, base, key);
    if (base.kind == VALUE_OBJECT) return object_property(eval, base, key);
    if (base.kind == VALUE_UNKNOWN || value_is_nullish(base)) return unknown_from(eval, base);
    if (base.kind == VALUE_STRING && index_of_key(key) != SIZE_MAX) {
        size_t index = index_of_key(key);
        return index < utf16_length(base.string) ? string_part(eval, base.string, index, index + 1)
                                                 : value_undefined();
    }
    return builtin_property(eval, base, key);
}

Value eval_get(Eval *eval, Value object, Str key) {
    return eval_force(eval, get_property(eval, object, key));
}

Value get_computed(Eval *eval, Value base, Value key) {
    Str text;
    if (key_text(eval, key, &text)) return get_property(eval, base, text);
    base = peek(base);
    lose_value(eval, base);
    // `it[flaky ? 'skip' : 'only']` is still a test function.
    if (value_is(base, OBJECT_NATIVE) && base.object->native->declares)
        return get_property(eval, base, text);
    return unknown_from(eval, eval_force(eval, key));
}

static void set_item(Eval *eval, Object *array, size_t index, Value value) {
    if (array->is_inexact || index > LONGEST_LIST) {
        list_forget(eval, array);
    } else if (index >= array->items.count) {
        while (array->items.count < index) list_add(eval, array, value_undefined());
        list_add(eval, array, with_presence(present(value), change_presence(eval, array->born)));
    } else {
        Property slot = {.value = array->items.items[index], .born = array->born};
        property_store(eval, &slot, value);
        array->items.items[index] = slot.value;
    }
}

void eval_set(Eval *eval, Value base, Str key, Value value) {
    base = eval_force(eval, base);
    if (base.kind != VALUE_OBJECT || base.object->is_lost) lose_value(eval, value);
    if (base.kind != VALUE_OBJECT) return;
    Object *object = base.object;
    if (object == eval->globals) run_put_off_imports(eval);
    Property *property = properties_find(&object->properties, key);
    if (object->kind == OBJECT_ARRAY && index_of_key(key) != SIZE_MAX) {
        set_item(eval, object, index_of_key(key), value);
    } else if (object->kind == OBJECT_ARRAY && str_is(key, "length")) {
        list_forget(eval, object);
    } else if (property) {
        property_store(eval, property, value);
    } else {
        bool is_sure = change_presence(eval, object->born) == PRESENT;
        object_define(eval, object, key,
                      with_presence(present(value), is_sure ? PRESENT : PRESENT_MAYBE), 0);
    }
}

void set_computed(Eval *eval, Value base, Value key, Value value) {
    Str text;
    if (key_text(eval, key, &text)) {
        eval_set(eval, base, text, value);
        return;
    }
    base = eval_force(eval, base);
    lose_value(eval, base);
    lose_value(eval, value);
    if (value_is(base, OBJECT_ARRAY))
        list_forget(eval, base.object);
    else if (base.kind == VALUE_OBJECT)
        base.object->is_open = true;
}

Truth has_property(Eval *eval, Value base, Value key, bool own_only) {
    Str text;
    base = eval_force(eval, base);
    if (base.kind != VALUE_OBJECT || !key_text(eval, key, &text)) return TRUTH_UNKNOWN;
    if (base.object == eval->globals) run_put_off_imports(eval);
    for (const Object *holder = base.object; holder; holder = own_only ? NULL : holder->prototype) {
        const Property *property = properties_find(&holder->properties, text);
        if (property) return property->value.presence == PRESENT ? TRUTH_YES : TRUTH_UNKNOWN;
        if (holder->is_open || holder->kind != OBJECT_PLAIN || holder->data) return TRUTH_UNKNOWN;
    }
    return own_only || builtin_property(eval, base, text).kind == VALUE_UNDEFINED ? TRUTH_NO
                                                                                  : TRUTH_YES;
}

void delete_property(Eval *eval, Value base, Value key) {
    Str text;
    base = eval_force(eval, base);
    if (base.kind != VALUE_OBJECT) return;
    Properties *properties = &base.object->properties;
    bool is_known = key_text(eval, key, &text);
    if (is_known && change_presence(eval, base.object->born) == PRESENT) {
        properties_remove(eval, properties, text);
        return;
    }
    for (size_t i = 0; i < properties->list.count; i++, eval->steps++) {
        Property *property = properties->list.items[i];
        if (!is_known || str_eq(property->key, text)) property->value.presence = PRESENT_MAYBE;
    }
}

static int compare_indexes(const void *a, const void *b) {
    size_t left = index_of_key(((const Value *)a)->string);
    size_t right = index_of_key(((const Value *)b)->string);
    return (left > right) - (left < right);
}

static void add_own_keys(Eval *eval, ValueList *keys, const Object *object, bool indexes) {
    for (size_t i = 0; i < object->properties.list.count; i++, eval->steps++) {
        const Property *property = object->properties.list.items[i];
        if ((property->flags & PROPERTY_HIDDEN) || is_symbol_key(property->key)) continue;
        if ((index_of_key(property->key) != SIZE_MAX) != indexes) continue;
        array_push(eval->arena, keys,
                   with_presence(value_string(property->key), property->value.presence));
    }
}

static void add_star_keys(Eval *eval, ValueList *keys, Module *module) {
    if (module->is_searched) return;
    module->is_searched = true;
    for (size_t i = 0; i < module->stars.count && enter(eval); i++) {
        ValueList more = eval_keys(eval, module->stars.items[i]);
        for (size_t j = 0; j < more.count; j++) {
            Value key = more.items[j];
            bool is_hidden = key.kind == VALUE_STRING &&
                             (str_is(key.string, "default") ||
                              properties_find(&module->namespace->properties, key.string));
            if (!is_hidden) array_push(eval->arena, keys, key);
        }
        leave(eval);
    }
    module->is_searched = false;
}

ValueList eval_keys(Eval *eval, Value value) {
    ValueList keys = {0};
    value = eval_force(eval, value);
    bool is_open = value.kind == VALUE_UNKNOWN || value.kind == VALUE_STRING;
    if (value.kind == VALUE_OBJECT) {
        const Object *object = value.object;
        for (size_t i = 0;
             object->kind == OBJECT_ARRAY && !object->is_inexact && i < object->items.count; i++) {
            array_push(eval->arena, &keys, value_string(str_format(eval->arena, "%zu", i)));
        }
        add_own_keys(eval, &keys, object, true);
        array_sort(keys, compare_indexes);
        add_own_keys(eval, &keys, object, false);
        if (object->kind == OBJECT_PLAIN && object->data) add_star_keys(eval, &keys, object->data);
        is_open = object->is_open || object->is_inexact || object->kind == OBJECT_NATIVE ||
                  object->kind == OBJECT_CHOICE;
    }
    if (is_open)
        array_push(eval->arena, &keys, with_presence(unknown_from(eval, value), PRESENT_MANY));
    return keys;
}

Value key_value(Eval *eval, Value object, Value key) {
    if (key.kind != VALUE_STRING) return key;
    const Property *own = properties_find(&object.object->properties, key.string);
    bool is_plain = own && !(own->flags & PROPERTY_GETTER);
    return with_presence(is_plain ? own->value : get_property(eval, object, key.string),
                         key.presence);
}

void copy_properties(Eval *eval, Value target, Value from, StrList except) {
    from = eval_force(eval, from);
    ValueList keys = eval_keys(eval, from);
    for (size_t i = 0; i < keys.count; i++) {
        Value key = keys.items[i];
        if (key.kind != VALUE_STRING) {
            target.object->is_open = true;
            if (from.kind == VALUE_UNKNOWN) target.object->opened_by = from.unknown;
            if (from.kind == VALUE_OBJECT) target.object->opened_by = from.object->opened_by;
        } else if (!strlist_contains(except, key.string)) {
            Value value = key_value(eval, from, key);
            Condition before = eval->condition;
            if (key.presence != PRESENT) begin_condition(eval);
            eval_set(eval, target, key.string, value);
            eval->condition = before;
        }
    }
}
