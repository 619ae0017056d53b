#include "engine/changes.h"

#include "base/path.h"
#include "engine/git_changes.h"
#include "recording/affected.h"

bool request_names_changes(const RunRequest *request) {
    return request->changed_only || request->related.count > 0;
}

// A change that reaches no test by imports may be the source of what a script builds or sets.
static void add_through_scripts(Search *search, const RunRequest *request, StrList changed,
                                ChangeEffect *effect) {
    Arena *arena = search->arena;
    Map seen = {0};
    for (size_t i = 0; i < effect->impact.affected.count; i++)
        map_add_key(arena, &seen, effect->impact.affected.items[i].changed);
    for (size_t i = 0; i < search->files.count; i++) {
        const TestFile *file = search->files.items[i];
        const Launch *launch = &file->project->launch;
        if (!launch_reads_unseen(launch, request->skips_steps)) continue;
        for (size_t j = 0; j < changed.count && !map_get(&effect->affected, file->path); j++) {
            Str path = changed.items[j];
            if (map_get(&seen, path) || !path_is_inside(path, launch->cwd) ||
                str_ends_with(path, S(".md")))
                continue;
            Affected *affected = arena_new(arena, Affected);
            *affected =
                (Affected){file, path,
                           .reason = str_format(arena, "%.*s changed, and its script may use it",
                                                STR_ARG(path_relative(arena, search->root, path)))};
            map_put(arena, &effect->affected, file->path, affected);
        }
    }
}

// What the changes are measured against.
typedef struct {
    const Search *search;
    Str commit;
} Base;

static Map read_base(void *context, Arena *out, StrList paths) {
    const Base *base = context;
    return git_texts(out, base->search->system, base->search->root, base->commit, paths);
}

ChangeEffect changes_decide(Search *search, const RunRequest *request) {
    Arena *arena = search->arena;
    Base base = {search, S("HEAD")};
    ImpactQuery query = {search->host, search->workspace, .files = search->files,
                         .history = {read_base, &base}};
    StrList added = {0};
    if (request->changed_only) {
        GitChanges changes =
            git_changes(arena, search->system, search->start, request->changed_since);
        if (changes.error.code) return (ChangeEffect){.error = changes.error};
        query.changed = changes.paths;
        query.ignored = changes.ignored;
        added = changes.added;
        if (changes.base.len) base.commit = changes.base;
    }
    for (size_t i = 0; i < request->related.count; i++)
        array_push(arena, &query.changed, request->related.items[i].path);
    // A run plans again after its steps, and then sees what they have changed.
    bool sees_steps = !request->related.count && !request->only_plans;
    RecordedQuery recorded = {query, added, request->changed_only,
                              .awaits_steps = !request->skips_steps && !sees_steps};
    ChangeEffect effect = {.impact =
                               recorded_impact_of(arena, search_shelf(search, request), recorded)};
    effect.change_count = query.changed.count ? query.changed.count : effect.impact.affected.count;
    for (size_t i = 0; i < effect.impact.affected.count; i++) {
        Affected *affected = &effect.impact.affected.items[i];
        map_put(arena, &effect.affected, affected->file->path, affected);
    }
    add_through_scripts(search, request, query.changed, &effect);
    return effect;
}

Str changes_advice(Arena *out, const ChangeEffect *effect, const Selection *selection) {
    size_t count = 0;
    for (size_t i = 0; i < selection->files.count; i++) {
        const Affected *affected =
            map_get(&effect->affected, selection->files.items[i]->file->path);
        count += affected && affected->is_unsure;
    }
    if (count == 0) return S("");
    return str_format(out,
                      "%zu test %s picked only because jtr has no current recording of what %s. "
                      "A full run will narrow this.",
                      count, count == 1 ? "file is" : "files are",
                      count == 1 ? "it uses" : "they use");
}

Str changes_explain_nothing(Arena *out, const RunRequest *request, const ChangeEffect *effect) {
    Str base = request->changed_since.len ? request->changed_since : S("the last commit");
    if (!effect->change_count)
        return str_format(out, "No tests are affected: nothing has changed since %.*s.",
                          STR_ARG(base));
    Str path = request->related.count == 1 && !request->changed_only
                   ? request->related.items[0].path
                   : S("");
    if (path.len)
        return str_format(out, "%s affected by %.*s.",
                          effect->affected.count ? "None of the chosen tests is" : "No tests are",
                          STR_ARG(path_name(path)));
    if (effect->affected.count) return S("None of the chosen tests is affected.");
    return str_format(out, "No tests are affected by %s.",
                      effect->change_count == 1 ? "this change" : "these changes");
}
