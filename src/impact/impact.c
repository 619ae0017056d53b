#include "base/path.h"
#include "impact/decision.h"

static const LoadContext *context_for(Decision *decision, Map *known, FileLoading parts,
                                      const Project *project) {
    Arena *arena = decision->arena;
    const void *identity[] = {parts.own, parts.config, parts.start, project};
    Str key = {(const char *)identity, sizeof identity};
    LoadContext *context = map_get(known, key);
    if (context) return context;
    context = map_add(arena, known, key, sizeof(LoadContext));
    context->loading = rules_combine(&decision->disk, parts, &project->launch);
    context->layer = graph_layer(&decision->graph, &context->loading);
    Entry *cwd = disk_find(&decision->disk, NULL, project->launch.cwd);
    context->setup = setup_add(decision, context, parts.sets, cwd);
    return context;
}

static void add_subjects(Decision *decision, Affected *picks) {
    Array(Subject) subjects = {0};
    Map contexts = {0};
    ScopedArena scratch = {0};
    for (size_t i = 0; i < decision->query.files.count; i++, arena_reset(&scratch)) {
        const TestFile *file = decision->query.files.items[i];
        Entry *entry = disk_find_or_add(&decision->disk, file->path);
        if (entry->change && entry->change->purpose == PURPOSE_CODE)
            entry->change->purpose = PURPOSE_TEST;
        FileLoadingList loadings =
            workspace_loadings(decision->query.workspace, &scratch, file->path, file->project);
        for (size_t j = 0; j < loadings.count; j++) {
            const LoadContext *context =
                context_for(decision, &contexts, loadings.items[j], file->project);
            Vertex *vertex = graph_vertex(&decision->graph, context->layer, VERTEX_MODULE, entry);
            array_push(decision->arena, &subjects,
                       (Subject){file, &picks[i], context, .vertex = vertex});
        }
    }
    array_push(decision->arena, &subjects, (Subject){0});
    decision->subjects = subjects.items;
}

static bool is_changed(const Vertex *vertex) {
    return vertex->entry && vertex->entry->change;
}

static Affected pick_by_route(const Decision *decision, const Subject *subject, Vertex *first) {
    Route route = route_from(decision, subject, first);
    const Entry *file = route.end->entry;
    Str reason = route.words.len ? route.words : S("it changed");
    if (file->is_deleted) reason = route_with_clause(decision, route, S("is gone"));
    size_t chain = 0;
    for (const Vertex *at = first; at; at = at->toward) chain++;
    return (Affected){subject->file, file->path, reason,
                      .chain = first == subject->vertex ? chain : 0};
}

static void pick_importers(Decision *decision) {
    graph_walk_from(&decision->graph, is_changed);
    for (const Subject *subject = decision->subjects; subject->file; subject++) {
        Vertex *first = subject->pick->file ? NULL : subject_reached(decision, subject);
        if (first) *subject->pick = pick_by_route(decision, subject, first);
    }
}

// Snapshots are named after their test file, or are in a folder that is: a.test.js.snap,
// a.spec.ts-snapshots/.
static bool is_named_after(const Entry *part, const Entry *test) {
    if (!str_starts_with(part->name, test->name) || part == test) return false;
    Str rest = str_skip(part->name, test->name.len);
    return !rest.len || rest.ptr[0] == '.' || rest.ptr[0] == '-';
}

static bool pick_owners(Decision *decision, Change *change, bool must_be_near) {
    bool has_owner = false;
    for (const Subject *subject = decision->subjects; subject->file; subject++) {
        const Entry *test = subject->vertex->entry;
        if (!must_be_near && !subject->context->loading.moves_snapshots) continue;
        for (const Entry *part = change->file; part->parent; part = part->parent) {
            bool is_near = part->parent == test->parent || part->parent->parent == test->parent;
            if ((must_be_near && !is_near) || !is_named_after(part, test)) continue;
            has_owner = true;
            decision_pick(subject, change,
                          str_concat(decision->arena, S("its snapshot is "),
                                     decision_name(decision, change->file)));
        }
    }
    return has_owner;
}

// Whether a part of the path names a script. If not, no test needs to be searched.
static bool mentions_script(const Entry *file) {
    for (; file; file = file->parent) {
        for (size_t end = 1; end <= file->name.len; end++) {
            bool is_boundary = end == file->name.len || strchr(".-", file->name.ptr[end]);
            if (is_boundary && extension_is_script(path_extension(str_slice(file->name, 0, end))))
                return true;
        }
    }
    return false;
}

static void pick_for_snapshots(Decision *decision) {
    for (size_t i = 0; i < decision->graph.changes.count; i++) {
        Change *change = decision->graph.changes.items[i];
        bool is_picture = str_is(path_extension(change->file->name), ".png");
        if (change->purpose != PURPOSE_SNAPSHOT &&
            (change->purpose != PURPOSE_DATA || change->is_imported))
            continue;
        if (mentions_script(change->file) &&
            (pick_owners(decision, change, true) || pick_owners(decision, change, false))) {
            change->purpose = PURPOSE_SNAPSHOT;
            change->is_referenced = true;
            continue;
        }
        if (change->purpose != PURPOSE_SNAPSHOT && !is_picture) continue;
        for (const Subject *subject = decision->subjects; subject->file; subject++) {
            if (subject->context->loading.moves_snapshots)
                decision_pick(subject, change,
                              str_concat(decision->arena, S("its snapshot may be "),
                                         decision_name(decision, change->file)));
        }
    }
}

static void pick_dependents(Decision *decision) {
    for (const Subject *first = decision->subjects; first->file; first++) {
        if (!first->pick->file || !first->context->loading.is_prerequisite) continue;
        Str reason = str_format(decision->arena, "it runs after %.*s",
                                STR_ARG(decision_name(decision, first->vertex->entry)));
        for (const Subject *later = decision->subjects; later->file; later++) {
            if (later->file->project == first->file->project && !later->pick->file)
                *later->pick = (Affected){later->file, first->pick->changed, reason,
                                          .is_unsure = later->pick->is_unsure};
        }
    }
}

static Impact conclude(Arena *out, Decision *decision, const Affected *picks) {
    Impact impact = {0};
    for (size_t i = 0; i < decision->query.files.count; i++) {
        Affected pick = picks[i];
        if (!pick.file) continue;
        pick.changed = str_copy(out, pick.changed);
        pick.reason = str_copy(out, pick.reason);
        array_push(out, &impact.affected, pick);
    }
    for (size_t i = 0; i < decision->graph.changes.count; i++) {
        const Change *change = decision->graph.changes.items[i];
        if (change->file->is_deleted && !change->is_referenced && !change->may_be_read)
            array_push(out, &impact.unknown, str_copy(out, change->given));
    }
    return impact;
}

// Data files that a string merely names are left out, as a test may be writing them.
static void note_loaded_files(const Graph *graph) {
    for (size_t i = 0; i < graph->vertices.count; i++) {
        const Vertex *vertex = graph->vertices.items[i];
        if (vertex_is_loaded(vertex) && !vertex->entry->is_deleted)
            impact_memory_note_loaded(graph->memory, vertex->entry->path);
    }
}

Affected *decision_open(Decision *decision, Arena *arena, ImpactQuery query, bool is_for_bonds) {
    *decision =
        (Decision){arena, query, .disk = {arena, query.host, workspace_root(query.workspace), {0}}};
    decision->graph = (Graph){.packages = {&decision->disk, .ignore.host = query.host},
                              .memory = query.memory,
                              .history = query.history,
                              .counts_earlier = is_for_bonds,
                              .changes = changes_new(&decision->disk, query.changed)};
    decision->is_for_bonds = is_for_bonds;
    Affected *picks = arena_new_array(arena, Affected, query.files.count + 1);
    add_subjects(decision, picks);
    graph_expand(&decision->graph);
    ignored_add_changes(decision);
    return picks;
}

void decision_close(Decision *decision) {
    git_ignore_free(&decision->graph.packages.ignore);
}

Impact impact_of(Arena *out, ImpactQuery query) {
    if (!query.changed.count && !query.ignored.paths.count) return (Impact){0};
    ScopedArena arena = {0};
    Decision decision;
    Affected *picks = decision_open(&decision, &arena, query, false);
    if (query.memory) note_loaded_files(&decision.graph);

    pick_importers(&decision);
    pick_for_snapshots(&decision);
    settings_pick(&decision);
    pick_dependents(&decision);
    for (size_t i = 0; i < query.files.count; i++) picks[i].is_unsure = !picks[i].file;
    doubts_pick(&decision);
    pick_dependents(&decision);
    Impact impact = conclude(out, &decision, picks);
    decision_close(&decision);
    return impact;
}

static void add_needs(Decision *decision, Arena *out, const Subject *subject, StrList *paths) {
    Vertex *starts[] = {subject->vertex, subject->context->setup};
    VertexList needed = graph_walk(&decision->graph, out, (VertexList){starts, 2, 2}, false);
    for (size_t i = 0; i < needed.count; i++) {
        const Vertex *vertex = needed.items[i];
        if (vertex_is_loaded(vertex) && entry_is_file(vertex->entry))
            array_push(out, paths, vertex->entry->path);
    }
    const TypeConfig *config =
        packages_type_config(&decision->graph.packages, subject->vertex->entry->parent);
    for (size_t i = 0; config && i < config->files.count; i++) {
        const Entry *file = config->files.items[i];
        if (entry_is_file(file) && !file->is_installed) array_push(out, paths, file->path);
    }
}

void impact_list_needs(ImpactQuery query,
                       void (*take)(void *context, Str test_path, StrList paths)) {
    ScopedArena arena = {0};
    ScopedArena scratch = {0};
    Decision decision;
    (void)decision_open(&decision, &arena, query, false);
    for (const Subject *subject = decision.subjects; subject->file; arena_reset(&scratch)) {
        const TestFile *file = subject->file;
        StrList paths = {0};
        for (; subject->file == file; subject++) add_needs(&decision, &scratch, subject, &paths);
        take(query.context, file->path, paths);
    }
    decision_close(&decision);
}
