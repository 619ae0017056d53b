// Picks the test files whose trace may lack a file that they load and that the graph cannot see.
#include "impact/decision.h"

// Whether the module runs code that is outside the graph and can load the project's files.
static bool is_opaque(const Vertex *vertex) {
    const References *references = vertex->references;
    return vertex->uses_packages || references->reads_files || references->starts_processes ||
           references->starts_workers;
}

// A failed file without a trace crashed, unless its project is never measured.
static bool was_cut_short(const Decision *decision, const Subject *subject, const Map *measured) {
    if (subject->trace) return !subject->trace->has_passed;
    return map_get(measured, subject_context_key(subject)) &&
           map_get(&decision->query.failed, subject->file->path);
}

static void pick_cut_short(Decision *decision, const Change *change) {
    Map measured = {0};
    for (Subject *subject = decision->subjects; subject->file; subject++) {
        if (subject->trace)
            map_put(decision->arena, &measured, subject_context_key(subject), subject);
    }
    if (!measured.count) return;
    graph_walk_from(&decision->graph, is_opaque);
    for (const Subject *subject = decision->subjects; subject->file; subject++) {
        if (was_cut_short(decision, subject, &measured) && subject_reached(decision, subject))
            decision_pick(subject, change,
                          S("its trace was cut short by a failure, and it may load files unseen"));
    }
}

void incomplete_pick(Decision *decision, const Change *change) {
    pick_cut_short(decision, change);
    for (const Subject *subject = decision->subjects; subject->file; subject++) {
        if (!subject->pick->file && subject->trace && subject->trace->has_unseen_loads &&
            !trace_is_current(decision, subject))
            decision_pick(subject, change,
                          S("only its trace shows all that it loads, and that is out of date"));
    }
}
