#include "base/path.h"
#include "eval/resolve.h"
#include "framework/detection.h"
#include "impact/decision.h"

// Notes that a change concerns a folder, unless an earlier one does.
static void note_change(Decision *decision, Map *by_folder, const Entry *folder, Change *change) {
    if (!map_get(by_folder, folder->path))
        map_put(decision->arena, by_folder, folder->path, change);
}

static Change *change_around(const Map *by_folder, const Entry *entry) {
    for (; entry && by_folder->count; entry = entry->parent) {
        Change *change = map_get(by_folder, entry->path);
        if (change) return change;
    }
    return NULL;
}

static bool is_loadable(const Change *change) {
    return change->purpose == PURPOSE_CODE || change->purpose == PURPOSE_DATA;
}

// A rule picks the tests that need a vertex for which `change_for` gives a change.
typedef struct {
    Change *(*change_for)(Decision *decision, const Vertex *vertex, const void *facts);
    const void *facts;
    const char *verb; // joins the vertex and the change in the reason, unless there is `explain`
    Str (*explain)(Decision *decision, Route route, const Change *change);
} DoubtRule;

static Str explain_as(Decision *decision, Route route, const char *verb, const Change *change) {
    Str name = decision_name(decision, change->file);
    return route_with_clause(decision, route,
                             str_format(decision->arena, "%s %.*s", verb, STR_ARG(name)));
}

static void pick_by_rule(Decision *decision, DoubtRule rule) {
    Graph *graph = &decision->graph;
    VertexList starts = {0};
    for (size_t i = 0; i < graph->vertices.count; i++) {
        Vertex *vertex = graph->vertices.items[i];
        if (vertex->entry && rule.change_for(decision, vertex, rule.facts))
            array_push(decision->arena, &starts, vertex);
    }
    graph_walk(graph, decision->arena, starts, true);
    for (const Subject *subject = decision->subjects; starts.count && subject->file; subject++) {
        Vertex *first = subject->pick->file ? NULL : subject_reached(decision, subject);
        if (!first) continue;
        Route route = route_from(decision, subject, first);
        Change *change = rule.change_for(decision, route.end, rule.facts);
        change->is_referenced |= !is_loadable(change);
        decision_pick(subject, change,
                      rule.explain ? rule.explain(decision, route, change)
                                   : explain_as(decision, route, rule.verb, change));
    }
}

// Settings

typedef struct {
    Map for_all;
    Map for_types;
} Settings;

static Change *changed_settings(Decision *decision, const Vertex *vertex, const void *facts) {
    const Settings *settings = facts;
    if (vertex->kind == VERTEX_TEXT || vertex->kind == VERTEX_FOLDER) return NULL;
    Change *change = change_around(&settings->for_all, vertex->entry);
    const Loading *loading = vertex->layer->resolver.loading;
    if (!change && loading->checks_types)
        change = change_around(&settings->for_types, vertex->entry);
    if (change || vertex->kind != VERTEX_MODULE) return change;
    const TypeConfig *config =
        packages_type_config(&decision->graph.packages, vertex->entry->parent);
    for (size_t i = 0; config && i < config->files.count; i++) {
        if (config->files.items[i]->change) return config->files.items[i]->change;
    }
    for (Entry *folder = vertex->entry->parent; folder && loading->import_map_names.count;
         folder = disk_outer(&decision->disk, folder)) {
        for (size_t i = 0; i < loading->import_map_names.count; i++) {
            Entry *map = disk_child(&decision->disk, folder, loading->import_map_names.items[i]);
            Str other = json_string(json_get(disk_json(&decision->disk, map), "importMap"));
            if (other.len && !map->change) map = disk_find(&decision->disk, folder, other);
            if (map && map->change) return map->change;
        }
    }
    return NULL;
}

static bool is_config_name(const Subject *subject, Str name) {
    const Detection *detection = subject->file->project->framework->detection;
    return str_is_any(name, detection->config_names) ||
           str_is_any(name, detection->shared_config_names);
}

// A config that is gone is in no project's list any more.
static void pick_for_deleted_config(Decision *decision, Change *change) {
    for (const Subject *subject = decision->subjects; subject->file; subject++) {
        if (!is_config_name(subject, change->file->name) ||
            !path_is_inside(subject->file->path, change->file->parent->path))
            continue;
        change->is_referenced = true;
        decision_pick(subject, change, explain_as(decision, (Route){0}, "was governed by", change));
    }
}

static void pick_for_settings(Decision *decision) {
    Settings settings = {0};
    for (size_t i = 0; i < decision->graph.changes.count; i++) {
        Change *change = decision->graph.changes.items[i];
        if (change->purpose == PURPOSE_SETTINGS)
            note_change(decision, &settings.for_all,
                        entry_is_patch(change->file)
                            ? disk_package_of(&decision->disk, change->file)
                            : change->file->parent,
                        change);
        // Declarations can be global without anything importing them.
        if (change->purpose == PURPOSE_DECLARATIONS)
            note_change(decision, &settings.for_types,
                        disk_package_of(&decision->disk, change->file), change);
        if (change->file->is_deleted) pick_for_deleted_config(decision, change);
    }
    pick_by_rule(decision, (DoubtRule){changed_settings, &settings, .verb = "is governed by"});
}

// Listed folders and built packages

typedef struct {
    Map any;     // by every folder around a change
    Map sources; // the same, for what a build may use
} Contents;

static Change *changed_contents(Decision *decision, const Vertex *vertex, const void *facts) {
    (void)decision;
    const Contents *contents = facts;
    if (vertex->kind == VERTEX_FOLDER) return map_get(&contents->any, vertex->entry->path);
    return vertex->kind == VERTEX_PACKAGE ? map_get(&contents->sources, vertex->entry->path) : NULL;
}

static void pick_for_contents(Decision *decision) {
    Contents contents = {0};
    for (size_t i = 0; i < decision->graph.changes.count; i++) {
        Change *change = decision->graph.changes.items[i];
        bool is_page = str_is(path_extension(change->file->name), ".md");
        bool is_source = change->purpose != PURPOSE_INERT && change->purpose != PURPOSE_TEST &&
                         change->purpose != PURPOSE_SNAPSHOT;
        for (const Entry *folder = change->file->parent; folder; folder = folder->parent) {
            if (change->purpose != PURPOSE_INERT || is_page)
                note_change(decision, &contents.any, folder, change);
            if (is_source) note_change(decision, &contents.sources, folder, change);
        }
    }
    pick_by_rule(decision, (DoubtRule){changed_contents, &contents, .verb = "holds"});
}

// Imports that cannot be followed

static Change *if_unfollowed(Decision *decision, const Vertex *vertex, const void *facts) {
    (void)decision;
    return vertex->may_need_anything ? (Change *)facts : NULL;
}

static Str explain_unfollowed(Decision *decision, Route route, const Change *change) {
    (void)change;
    const Vertex *end = route.end;
    Str clause = S("cannot be read");
    if (end->references->computed_line)
        clause = str_format(decision->arena, "imports a computed path on line %u",
                            end->references->computed_line);
    else if (end->unresolved.len)
        clause = str_format(decision->arena, "has the unresolved import '%.*s'",
                            STR_ARG(end->unresolved));
    return route_with_clause(decision, route, clause);
}

// Whether a config that jtr understands is all that decides where a name leads.
static bool resolves_as_understood(const Loading *loading) {
    return loading->resolves_by_config && !loading->has_plugins && !loading->is_partial &&
           !loading->preloads.count;
}

// Adds a reason for each context that has an unresolved import. With `counts_absent`, the import is
// of a package that is not installed, and it counts only if a plugin or hook could supply it.
static void note_unresolved(Decision *decision, Map *reasons, bool counts_absent) {
    Graph *graph = &decision->graph;
    VertexList starts = {0};
    for (size_t i = 0; i < graph->vertices.count; i++) {
        Vertex *vertex = graph->vertices.items[i];
        if (!vertex->unresolved.len) continue;
        bool lacks_only_packages =
            !vertex->has_unresolved_path && path_is_for_tests(&decision->disk, vertex->entry->path);
        if (lacks_only_packages == counts_absent) array_push(decision->arena, &starts, vertex);
    }
    graph_walk(graph, decision->arena, starts, true);
    for (const Subject *subject = decision->subjects; starts.count && subject->file; subject++) {
        Str key = subject_context_key(subject);
        if (counts_absent && resolves_as_understood(&subject->context->loading)) continue;
        Vertex *first = map_get(reasons, key) ? NULL : subject_reached(decision, subject);
        if (!first) continue;
        const Vertex *end = route_from(decision, subject, first).end;
        Str *reason = map_add(decision->arena, reasons, key, sizeof(Str));
        *reason =
            str_format(decision->arena, "its project has the unresolved import '%.*s' in %.*s",
                       STR_ARG(end->unresolved), STR_ARG(decision_name(decision, end->entry)));
    }
}

// By context, a change to code or data that is in its folder or has picked one of its tests.
static Map changes_by_context(Decision *decision) {
    Map by_path = {0}; // of the file, and of each folder around it
    for (size_t i = 0; i < decision->graph.changes.count; i++) {
        Change *change = decision->graph.changes.items[i];
        for (const Entry *at = change->file; at && is_loadable(change); at = at->parent)
            note_change(decision, &by_path, at, change);
    }
    Map by_context = {0};
    for (const Subject *subject = decision->subjects; subject->file; subject++) {
        Change *change = map_get(&by_path, subject->file->project->launch.cwd);
        if (!change && subject->pick->file) change = map_get(&by_path, subject->pick->changed);
        if (change) map_put(decision->arena, &by_context, subject_context_key(subject), change);
    }
    return by_context;
}

// An unresolved import shows that the project resolves in a way that jtr does not understand, which
// may redirect its other imports too.
static void pick_for_unfollowed(Decision *decision, Change *any) {
    Map concerned = changes_by_context(decision);
    pick_by_rule(decision, (DoubtRule){if_unfollowed, any, .explain = explain_unfollowed});
    Map reasons = {0};
    note_unresolved(decision, &reasons, false);
    note_unresolved(decision, &reasons, true);
    for (const Subject *subject = decision->subjects; subject->file; subject++) {
        const Str *reason = map_get(&reasons, subject_context_key(subject));
        const Change *change = map_get(&concerned, subject_context_key(subject));
        if (reason && change) decision_pick(subject, change, *reason);
    }
}

static void pick_for_hidden_reach(Decision *decision) {
    for (size_t i = 0; i < decision->graph.changes.count; i++) {
        Change *change = decision->graph.changes.items[i];
        bool is_helper =
            change->is_imported && path_is_for_tests(&decision->disk, change->file->path);
        if ((!is_loadable(change) && change->purpose != PURPOSE_SETTINGS) || is_helper) continue;
        for (const Subject *subject = decision->subjects; subject->file; subject++) {
            const char *reach = subject->context->loading.hidden_reach;
            if (reach) decision_pick(subject, change, str_from(reach));
        }
        return;
    }
}

// Files that tests read

typedef struct {
    Map by_package; // data, which any test of the package may read
    Map by_folder;  // scripts that nothing imports, by each folder around them up to the package's
    Map by_name;
} Readables;

static bool is_generated(const Entry *file) {
    return str_contains(file->path, S("generated")) || str_contains(file->name, S(".gen."));
}

static Change *changed_readable(Decision *decision, const Vertex *vertex, const void *facts) {
    const Readables *readables = facts;
    const References *references = vertex->references;
    if (!references->reads_files && !(vertex->kind == VERTEX_MODULE && is_generated(vertex->entry)))
        return NULL;
    for (size_t i = 0; i < references->strings.count; i++) {
        Change *change = map_get(&readables->by_name, path_name(references->strings.items[i]));
        if (change) return change;
    }
    Change *change = map_get(&readables->by_folder, vertex->entry->parent->path);
    if (change && path_is_for_tests(&decision->disk, vertex->entry->path)) return change;
    return change_around(&readables->by_package, vertex->entry);
}

static Str explain_readable(Decision *decision, Route route, const Change *change) {
    return explain_as(decision, route,
                      route.end->references->reads_files ? "works with files, perhaps"
                                                         : "may be generated from",
                      change);
}

static bool reads_files(const Vertex *vertex) {
    return vertex->references->reads_files;
}

// The test may hand the path to a reader in another package.
static void pick_through_other_readers(Decision *decision, const Readables *readables) {
    graph_walk_from(&decision->graph, reads_files);
    for (const Subject *subject = decision->subjects; subject->file; subject++) {
        Vertex *first = subject->pick->file ? NULL : subject_reached(decision, subject);
        if (!first) continue;
        Change *change = map_get(&readables->by_folder, subject->vertex->entry->parent->path);
        if (!change) change = change_around(&readables->by_package, subject->vertex->entry);
        if (change)
            decision_pick(subject, change,
                          explain_readable(decision, route_from(decision, subject, first), change));
    }
}

static void pick_for_readables(Decision *decision) {
    Readables readables = {0};
    for (size_t i = 0; i < decision->graph.changes.count; i++) {
        Change *change = decision->graph.changes.items[i];
        Entry *package = disk_package_of(&decision->disk, change->file);
        bool is_stray = is_loadable(change) && !change->is_imported;
        if (change->purpose == PURPOSE_DATA || is_stray)
            map_put(decision->arena, &readables.by_name, change->file->name, change);
        // A fixture can be a package of its own.
        while (change->is_fixture && path_is_fixture(&decision->disk, package->path))
            package = disk_package_of(&decision->disk, package);
        bool is_test_data = change->purpose == PURPOSE_DATA &&
                            path_is_for_tests(&decision->disk, change->file->path);
        if (change->is_fixture ? change->purpose != PURPOSE_INERT && !change->is_test
                               : change->purpose == PURPOSE_DATA && (is_stray || is_test_data))
            note_change(decision, &readables.by_package, package, change);
        for (Entry *folder = change->file->parent; is_stray && folder; folder = folder->parent) {
            note_change(decision, &readables.by_folder, folder, change);
            if (folder == package) break;
        }
    }
    if (!readables.by_name.count && !readables.by_package.count) return;
    pick_by_rule(decision, (DoubtRule){changed_readable, &readables, .explain = explain_readable});
    pick_through_other_readers(decision, &readables);
}

// Files that only an installed package or a resolver finds

typedef struct {
    Map configs;      // by the package that would look for such a file
    Map replacements; // by the package that a resolver may replace with it
} Namesakes;

// A library looks for NAME.config.js, .NAMErc, NAMEfile.js or a folder NAME beside package.json.
static Str config_owner(Decision *decision, Entry *file) {
    Str rest = str_skip(file->name, file->name.ptr[0] == '.');
    Str stem = str_cut(&rest, '.');
    if (str_starts_with(rest, S("config."))) return stem;
    if (file->name.ptr[0] == '.' && str_ends_with(stem, S("rc")))
        return str_slice(stem, 0, stem.len - strlen("rc"));
    if (str_ends_with(stem, S("file"))) return str_slice(stem, 0, stem.len - strlen("file"));
    return file->parent->parent == disk_package_of(&decision->disk, file) ? file->parent->name
                                                                          : S("");
}

static Change *changed_namesake(Decision *decision, const Vertex *vertex, const void *facts) {
    const Namesakes *namesakes = facts;
    for (size_t i = 0; vertex->uses_packages && i < vertex->references->list.count; i++) {
        Reference reference = vertex->references->list.items[i];
        if (reference.kind != REFERENCE_IMPORT || specifier_is_relative(reference.text)) continue;
        Str name = path_name(specifier_package(reference.text));
        Change *change = map_get(&namesakes->configs, name);
        if (!change && vertex->layer->resolver.loading->has_plugins)
            change = map_get(&namesakes->replacements, name);
        if (change && path_is_inside(vertex->entry->path,
                                     disk_package_of(&decision->disk, change->file)->path))
            return change;
    }
    return NULL;
}

static void pick_for_namesakes(Decision *decision) {
    Namesakes namesakes = {0};
    for (size_t i = 0; i < decision->graph.changes.count; i++) {
        Change *change = decision->graph.changes.items[i];
        if (!is_loadable(change) || change->is_referenced || change->is_fixture) continue;
        Str name = change->file->name;
        Str stem = str_cut(&name, '.');
        Str owner = config_owner(decision, change->file);
        if (owner.len) map_put(decision->arena, &namesakes.configs, owner, change);
        map_put(decision->arena, &namesakes.replacements,
                str_is(stem, "index") ? change->file->parent->name : stem, change);
    }
    if (namesakes.replacements.count)
        pick_by_rule(decision, (DoubtRule){changed_namesake, &namesakes,
                                           .verb = "imports a package that may lead to"});
}

static void pick_dependents(Decision *decision) {
    for (const Subject *first = decision->subjects; first->file; first++) {
        if (!first->pick->file || !first->context->loading.is_prerequisite) continue;
        Str reason = str_format(decision->arena, "it runs after %.*s",
                                STR_ARG(decision_name(decision, first->vertex->entry)));
        for (const Subject *later = decision->subjects; later->file; later++) {
            if (later->file->project == first->file->project && !later->pick->file)
                *later->pick = (Affected){later->file, first->pick->changed, reason};
        }
    }
}

void doubts_pick(Decision *decision) {
    pick_for_settings(decision);
    pick_for_contents(decision);
    pick_for_readables(decision);
    pick_for_namesakes(decision);
    for (size_t i = 0; i < decision->graph.changes.count; i++) {
        Change *change = decision->graph.changes.items[i];
        if (!is_loadable(change)) continue;
        pick_for_unfollowed(decision, change);
        break; // one change stands for all
    }
    pick_for_hidden_reach(decision);
    pick_dependents(decision);
}
