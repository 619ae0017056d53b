// The state of one impact_of, shared by its steps.
#pragma once

#include "coverage/store.h"
#include "impact/graph.h"
#include "impact/impact.h"
#include "project/loadings.h"

// One of a framework's projects.
typedef struct {
    Loading loading;
    Layer *layer;
    Vertex *setup;
} LoadContext;

// A test file in one context. A file that several projects run has several subjects.
typedef struct {
    const TestFile *file;
    Affected *pick; // shared by the file's subjects; `file` is set once it is picked
    const LoadContext *context;
    Vertex *vertex;
    const Trace *trace;   // NULL without one
    VertexList traced;    // a vertex for each source of the trace
    Affected as_importer; // its pick for an edit inside functions, unless its trace spares it
    bool is_set_up_edited;
} Subject;

// The key for maps by context.
static inline Str subject_context_key(const Subject *subject) {
    return (Str){(const char *)&subject->context, sizeof(void *)};
}

typedef struct {
    Arena *arena;
    ImpactQuery query;
    Disk disk;
    Graph graph;
    Subject *subjects; // ends with one that has no `file`
    Map versions;      // this and `times` are traces.c's caches, by path
    Map times;
} Decision;

// rules.c
Loading rules_combine(Arena *out, FileLoading parts, const Launch *launch);

// reasons.c

Str decision_name(const Decision *decision, const Entry *entry);
// Does nothing if the file has been picked already.
void decision_pick(const Subject *subject, const Change *change, Str reason);

// The way from a test to a start of the graph's last walk, which went to users.
typedef struct {
    Vertex *end; // that start; NULL if the walk reached nothing that the test needs
    Str words;   // "imports a → b", or empty if it is the test itself
} Route;

Vertex *subject_reached(const Decision *decision, const Subject *subject);
// `first` is what subject_reached gave.
Route route_from(const Decision *decision, const Subject *subject, Vertex *first);
// The route, followed by what its end does: "imports a, which CLAUSE".
Str route_with_clause(const Decision *decision, Route route, Str clause);

// shared_files.c: adds those of `sets` that set up other test files to the context's set-up.
void shared_files_link(Decision *decision, const LoadContext *context, FileSetList sets,
                       Entry *cwd);

// doubts.c: picks the tests that no chain of imports leads from, but that cannot be ruled out.
void doubts_pick(Decision *decision);

// traces.c

// Gives the subjects their traces.
void traces_load(Decision *decision);
// Sets Change.is_in_bodies.
void traces_classify_changes(Decision *decision);
// Whether the test is sure to run as it did when it was traced. Walks the graph.
bool trace_holds(Decision *decision, const Subject *subject);
// Whether the traced run passed, and no file that it loaded has changed since.
bool trace_is_current(Decision *decision, const Subject *subject);
// If only a trace links a test to a change, picks the tests of its context that have no complete
// trace, as they may load the change in the same way. Uses the graph's last walk.
void traces_pick_untraced(Decision *decision);
