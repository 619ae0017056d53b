#include "project/choice.h"

#include "base/path.h"
#include "eval/resolve.h"
#include "framework/api.h"
#include "os/text.h"
#include "project/choosing.h"
#include "project/fixtures.h"
#include "project/ignore_files.h"

typedef struct {
    Workspace *workspace;
    Arena *out;
    Str path;
    const Framework *imported;
    const Framework *forced;
    StrList disabled;
    Overrides overrides;
    const Rule *include; // replaces the frameworks' own patterns
    Choice nearest_miss;
    Choice fallback;                      // a match that is only taken if there is no better one
    Array(const Framework *) passed_over; // whose nearest script or config leaves the file out
    bool passed_main_script;              // a nearer "test" script leaves the file out
} Search;

bool path_is_source(Str path) {
    return extension_is_script(path_extension(path));
}

bool name_looks_like_test(Str path) {
    Str name = path_name(path);
    return str_contains(name, S("test")) || str_contains(name, S("spec"));
}

bool path_looks_like_test(const Workspace *workspace, Str path) {
    Str inside = workspace_display(workspace, path);
    return name_looks_like_test(path) || str_starts_with(inside, S("test/")) ||
           str_contains(inside, S("/test/")) || str_contains(inside, S("__tests__/"));
}

static bool also_runs(const Setup *setup, const Framework *imported) {
    if (setup->sign > SIGN_CONFIG) return false;
    for (const char *const *module = imported->imports; module && *module; module++) {
        if (str_is_any(str_from(*module), setup->start.framework->detection->also_runs))
            return true;
    }
    return false;
}

static bool was_passed_over(const Search *search, const Framework *framework) {
    for (size_t i = 0; i < search->passed_over.count; i++) {
        if (framework_stands_for(search->passed_over.items[i], framework)) return true;
    }
    return false;
}

static bool is_eligible(const Search *search, const Setup *setup, bool as_host) {
    const Framework *framework = setup->start.framework;
    if (strlist_contains(search->disabled, str_from(framework->name)) ||
        !choosing_admits(search->workspace, setup))
        return false;
    // A config around one that left the file out is likely a shared base, unless a script runs it.
    if (was_passed_over(search, framework) &&
        (setup->owner->sign != SIGN_SCRIPT || setup->problems.count))
        return false;
    const Framework *wanted = search->forced ? search->forced : search->imported;
    // A dependency in an outer package.json is probably hoisted, or there for other packages.
    if (!wanted && search->passed_main_script && setup->sign == SIGN_DEPENDENCY) return false;
    if (as_host) return !search->forced && wanted && also_runs(setup, wanted);
    return !wanted || wanted == framework || (!search->forced && wanted == framework->base);
}

// Applies the parts of a set that need the disk.
static Fit checked_fit(const Search *search, Fit fit) {
    const Host *host = search->workspace->host;
    const FileSet *set = fit.set;
    if (set->required_text && !str_contains(host_read_text(host, search->out, search->path).text,
                                            str_from(set->required_text)))
        return (Fit){0};
    const Pattern *rule =
        set->ignore_root.len ? ignore_files_match(search->workspace, set->ignore_root, search->path)
                             : NULL;
    return rule ? (Fit){.kind = FIT_EXCLUDED, .set = set, .pattern = rule} : fit;
}

static Fit best_fit(const Search *search, FileSetList sets) {
    Fit fit = file_sets_fit(sets, search->path);
    if (fit.kind != FIT_MATCH) return fit;
    Fit checked = checked_fit(search, fit);
    if (checked.kind == FIT_MATCH) return checked;
    FileSetList others = {0};
    for (size_t i = 0; i < sets.count; i++) {
        if (sets.items[i] != fit.set) array_push(search->out, &others, sets.items[i]);
    }
    Fit other = best_fit(search, others);
    return other.kind >= checked.kind ? other : checked;
}

static Choice try_setup(Search *search, Setup *setup) {
    if (search->overrides.rules.count || search->overrides.error.code) {
        mutex_lock(search->workspace->lock);
        setup = overrides_apply(search->workspace, search->overrides, setup);
        workspace_unlock(search->workspace);
    }
    Choice choice = {.setup = setup, .fit = best_fit(search, setup->sets)};
    if (search->include)
        choice.fit =
            (Fit){FIT_MATCH, NULL, patterns_match(search->include->include, search->path), NULL};
    choice.is_test = choice.fit.kind == FIT_MATCH;
    const Choice *miss = &search->nearest_miss;
    if (!choice.is_test &&
        (!miss->setup || !miss->fit.set ||
         (miss->setup->folder == setup->folder && choice.fit.kind > miss->fit.kind)))
        search->nearest_miss = choice;
    return choice;
}

// A file that imports no framework needs one that provides globals.
static bool is_convincing(Search *search, Choice choice) {
    const TestApi *api = choice.setup->start.framework->api;
    bool needs_import =
        api && (!api->has_globals || (choice.fit.set && choice.fit.set->needs_import));
    if (search->imported || search->forced || !needs_import) return true;
    bool could_run = api->has_globals ||
                     (choice.setup->sign <= SIGN_CONFIG && name_looks_like_test(search->path));
    if (could_run && !search->fallback.setup) search->fallback = choice;
    if (!could_run) search->nearest_miss = choice;
    return false;
}

// A framework that jtr cannot run is asked first, or another's default patterns would take its
// files.
static Choice find_claim(Search *search, const Folder *folder) {
    for (size_t i = 0; i < folder->setups.count; i++) {
        Setup *setup = folder->setups.items[i];
        if (setup->start.framework->api || !is_eligible(search, setup, false)) continue;
        Fit fit = file_sets_fit(setup->sets, search->path);
        if (fit.kind == FIT_MATCH) return (Choice){.setup = setup, .fit = fit, .is_test = true};
    }
    return (Choice){0};
}

static Choice search_folder(Search *search, const Folder *folder) {
    Choice claim = find_claim(search, folder);
    if (claim.is_test) return claim;
    for (int as_host = 0; as_host < 2; as_host++) {
        for (size_t i = 0; i < folder->setups.count; i++) {
            Setup *setup = folder->setups.items[i];
            if (!setup->start.framework->api || !is_eligible(search, setup, as_host)) continue;
            Choice choice = try_setup(search, setup);
            if (choice.is_test && is_convincing(search, choice)) return choice;
        }
    }
    for (size_t i = 0; i < folder->setups.count; i++) {
        const Setup *setup = folder->setups.items[i];
        if (setup->folder != folder) continue;
        array_push(search->out, &search->passed_over, setup->start.framework);
        search->passed_main_script |= setup->start.is_main;
    }
    return (Choice){0};
}

static bool has_opinion(const Folder *folder, const Framework *framework) {
    for (; folder; folder = folder->outer) {
        for (size_t i = 0; i < folder->setups.count; i++) {
            const Setup *setup = folder->setups.items[i];
            bool is_side_script = setup->sign == SIGN_SCRIPT && !setup->start.is_main &&
                                  !framework->detection->is_built_in &&
                                  setup->start.arguments.count;
            if (framework_stands_for(setup->start.framework, framework) && !is_side_script &&
                !setup->start.is_lone_file)
                return true;
        }
        if (folder->manifest && folder->outer && framework->detection->is_built_in &&
            json_get(json_get(folder->manifest, "scripts"), "test"))
            break; // a package that runs its tests in a way that jtr does not know
    }
    return false;
}

static Choice search_neighbours(Search *search, const Folder *folder) {
    SetupList setups = neighbours_of(search->workspace, folder);
    for (size_t i = 0; i < setups.count; i++) {
        Setup *setup = setups.items[i];
        if (path_is_inside(search->path, setup->folder->path) ||
            !is_eligible(search, setup, false) || best_fit(search, setup->sets).kind != FIT_MATCH)
            continue;
        Choice choice = try_setup(search, setup);
        if (choice.is_test && is_convincing(search, choice)) return choice;
    }
    return (Choice){0};
}

bool choice_excludes_by_name(Arena *scratch, Choice choice, Str path) {
    if (choice.is_test || !choice.setup || !choice.setup->start.is_main ||
        choice.fit.kind != FIT_EXCLUDED)
        return false;
    Str text = choice.fit.pattern->text;
    StrBuf plain = {.arena = scratch};
    while (text.len) strbuf_add(&plain, str_cut(&text, '\\'));
    return str_contains(strbuf_str(&plain), path_name(path));
}

static bool has_known_config(const Setup *setup) {
    for (size_t i = 0; i < setup->problems.count; i++) {
        if (str_eq(setup->problems.items[i].where.path, setup->config)) return false;
    }
    return setup->config.len > 0;
}

// A config that nothing starts does not take a file from the "test" script around it, which runs
// that file with its own config or turns it off by its name.
static Choice prefer_test_script(Search *search, Choice nearest) {
    const Folder *home = nearest.setup->folder;
    const Folder *package = home;
    while (package && !json_get(json_get(package->manifest, "scripts"), "test"))
        package = package->outer;
    for (size_t i = 0; package && package != home && i < package->setups.count; i++) {
        Setup *setup = package->setups.items[i];
        if (!setup->start.is_main || setup->folder != package ||
            setup->start.framework != nearest.setup->start.framework || !has_known_config(setup))
            continue;
        Choice choice = try_setup(search, setup);
        bool is_off = choice_excludes_by_name(search->out, choice, search->path);
        if ((choice.is_test || is_off) && !folder_is_member(search->workspace, home))
            return is_off ? search_folder(search, package) : choice;
    }
    return nearest;
}

static Choice search_all(Search *search, const Folder *folder) {
    Choice nearest = {0};
    for (const Folder *around = folder; around && !nearest.is_test; around = around->outer)
        nearest = search_folder(search, around);
    if (nearest.is_test && nearest.setup->sign == SIGN_CONFIG &&
        nearest.setup->start.framework->api)
        return prefer_test_script(search, nearest);
    if (nearest.is_test &&
        (nearest.setup->sign <= SIGN_CONFIG || !nearest.setup->start.framework->api))
        return nearest;
    Choice neighbour = search_neighbours(search, folder);
    if (neighbour.is_test) return neighbour;
    if (nearest.is_test) return nearest;
    if (search->fallback.setup) return search->fallback;
    const Framework *wanted = search->forced ? search->forced : search->imported;
    if (!wanted || !wanted->detection ||
        strlist_contains(search->disabled, str_from(wanted->name)) ||
        (!search->forced && has_opinion(folder, wanted)))
        return (Choice){0};
    mutex_lock(search->workspace->lock);
    Setup *assumed = setup_assumed(search->workspace, (Folder *)folder, wanted);
    workspace_unlock(search->workspace);
    return try_setup(search, assumed);
}

static Str describe_patterns(Arena *out, PatternList patterns) {
    StrBuf text = {.arena = out};
    for (size_t i = 0; i < patterns.count; i++) {
        if (i > 0) strbuf_add(&text, S(", "));
        strbuf_add(&text, patterns.items[i].text);
    }
    if (patterns.count) strbuf_format(&text, " (%.*s)", STR_ARG(patterns.items[0].origin));
    return patterns.count ? strbuf_str(&text) : S("an empty list");
}

static Str describe_exclusion(Arena *out, const Pattern *pattern) {
    return str_format(out, "it is excluded by %.*s (%.*s)", STR_ARG(pattern->text),
                      STR_ARG(pattern->origin));
}

static Str describe_fit(Arena *out, Fit fit) {
    if (!fit.set) return S("it is in none of the config's projects");
    switch (fit.kind) {
    case FIT_OUTSIDE_ROOTS:
        return str_concat(out, S("it is outside "), describe_patterns(out, fit.set->roots));
    case FIT_NOT_INCLUDED:
        return str_concat(out, S("it does not match "), describe_patterns(out, fit.set->include));
    case FIT_WRONG_EXTENSION: return S("its extension is not among those of the config");
    case FIT_EXCLUDED: return describe_exclusion(out, fit.pattern);
    case FIT_FILTERED_OUT:
        return str_concat(out, S("only these are run: "), describe_patterns(out, fit.set->filters));
    case FIT_MATCH: break;
    }
    return S("it does not import the framework");
}

static Choice explain_miss(Search *search) {
    Choice miss = search->nearest_miss;
    const Framework *wanted = search->forced ? search->forced : search->imported;
    miss.is_test = false;
    if (wanted && strlist_contains(search->disabled, str_from(wanted->name))) {
        miss.reason = str_format(search->out, "jtr.json turns %s off", wanted->label);
    } else if (wanted && !wanted->detection) {
        miss.reason = str_format(search->out, "it imports %s, which jtr does not run file by file",
                                 wanted->label);
    } else if (miss.setup && miss.setup->refusal.len && !miss.setup->sets.count) {
        miss.reason = miss.setup->refusal;
    } else if (miss.setup && miss.setup->uses_secrets) {
        miss.reason = str_format(
            search->out, "%s does not run it, by patterns that may hold values from env files",
            miss.setup->start.framework->label);
    } else if (miss.setup) {
        miss.reason =
            str_format(search->out, "%s does not run it: %.*s", miss.setup->start.framework->label,
                       STR_ARG(describe_fit(search->out, miss.fit)));
    } else {
        miss.reason =
            S("it imports no test framework, and no script, config or dependency around it "
              "names one");
    }
    return miss;
}

// A program has said which files it runs, whatever the configs on disk would say.
static Choice choose_for_program(Search *search, Setup *held) {
    if (!attaching_holds_file(search->workspace, search->path))
        return (Choice){.reason = S("the script's program does not run it")};
    Choice choice = try_setup(search, held);
    choice.fit.kind = FIT_MATCH;
    choice.is_test = true;
    return choice;
}

static Choice decide(Search *search, const Folder *folder) {
    Arena *out = search->out;
    const Pattern *exclusion = overrides_exclusion(search->overrides, search->path);
    if (exclusion) return (Choice){.reason = describe_exclusion(out, exclusion)};
    if (!path_is_source(search->path))
        return (Choice){.reason = S("it is not a JavaScript or TypeScript file")};
    if (search->include && !patterns_match(search->include->include, search->path))
        return (Choice){.reason = str_concat(out, S("it does not match "),
                                             describe_patterns(out, search->include->include))};
    Setup *held = attaching_held_setup(search->workspace);
    if (held) return choose_for_program(search, held);
    Choice choice = search_all(search, folder);
    if (!choice.is_test) return explain_miss(search);
    const Framework *framework = choice.setup->start.framework;
    if (!framework->api) {
        choice.is_test = false;
        choice.reason =
            str_format(out, "it is a %s spec, which jtr does not run", framework->label);
    }
    return choice;
}

Choice choice_make(Workspace *workspace, Arena *out, Str path, const Framework *imported) {
    const Folder *folder = workspace_prepare(workspace, path_parent(path));
    Overrides overrides = overrides_for(out, folder, path);
    Search search = {
        .workspace = workspace,
        .out = out,
        .path = path,
        .imported = imported,
        .forced = overrides_framework(overrides),
        .disabled = overrides_strings(out, overrides, "disable"),
        .overrides = overrides,
        .include = overrides_find(overrides, "include"),
    };
    Choice choice = decide(&search, folder);
    choice.overrides = overrides;
    if (choice.is_test) choice.overrides.framework = choice.setup->start.framework;
    return choice;
}
