// Picks the tests that no chain of imports links to a change, but that may see it all the same.
#include "base/path.h"
#include "eval/resolve.h"
#include "impact/decision.h"

// Code that can reach beyond its imports

static bool has_reach(const Vertex *vertex) {
    return vertex->reach.len > 0;
}

static void pick_reaching(Decision *decision, const Change *change) {
    graph_walk_from(&decision->graph, has_reach);
    for (const Subject *subject = decision->subjects; subject->file; subject++) {
        Vertex *first = subject->pick->file ? NULL : subject_reached(decision, subject);
        if (!first) continue;
        Route route = route_from(decision, subject, first);
        Str clause =
            str_format(decision->arena, "%.*s and so may see %.*s", STR_ARG(route.end->reach),
                       STR_ARG(decision_name(decision, change->file)));
        decision_pick(subject, change, route_with_clause(decision, route, clause));
    }
}

// Installed packages take long to read, so only those of tests that are still unpicked are read.
static void find_reach_of_packages(Decision *decision) {
    VertexList starts = {0};
    for (const Subject *subject = decision->subjects; subject->file; subject++) {
        if (subject->pick->file || map_get(&decision->query.settled, subject->file->path)) continue;
        array_push(decision->arena, &starts, subject->vertex);
        array_push(decision->arena, &starts, subject->context->setup);
    }
    VertexList needed = graph_walk(&decision->graph, decision->arena, starts, false);
    for (size_t i = 0; i < needed.count; i++)
        installed_find_reach(&decision->graph, needed.items[i]);
}

static void pick_for_reach(Decision *decision) {
    ChangeList changes = decision->graph.changes;
    if (!changes.count) return;
    pick_reaching(decision, changes.items[0]); // one change stands for all
    find_reach_of_packages(decision);
    pick_reaching(decision, changes.items[0]);
    // A data file that is gone may have been read, so its name is not taken for a typing error.
    bool has_readers = false;
    for (size_t i = 0; i < decision->graph.vertices.count; i++)
        has_readers |= has_reach(decision->graph.vertices.items[i]);
    for (size_t i = 0; has_readers && i < changes.count; i++)
        changes.items[i]->may_be_read = changes.items[i]->purpose != PURPOSE_CODE &&
                                        changes.items[i]->purpose != PURPOSE_TEST &&
                                        path_extension(changes.items[i]->file->name).len > 0;
}

static void pick_for_hidden_reach(Decision *decision) {
    for (size_t i = 0; i < decision->graph.changes.count; i++) {
        Change *change = decision->graph.changes.items[i];
        bool is_helper =
            change->is_imported && path_is_for_tests(&decision->disk, change->file->path);
        if (change->purpose == PURPOSE_TEST || change->purpose == PURPOSE_SNAPSHOT) continue;
        for (const Subject *subject = decision->subjects; subject->file; subject++) {
            const Loading *loading = &subject->context->loading;
            if (loading->hidden_reach && !is_helper)
                decision_pick(subject, change, str_from(loading->hidden_reach));
        }
    }
}

// Changes that nothing explains

// Each map has a change by the folder of its package.
typedef struct {
    Map data;
    Map code;
    Map typed_code;
} Unexplained;

static Change *unexplained_around(Decision *decision, const Vertex *vertex, const void *facts) {
    (void)decision;
    const Unexplained *unexplained = facts;
    const Loading *loading = vertex->layer->resolver.loading;
    if (vertex->kind != VERTEX_MODULE) return NULL;
    Change *change = change_around(&unexplained->data, vertex->entry);
    // A plugin may have put the file in the place of an installed package.
    if (!change && vertex->packages.count && (loading->has_plugins || loading->is_partial))
        change = change_around(&unexplained->code, vertex->entry);
    // The file may have declared global types before the change.
    if (!change && loading->checks_types && !loading->checks_only_imports)
        change = change_around(&unexplained->typed_code, vertex->entry);
    return change;
}

// Tools find such a script by its name, as they find data.
static bool is_found_by_name(const Entry *file) {
    return str_contains(file->name, S(".config.")) || str_starts_with(file->name, S(".")) ||
           str_contains(file->path, S("/__mocks__/"));
}

static void pick_for_unexplained(Decision *decision) {
    Disk *disk = &decision->disk;
    Unexplained unexplained = {0};
    for (size_t i = 0; i < decision->graph.changes.count; i++) {
        Change *change = decision->graph.changes.items[i];
        if (change->is_referenced) continue;
        Entry *package = disk_package_of(disk, change->file);
        // A fixture can be a package of its own.
        while (path_is_fixture(disk, package->path)) package = disk_package_of(disk, package);
        bool is_code = change->purpose == PURPOSE_CODE;
        if (change->purpose == PURPOSE_DATA || (is_code && is_found_by_name(change->file)) ||
            (change->purpose == PURPOSE_SETTINGS && str_contains(change->file->name, S(".env"))))
            change_note(decision->arena, &unexplained.data, package, change);
        if (is_code) change_note(decision->arena, &unexplained.code, package, change);
        if (is_code && str_contains(path_extension(change->file->name), S("ts")))
            change_note(decision->arena, &unexplained.typed_code, package, change);
    }
    decision_pick_by_rule(decision, (Rule){unexplained_around, &unexplained,
                                           "is in the package of the unexplained", false});
}

void doubts_pick(Decision *decision) {
    pick_for_hidden_reach(decision);
    pick_for_reach(decision);
    pick_for_unexplained(decision);
}
