#include "framework/loading.h"

#include "base/path.h"
#include "framework/config.h"
#include "os/text.h"

Value loading_get(ConfigReader *reader, Loading *loading, Value object, const char *key) {
    if (object.kind != VALUE_OBJECT) return value_undefined();
    Value value = eval_get(reader->eval, object, str_from(key));
    if (value.kind != VALUE_UNKNOWN) return value;
    loading->is_partial = true;
    return value_undefined();
}

ValueList loading_items(ConfigReader *reader, Loading *loading, Value value) {
    ValueList items = {.items = &value, .count = 1};
    if (value_is(value, OBJECT_ARRAY)) items = eval_items(reader->eval, value);
    ValueList known = {0};
    for (size_t i = 0; i < items.count; i++) {
        Value item = eval_force(reader->eval, items.items[i]);
        if (item.kind == VALUE_UNKNOWN)
            loading->is_partial = true;
        else if (!value_is_nullish(item))
            array_push(reader->scratch, &known, item);
    }
    return known;
}

static StrList strings_among(ConfigReader *reader, Loading *loading, ValueList values) {
    StrList strings = {0};
    for (size_t i = 0; i < values.count; i++) {
        loading->is_partial |= values.items[i].kind == VALUE_UNKNOWN;
        if (values.items[i].kind == VALUE_STRING)
            array_push(reader->scratch, &strings, values.items[i].string);
    }
    return strings;
}

StrList loading_strings(ConfigReader *reader, Loading *loading, Value object, const char *key) {
    Value value = loading_get(reader, loading, object, key);
    return strings_among(reader, loading, loading_items(reader, loading, value));
}

StrList loading_keys(ConfigReader *reader, Loading *loading, Value object) {
    if (object.kind != VALUE_OBJECT) return (StrList){0};
    return strings_among(reader, loading, eval_keys(reader->eval, object));
}

void loading_keep(ConfigReader *reader, StrList *list, StrList values) {
    strlist_add_copies(reader->arena, list, values);
}

void loading_add_preloads(ConfigReader *reader, Loading *loading, StrList specifiers, Str folder) {
    Arena *arena = reader->arena;
    for (size_t i = 0; i < specifiers.count; i++) {
        array_push(
            arena, &loading->preloads,
            (Preload){str_copy(arena, specifiers.items[i]), .folder = str_copy(arena, folder)});
    }
}

void loading_add_triggers(ConfigReader *reader, Loading *loading, StrList globs, Str folder) {
    Arena *arena = reader->arena;
    for (size_t i = 0; i < globs.count; i++) {
        array_push(arena, &loading->triggers,
                   (Trigger){str_copy(arena, globs.items[i]), str_copy(arena, folder)});
    }
}

static void add_matches(ConfigReader *reader, Loading *loading, PatternList glob, Str folder) {
    FolderResult listing = reader->host->read_folder(reader->host, reader->scratch, folder);
    for (size_t i = 0; i < listing.entries.count; i++) {
        FolderEntry entry = listing.entries.items[i];
        Str path = path_child(reader->scratch, folder, entry.name);
        if (entry.kind != FILE_FOLDER && patterns_match(glob, path))
            loading_add_preloads(reader, loading, (StrList){&path, 1, 1}, folder);
        if (entry.kind == FILE_FOLDER && !entry.is_link && !str_is(entry.name, "node_modules") &&
            !str_starts_with(entry.name, S(".")))
            add_matches(reader, loading, glob, path);
    }
}

void loading_add_preload_globs(ConfigReader *reader, Loading *loading, StrList globs, Str folder) {
    for (size_t i = 0; i < globs.count; i++) {
        Str text = globs.items[i];
        Pattern glob;
        if (glob_is_negated(text) ||
            pattern_from_glob(reader->patterns, text, folder, 0, &glob).code)
            continue;
        Str fixed = text;
        while (glob_has_wildcards(fixed)) {
            size_t slash = str_find_last(fixed, '/');
            fixed.len = slash == STR_NOT_FOUND ? 0 : slash;
        }
        Str path = path_resolve(reader->scratch, folder, fixed);
        if (fixed.len == text.len) {
            loading_add_preloads(reader, loading, (StrList){&path, 1, 1}, folder);
            continue;
        }
        add_matches(reader, loading, (PatternList){&glob, 1, 1}, path);
        // The trigger also covers a match that has been deleted.
        loading_add_triggers(reader, loading, (StrList){&text, 1, 1}, folder);
    }
}

void loading_add_alias(ConfigReader *reader, Loading *loading, Alias alias) {
    Arena *arena = reader->arena;
    Alias kept = {alias.kind, str_copy(arena, alias.pattern), str_copy(arena, alias.flags), {0}};
    loading_keep(reader, &kept.targets, alias.targets);
    array_push(arena, &loading->aliases, kept);
}

static void add_listed_alias(ConfigReader *reader, Loading *loading, Value entry) {
    Value find = loading_get(reader, loading, entry, "find");
    Alias alias = {.targets = loading_strings(reader, loading, entry, "replacement")};
    if (find.kind == VALUE_STRING) {
        alias.pattern = find.string;
    } else if (value_is(find, OBJECT_REGEX)) {
        alias.kind = ALIAS_REGEX_PART;
        alias.pattern = config_string(reader, find, "source");
        alias.flags = config_string(reader, find, "flags");
    } else {
        return;
    }
    loading_add_alias(reader, loading, alias);
}

void loading_add_bundler_aliases(ConfigReader *reader, Loading *loading, Value aliases) {
    if (value_is(aliases, OBJECT_ARRAY)) {
        ValueList entries = loading_items(reader, loading, aliases);
        for (size_t i = 0; i < entries.count; i++)
            add_listed_alias(reader, loading, entries.items[i]);
        return;
    }
    loading->is_partial |= value_is_callable(aliases);
    StrList names = loading_keys(reader, loading, aliases);
    for (size_t i = 0; i < names.count; i++) {
        Str name = names.items[i];
        Alias alias = {
            .pattern = str_slice(name, 0, name.len - (name.len > 1 && str_ends_with(name, S("$")))),
            .targets = loading_strings(reader, loading, aliases, str_to_c(reader->scratch, name)),
        };
        loading_add_alias(reader, loading, alias);
    }
}

bool loading_config_mentions(ConfigReader *reader, const char *const *words) {
    if (!reader->config.len) return false;
    Str text = host_read_text(reader->host, reader->scratch, reader->config).text;
    return str_contains_any(text, words);
}
