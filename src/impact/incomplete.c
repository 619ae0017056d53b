// Test files whose trace may lack a file that they load unseen by the graph. Each is in doubt by
// itself: what one test file loads says nothing about another.
#include "impact/decision.h"

// It runs code that is not in the graph, and that can load the project's files.
static bool is_opaque(const Vertex *vertex) {
    const References *references = vertex->references;
    return vertex->uses_packages || references->reads_files || references->starts_processes ||
           references->starts_workers;
}

// A run that crashes leaves no trace, but then neither does a project that is never measured.
static bool was_cut_short(const Decision *decision, const Subject *subject, const Map *measured) {
    if (subject->trace) return !subject->trace->has_passed;
    return map_get(measured, subject_context_key(subject)) &&
           map_get(&decision->query.failed, subject->file->path);
}

static void pick_cut_short(Decision *decision, const Change *change) {
    Graph *graph = &decision->graph;
    Map measured = {0};
    for (size_t i = 0; i < decision->subjects.count; i++) {
        Subject *subject = &decision->subjects.items[i];
        if (subject->trace)
            map_put(decision->arena, &measured, subject_context_key(subject), subject);
    }
    VertexList starts = {0};
    for (size_t i = 0; measured.count && i < graph->vertices.count; i++) {
        if (is_opaque(graph->vertices.items[i]))
            array_push(decision->arena, &starts, graph->vertices.items[i]);
    }
    graph_walk(graph, decision->arena, starts, true);
    for (size_t i = 0; i < decision->subjects.count; i++) {
        const Subject *subject = &decision->subjects.items[i];
        if (was_cut_short(decision, subject, &measured) && subject_reached(decision, subject))
            decision_pick(subject, change,
                          S("its trace was cut short by a failure, and it may load files unseen"));
    }
}

void incomplete_pick(Decision *decision, const Change *change) {
    pick_cut_short(decision, change);
    for (size_t i = 0; i < decision->subjects.count; i++) {
        const Subject *subject = &decision->subjects.items[i];
        if (!subject->pick->file && subject->trace && subject->trace->has_unseen_loads &&
            !trace_is_current(decision, subject))
            decision_pick(subject, change,
                          S("only its trace shows all that it loads, and that is out of date"));
    }
}
