// Numbers, templates, arrays, objects and enums as written in the source.
#include "eval/interpreter.h"

#include "base/number.h"
#include "base/utf8.h"

Value evaluate_number(Eval *eval, const Node *node) {
    Str digits = str_replace(eval->arena, node->text, S("_"), S(""));
    if (!str_ends_with(digits, S("n"))) return value_number(number_from_text(digits));
    digits.len--;
    if (digits.len > 1 && digits.ptr[0] == '0') {
        double number = number_from_text(digits);
        if (!(number < 9007199254740992.0)) return eval_unknown(eval);
        digits = number_to_text(eval->arena, number);
    }
    return (Value){.kind = VALUE_BIGINT, .string = digits};
}

Value evaluate_template(Eval *eval, Scope *scope, const Node *node) {
    StrBuf text = {.arena = eval->arena};
    for (const Node *part = node->first; part && text.len <= LONGEST_STRING; part = part->next) {
        if (part->kind == NODE_STRING)
            strbuf_add(&text, part->text);
        else
            strbuf_add(&text,
                       eval_text_of(eval, evaluate(eval, scope, part), eval->source, part->first));
    }
    return eval_from_text(eval, strbuf_str(&text));
}

ValueList evaluate_tagged(Eval *eval, Scope *scope, const Node *template) {
    Object *cooked = object_new(eval, OBJECT_ARRAY);
    Object *raw = object_new(eval, OBJECT_ARRAY);
    object_define(eval, cooked, S("raw"), value_object(raw), PROPERTY_HIDDEN);
    ValueList arguments = arguments_of(eval, 1, (Value[]){value_object(cooked)});
    for (const Node *part = template->first; part; part = part->next) {
        if (part->kind == NODE_STRING) {
            list_add(eval, cooked, value_string(part->text));
            Str written = str_slice(eval->source->text, part->start, part->end);
            list_add(eval, raw, value_string(utf8_repair(eval->arena, written)));
        } else {
            array_push(eval->arena, &arguments, evaluate(eval, scope, part));
        }
    }
    return arguments;
}

ValueList evaluate_list(Eval *eval, Scope *scope, const Node *first) {
    Object list = {.born = UINT32_MAX};
    for (const Node *element = first; element; element = element->next) {
        if (element->kind == NODE_SPREAD) {
            ValueList spread = items_of(eval, evaluate(eval, scope, element->first));
            for (size_t i = 0; i < spread.count; i++) list_add(eval, &list, spread.items[i]);
        } else {
            Value item = evaluate(eval, scope, element);
            if (element->kind != NODE_BROKEN) list_add(eval, &list, item);
        }
    }
    return list.items;
}

Value evaluate_object(Eval *eval, Scope *scope, const Node *node) {
    Value object = eval_new_object(eval);
    for (const Node *member = node->first; member; member = member->next) {
        if (member->kind == NODE_SPREAD) {
            copy_properties(eval, object, evaluate_spread(eval, scope, member->first),
                            (StrList){0});
        } else if (member->kind == NODE_METHOD) {
            define_method(eval, scope, object.object, member, NULL);
        } else if (member->kind == NODE_IDENTIFIER) {
            eval_set(eval, object, member->text, evaluate(eval, scope, member));
        } else if (member->kind == NODE_PAIR) {
            Value key = evaluate_key(eval, scope, node_child(member, FIELD_KEY));
            Str name = key.kind == VALUE_STRING ? key.string : S("");
            set_computed(eval, object, key,
                         evaluate_named(eval, scope, node_child(member, FIELD_VALUE), name));
        } else {
            object.object->is_open = true;
        }
    }
    return object;
}

void declare_enum(Eval *eval, Scope *scope, const Node *node) {
    const Node *name = node_child(node, FIELD_NAME);
    const Node *body = node_child(node, FIELD_BODY);
    if (!name || !body) return;
    Value object = eval_new_object(eval);
    bind_pattern(eval, scope, name, object, BIND_LET);
    Scope *members = scope_new(eval, scope);
    Value value = value_number(-1);
    for (const Node *member = body->first; member; member = member->next) {
        bool has_value = member->kind == NODE_ENUM_MEMBER;
        Value key = evaluate_key(eval, members, has_value ? member->first : member);
        value = has_value ? evaluate_now(eval, members, node_child(member, FIELD_VALUE))
                          : apply_binary(eval, S("+"), value, value_number(1));
        set_computed(eval, object, key, value);
        if (value.kind != VALUE_STRING) set_computed(eval, object, value, key);
        properties_define(eval, &members->variables, eval_text(eval, key), value);
    }
}
