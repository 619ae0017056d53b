// Reading values out of configs and scripts.
#include "framework/config.h"

#include "base/path.h"
#include "os/text.h"

enum { SETTLE_LIMIT = 16 };

void config_problem(ConfigReader *reader, ErrorCode code, Location where, Str message) {
    if (!where.path.len) where.path = reader->config;
    for (size_t i = 0; i < reader->problems.count; i++) {
        Error *known = &reader->problems.items[i];
        if (!str_eq(known->where.path, where.path)) continue;
        if (where.line && known->where.line == where.line && known->where.column == where.column)
            return;
        if (!str_eq(known->message, message) || (where.line && known->where.line)) continue;
        if (where.line) known->where = (Location){known->where.path, where.line, where.column};
        return;
    }
    where.path = str_copy(reader->arena, where.path);
    array_push(reader->arena, &reader->problems,
               (Error){code, str_copy(reader->arena, message), where});
}

static void note_unknown(ConfigReader *reader, Value unknown, const char *key) {
    config_problem(reader, ERROR_UNKNOWN_VALUE, eval_location(reader->eval, unknown),
                   str_format(reader->scratch,
                              "%s cannot be worked out without running code, so %s's default is "
                              "assumed",
                              key, reader->framework->label));
}

static Value settle(ConfigReader *reader, Value value, Value argument, int *budget);

// Guesses that an unknown call, such as `withPlugin(config)` or `merge(a, b)`, gives its arguments
// laid over each other.
static Value unwrap(ConfigReader *reader, Value call, Value argument, int *budget) {
    Eval *eval = reader->eval;
    config_problem(reader, ERROR_UNKNOWN_VALUE, eval_location(eval, call),
                   S("this call cannot be worked out without running code, so it is assumed to "
                     "keep the config that it is given"));
    Value merged = value_undefined();
    ValueList parts = call.unknown->wrapped->items;
    for (size_t i = 0; i < parts.count; i++) {
        Value part = settle(reader, parts.items[i], argument, budget);
        if (!value_is(part, OBJECT_PLAIN)) continue;
        if (merged.kind != VALUE_OBJECT) merged = eval_new_object(eval);
        ValueList keys = eval_keys(eval, part);
        for (size_t j = 0; j < keys.count; j++) {
            if (keys.items[j].kind == VALUE_STRING)
                eval_set(eval, merged, keys.items[j].string,
                         eval_get(eval, part, keys.items[j].string));
        }
    }
    return merged;
}

static Value settle(ConfigReader *reader, Value value, Value argument, int *budget) {
    value = eval_await(reader->eval, value);
    while (value_is_callable(value) && (*budget)-- > 0)
        value =
            eval_await(reader->eval, eval_call(reader->eval, value, (ValueList){&argument, 1, 1}));
    if (value.kind != VALUE_UNKNOWN) return value;
    if (value.unknown->wrapped && (*budget)-- > 0) return unwrap(reader, value, argument, budget);
    note_unknown(reader, value, "the config");
    return value_undefined();
}

Value config_settle(ConfigReader *reader, Value value, Value argument) {
    return settle(reader, value, argument, &(int){SETTLE_LIMIT});
}

Value config_load(ConfigReader *reader, Str path, Value argument) {
    if (!path.len) return value_undefined();
    ModuleResult module = eval_module(reader->eval, path);
    if (module.error.code) {
        if (!module.error.where.path.len) module.error.where.path = path;
        config_problem(reader, module.error.code, module.error.where, module.error.message);
        return value_undefined();
    }
    const char *key = reader->framework->detection->manifest_key;
    if (key && str_is(path_name(path), "package.json")) return config_get(reader, module.main, key);
    return config_settle(reader, module.main, argument);
}

Value config_get(ConfigReader *reader, Value object, const char *key) {
    if (object.kind != VALUE_OBJECT) return value_undefined();
    Value value = eval_get(reader->eval, object, str_from(key));
    if (value.kind != VALUE_UNKNOWN) return value;
    if (object.object->is_open && !eval_location(reader->eval, value).line) {
        // The key is not written anywhere, but something unknown may have added it.
        if (object.object->opened_by) value.unknown = object.object->opened_by;
        key = "part of the config";
    }
    note_unknown(reader, value, key);
    return value_undefined();
}

// Such items carry no place of their own, so the problem points at the key.
static void note_doubt(ConfigReader *reader, const char *key) {
    Str text = host_read_text(reader->host, reader->scratch, reader->config).text;
    size_t at = str_find(text, str_from(key), 0);
    Location where = {.line = at != STR_NOT_FOUND};
    for (size_t i = 0; where.line && i < at; i++) where.line += text.ptr[i] == '\n';
    config_problem(reader, ERROR_UNKNOWN_VALUE, where,
                   str_format(reader->scratch,
                              "%s depends on a condition that cannot be worked out without running "
                              "code, so every item is assumed",
                              key));
}

static ValueList known_items(ConfigReader *reader, Value value, const char *key, bool *is_partial) {
    ValueList items = {.items = &value, .count = 1};
    if (value_is(value, OBJECT_ARRAY)) items = eval_items(reader->eval, value);
    ValueList known = {0};
    for (size_t i = 0; i < items.count; i++) {
        Value item = eval_force(reader->eval, items.items[i]);
        if (item.kind == VALUE_UNKNOWN) {
            note_unknown(reader, item, key);
            *is_partial = true;
        } else if (!value_is_nullish(item)) {
            if (items.items[i].presence != PRESENT) note_doubt(reader, key);
            array_push(reader->scratch, &known, item);
        }
    }
    return known;
}

ValueList config_items(ConfigReader *reader, Value value, const char *key) {
    bool is_partial = false;
    return known_items(reader, value, key, &is_partial);
}

bool config_is_partial(ConfigReader *reader, Value value, const char *key) {
    bool is_partial = false;
    known_items(reader, value, key, &is_partial);
    return is_partial;
}

Str config_string(ConfigReader *reader, Value object, const char *key) {
    Value value = config_get(reader, object, key);
    return value.kind == VALUE_STRING ? value.string : S("");
}

Setting config_defaults(ConfigReader *reader, const char *const *defaults) {
    Setting setting = {
        .origin = str_format(reader->scratch, "%s's default", reader->framework->label),
        .is_default = true,
    };
    for (; defaults && *defaults; defaults++)
        array_push(reader->scratch, &setting.values, str_from(*defaults));
    return setting;
}

Setting config_strings(ConfigReader *reader, Value object, const char *key,
                       const char *const *defaults) {
    Setting setting = config_defaults(reader, defaults);
    Value value = config_get(reader, object, key);
    if (value_is_nullish(value)) return setting;
    bool is_partial = false;
    ValueList items = known_items(reader, value, key, &is_partial);
    if (!is_partial) setting.values.count = 0;
    for (size_t i = 0; i < items.count; i++) {
        if (items.items[i].kind == VALUE_STRING)
            array_push(reader->scratch, &setting.values, items.items[i].string);
    }
    setting.origin =
        str_format(reader->scratch, "%s in %.*s", key, STR_ARG(path_name(reader->config)));
    setting.is_default = false;
    return setting;
}

static Setting values_of(Arena *out, OptionList options, const char *name, Str source) {
    Setting setting = {0};
    for (size_t i = 0; i < options.count; i++) {
        Option option = options.items[i];
        if (!str_is(option.name, name)) continue;
        array_push(out, &setting.values, option.value.ptr ? option.value : S("true"));
        setting.origin = str_format(out, "%s in %.*s", name, STR_ARG(source));
    }
    return setting;
}

Setting config_option(ConfigReader *reader, const char *name) {
    return values_of(reader->scratch, reader->options, name, reader->script);
}

Setting config_variable_option(ConfigReader *reader, const char *name) {
    return values_of(reader->scratch, reader->variable_options, name,
                     str_from(reader->framework->detection->options_variable));
}

Str config_last_option(ConfigReader *reader, const char *name) {
    StrList values = config_option(reader, name).values;
    return values.count ? array_last(&values) : S("");
}

Str config_variable(ConfigReader *reader, const char *name) {
    // The evaluator knows the script's variables. It keeps the text beyond this call.
    Str source = str_format(reader->arena, "module.exports = process.env.%s", name);
    Value value = eval_module_text(reader->eval, source, source).main;
    return value.kind == VALUE_STRING ? value.string : S("");
}

Setting config_arguments(ConfigReader *reader) {
    Setting setting = {.origin = reader->script};
    array_append(reader->scratch, &setting.values, reader->arguments);
    return setting;
}

static Str first_file(ConfigReader *reader, Str folder, const char *const *names) {
    for (; names && *names; names++) {
        Str path = path_child(reader->scratch, folder, str_from(*names));
        if (reader->host->kind_of(reader->host, path) == FILE_REGULAR) return path;
    }
    return S("");
}

Str config_find(ConfigReader *reader, Str folder) {
    const Detection *detection = reader->framework->detection;
    Str path = first_file(reader, folder, detection->config_names);
    return path.len ? path : first_file(reader, folder, detection->shared_config_names);
}

// A final `*` in `known` matches any ending, and "--a-b" is the same as "--aB" and "--a_b".
static bool is_same_name(Str known, Str name) {
    size_t at = 0;
    for (size_t i = 0; i < known.len; i++, at++) {
        char wanted = known.ptr[i];
        if (wanted == '*') return true;
        if (i > 2 && wanted >= 'A' && wanted <= 'Z' && at < name.len && name.ptr[at] == '-') {
            wanted = (char)(wanted - 'A' + 'a');
            at++;
        }
        if (at >= name.len) return false;
        if (name.ptr[at] != wanted && !(i > 2 && wanted == '-' && name.ptr[at] == '_'))
            return false;
    }
    return at == name.len;
}

bool name_list_find(const char *list, Str name, Str *found) {
    for (Str rest = str_from(list); rest.len;) {
        Str aliases = str_cut(&rest, ' ');
        Str first = str_cut(&aliases, '|');
        for (Str alias = first; alias.len; alias = str_cut(&aliases, '|')) {
            if (!is_same_name(alias, name)) continue;
            *found = str_ends_with(first, S("*")) ? name : first;
            return true;
        }
    }
    return false;
}
