#include "storybook.h"

#include "base/path.h"
#include "frameworks/common/patterns.h"
#include "os/text.h"
#include "stories.h"

enum { MOST_PLUGINS = 200 };

#define DEFAULT_FILES "**/*.@(mdx|stories.@(js|jsx|mjs|ts|tsx))"

// Plugins nest in arrays, and the shim's mergeConfig keeps its parts.
static Value find_options(Eval *eval, Value value, int *budget) {
    value = eval_await(eval, value);
    if (value.kind != VALUE_OBJECT || (*budget)-- <= 0) return value_undefined();
    ValueList parts = {0};
    if (value_is(value, OBJECT_ARRAY)) {
        parts = eval_items(eval, value);
    } else {
        Value options = eval_get(eval, value, S("storybookOptions"));
        if (options.kind == VALUE_OBJECT) return options;
        array_push(eval_arena(eval), &parts, eval_get(eval, value, S("plugins")));
        array_push(eval_arena(eval), &parts, eval_get(eval, value, S("mergedFrom")));
    }
    for (size_t i = 0; i < parts.count; i++) {
        Value options = find_options(eval, parts.items[i], budget);
        if (options.kind == VALUE_OBJECT) return options;
    }
    return value_undefined();
}

static Str find_module(ConfigReader *reader, Str folder, const char *name) {
    Str stem = path_child(reader->scratch, folder, str_from(name));
    return str_copy(reader->arena, eval_resolve(reader->eval, stem, stem));
}

static Setting story_globs(ConfigReader *reader, Str main, Str folder) {
    Value stories = config_get(reader, config_load(reader, main, value_undefined()), "stories");
    if (value_is_callable(stories))
        stories = config_settle(reader, stories, eval_new_array(reader->eval, (ValueList){0}));
    ValueList entries = config_items(reader, stories, "stories");
    Setting globs = {.origin = S("stories in Storybook's config")};
    for (size_t i = 0; i < entries.count; i++) {
        Value entry = entries.items[i];
        Str glob =
            entry.kind == VALUE_STRING ? entry.string : config_string(reader, entry, "directory");
        if (entry.kind != VALUE_STRING) {
            Str files = config_string(reader, entry, "files");
            glob = path_child(reader->scratch, glob, files.len ? files : S(DEFAULT_FILES));
        }
        array_push(reader->scratch, &globs.values, path_resolve(reader->scratch, folder, glob));
    }
    if (entries.count == 0)
        array_push(reader->scratch, &globs.values,
                   path_child(reader->scratch, path_parent(folder), S(DEFAULT_FILES)));
    return globs;
}

static StrList kept_strings(ConfigReader *reader, Value object, const char *key,
                            const char *const *defaults) {
    StrList kept = {0};
    strlist_add_copies(reader->arena, &kept, config_strings(reader, object, key, defaults).values);
    return kept;
}

// A preview imports much of the application, so it is evaluated only if it may have tags.
static StrList preview_tags(ConfigReader *reader, Str preview) {
    StrList tags = {0};
    if (!preview.len ||
        !str_contains(host_read_text(reader->host, reader->scratch, preview).text, S("tags")))
        return tags;
    ModuleResult module = eval_module(reader->eval, preview);
    Value holders[] = {config_settle(reader, module.main, value_undefined()), module.exports};
    for (size_t i = 0; i < COUNT_OF(holders) && tags.count == 0; i++)
        loading_keep(reader, &tags, loading_strings(reader, &(Loading){0}, holders[i], "tags"));
    return tags;
}

bool storybook_read_plugin(ConfigReader *reader, Value config, FileSet *set, Setting *include) {
    Value options = find_options(reader->eval, config, &(int){MOST_PLUGINS});
    if (options.kind != VALUE_OBJECT) return false;
    Str named = config_string(reader, options, "configDir");
    Str folder = path_resolve(reader->scratch, reader->cwd, named.len ? named : S(".storybook"));
    Str main = find_module(reader, folder, "main");
    Str preview = find_module(reader, folder, "preview");
    if (main.len) array_push(reader->arena, &set->loading->configs, main);
    if (preview.len) loading_add_preloads(reader, set->loading, (StrList){&preview, 1, 1}, folder);
    Value tags = config_get(reader, options, "tags");
    set->syntax_reader = stories_reader_new(
        reader->arena, (StoryTags){.everywhere = preview_tags(reader, preview),
                                   .included = kept_strings(reader, tags, "include",
                                                            (const char *const[]){"test", NULL}),
                                   .excluded = kept_strings(reader, tags, "exclude", NULL),
                                   .skipped = kept_strings(reader, tags, "skip", NULL)});
    set->needs_import = false;
    *include = story_globs(reader, main, folder);
    patterns_exclude(reader, set, S("**/*.mdx"), S("Storybook's plugin"), reader->cwd);
    return true;
}
