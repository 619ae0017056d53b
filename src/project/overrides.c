// Applies the rules of jtr.json to a file and to its setup.
#include "base/path.h"
#include "project/settings.h"

static void add_rules(Arena *out, Overrides *overrides, const Settings *settings, Str path) {
    if (!settings) return;
    if (settings->error.code) overrides->error = settings->error;
    for (size_t i = 0; i < settings->rules.count; i++) {
        const Rule *rule = &settings->rules.items[i];
        if (!rule->files.count || patterns_match(rule->files, path))
            array_push(out, &overrides->rules, rule);
    }
}

static Overrides overrides_from_files(Arena *out, const Folder *folder, Str path) {
    if (!folder) return (Overrides){0};
    Overrides overrides = overrides_from_files(out, folder->outer, path);
    add_rules(out, &overrides, folder->settings, path);
    return overrides;
}

Overrides overrides_for(Arena *out, const Folder *folder, Str path) {
    Overrides overrides = overrides_from_files(out, folder, path);
    for (; folder; folder = folder->parent)
        add_rules(out, &overrides, folder->editor_settings, path);
    return overrides;
}

static bool counts(Overrides overrides, size_t index) {
    StrList names = overrides.rules.items[index]->frameworks;
    return names.count == 0 ||
           (overrides.framework && strlist_contains(names, str_from(overrides.framework->name)));
}

const Rule *overrides_find(Overrides overrides, const char *key) {
    for (size_t i = overrides.rules.count; i-- > 0;) {
        const Rule *rule = overrides.rules.items[i];
        if (json_get(rule->values, key) && counts(overrides, i)) return rule;
    }
    return NULL;
}

StrList overrides_strings(Arena *out, Overrides overrides, const char *key) {
    StrList all = {0};
    for (size_t i = 0; i < overrides.rules.count; i++) {
        if (!counts(overrides, i)) continue;
        StrList strings = settings_strings(out, json_get(overrides.rules.items[i]->values, key));
        array_append(out, &all, strings);
    }
    return all;
}

const Pattern *overrides_exclusion(Overrides overrides, Str path) {
    const Pattern *pattern = NULL;
    for (size_t i = 0; i < overrides.rules.count && !pattern; i++) {
        if (counts(overrides, i)) pattern = patterns_match(overrides.rules.items[i]->exclude, path);
    }
    return pattern;
}

static Str string_of(const Rule *rule, const char *key) {
    return rule ? json_string(json_get(rule->values, key)) : S("");
}

bool overrides_skip_steps(Overrides overrides) {
    const Rule *prepare = overrides_find(overrides, "prepare");
    return prepare && !json_is_true(json_get(prepare->values, "prepare"));
}

const Framework *overrides_framework(Overrides overrides) {
    Str name = string_of(overrides_find(overrides, "framework"), "framework");
    const Framework *const *framework = frameworks;
    while (*framework && !str_is(name, (*framework)->name)) framework++;
    return *framework;
}

static Str path_of(Workspace *workspace, const Rule *rule, const char *key) {
    return path_resolve(&workspace->arena, rule->folder->path, string_of(rule, key));
}

// A command that jtr can follow to the framework is read like a script; any other is run as it is.
static Start use_command(Workspace *workspace, const Rule *rule, const Start *base) {
    Start start = start_new(workspace, NULL, base->cwd);
    start.is_main = true;
    start.file = rule->file;
    start.origin = str_format(&workspace->arena, "the command in %.*s",
                              STR_ARG(workspace_display(workspace, rule->file)));
    Str line = string_of(rule, "command");
    StartList starts = {0};
    script_interpret(workspace, start, line, &starts);
    for (size_t i = 0; i < starts.count; i++) {
        if (starts.items[i].framework != base->framework) continue;
        (void)attaching_replace(workspace, &starts.items[i]);
        return starts.items[i];
    }
    WordList words;
    words_next_command(&workspace->arena, &start.environment, &line, &words);
    while (str_contains(words_at(words, 0), S("=")) && start_take_prefix(workspace, &start, &words))
        continue;
    for (size_t i = 0; i < words.count; i++)
        array_push(&workspace->arena, &start.custom_command, words.items[i].text);
    start.framework = base->framework;
    return start;
}

static Error add_variables(Workspace *workspace, const Rule *rule, Start *start) {
    StrList files = settings_strings(&workspace->scratch, json_get(rule->values, "envFile"));
    for (size_t i = 0; i < files.count; i++) {
        Str path = path_resolve(&workspace->scratch, rule->folder->path, files.items[i]);
        if (!start_load_env(workspace, start, path, ENV_FILE_OVERRIDES | ENV_FILE_EXPANDS))
            return (Error){ERROR_SETUP,
                           str_format(&workspace->arena, "the env file %.*s cannot be read",
                                      STR_ARG(workspace_display(workspace, path))),
                           {.path = rule->file}};
    }
    const Json *env = json_get(rule->values, "env");
    for (size_t i = 0; env && i < env->count; i++) {
        const Json *member = &env->items[i];
        Str value =
            member->kind == JSON_STRING ? member->string : json_to_text(&workspace->arena, member);
        environment_set(
            &workspace->arena, &start->environment,
            (Variable){member->key, value, .origin = workspace_display(workspace, rule->file)});
    }
    return (Error){0};
}

// The arguments are passed on as they are, even those that jtr would drop from a script.
static void add_arguments(Workspace *workspace, Overrides overrides, Start *start) {
    StrList extra = overrides_strings(&workspace->scratch, overrides, "args");
    WordList words = {0};
    StrList args = start->args;
    args.capacity = args.count;
    for (size_t i = 0; i < extra.count; i++) {
        array_push(&workspace->scratch, &words, (Word){.text = extra.items[i]});
        array_push(&workspace->arena, &args, extra.items[i]);
    }
    Start parsed = *start;
    start_add_arguments(workspace, &parsed, words);
    start->options = parsed.options;
    start->args = args;
}

static Setup *derive(Workspace *workspace, Overrides overrides, const Setup *base) {
    Start start = base->start;
    const Rule *cwd = overrides_find(overrides, "cwd");
    const Rule *command = overrides_find(overrides, "command");
    const Rule *config = overrides_find(overrides, "config");
    const Rule *reads = overrides_find(overrides, "readConfig");
    if (cwd) start.cwd = path_of(workspace, cwd, "cwd");
    if (command) start = use_command(workspace, command, &start);
    start.part = base->start.part;
    if (cwd && !command && base->config.len) start.config = base->config;
    if (config) start.config = path_of(workspace, config, "config");
    Error error = overrides.error;
    for (size_t i = 0; i < overrides.rules.count && !error.code; i++) {
        if (counts(overrides, i))
            error = add_variables(workspace, overrides.rules.items[i], &start);
    }
    add_arguments(workspace, overrides, &start);
    const Rule *warm = overrides_find(overrides, "warm");
    start.starts_cold |= warm && !json_is_true(json_get(warm->values, "warm"));
    start.skips_steps = overrides_skip_steps(overrides);

    bool skips_config = reads && !json_is_true(json_get(reads->values, "readConfig"));
    Setup *setup = setup_new(workspace, base->folder, start, base->sign, skips_config);
    setup->evidence = command ? start.origin : base->evidence;
    if (error.code) {
        setup_project(workspace, setup);
        setup->project->launch.problem = error;
    }
    return setup;
}

static bool changes_launch(const Rule *rule) {
    static const char *const keys[] = {"config",  "readConfig", "command", "args",    "env",
                                       "envFile", "cwd",        "warm",    "prepare", NULL};
    for (size_t i = 0; i < rule->values->count; i++) {
        if (str_is_any(rule->values->items[i].key, keys)) return true;
    }
    return false;
}

static Setup *apply_to_member(Workspace *workspace, Overrides overrides, const Setup *member) {
    Setup *owner = overrides_apply(workspace, overrides, member->owner);
    if (owner->skips_config || !str_eq(owner->config, member->owner->config)) return owner;
    Setup *copy = arena_new(&workspace->arena, Setup);
    *copy = *member;
    copy->owner = owner;
    copy->start = owner->start;
    setup_read(workspace, copy, copy->folder->path);
    return copy;
}

Setup *overrides_apply(Workspace *workspace, Overrides overrides, Setup *setup) {
    overrides.framework = setup->start.framework;
    StrBuf key = {.arena = &workspace->scratch};
    for (size_t i = 0; i < overrides.rules.count; i++) {
        if (counts(overrides, i) && changes_launch(overrides.rules.items[i]))
            strbuf_format(&key, "%p ", (const void *)overrides.rules.items[i]);
    }
    strbuf_add(&key, overrides.error.where.path);
    if (!key.len) return setup;
    setup->has_file = true; // the derived setup has problems of its own
    strbuf_format(&key, " %p", (void *)setup);
    Setup *derived = map_get(&workspace->derived, strbuf_str(&key));
    if (derived) return derived;
    derived = setup->owner == setup ? derive(workspace, overrides, setup)
                                    : apply_to_member(workspace, overrides, setup);
    map_put(&workspace->arena, &workspace->derived, str_copy(&workspace->arena, strbuf_str(&key)),
            derived);
    return derived;
}
