// The state of one impact_of, shared by its steps.
#pragma once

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
