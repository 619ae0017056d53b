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

typedef struct {
    Arena *arena;
    ImpactQuery query;
    Disk disk;
    Graph graph;
    bool is_for_bonds; // each test file stands for itself, also one that sets up the others
    Subject *subjects; // ends with one that has no `file`
} Decision;

// impact.c: builds the graph, and gives an empty pick for each file.
Affected *decision_open(Decision *decision, Arena *arena, ImpactQuery query, bool is_for_bonds);
void decision_close(Decision *decision);

// ignored.c: call it once the graph is whole.
void ignored_add_changes(Decision *decision);

// rules.c
Loading rules_combine(Disk *disk, FileLoading parts, const Launch *launch);

// reasons.c

Str decision_name(const Decision *decision, const Entry *entry);
// Does nothing if the file has been picked already.
void decision_pick(const Subject *subject, const Change *change, Str reason);

// A rule picks the tests that need a vertex for which `change_for` gives a change.
typedef struct {
    Change *(*change_for)(Decision *decision, const Vertex *vertex, const void *facts);
    const void *facts;
    const char *verb; // joins the vertex and the change in the reason
    bool explains;    // the change counts as referenced if it picks a test
} Rule;

void decision_pick_by_rule(Decision *decision, Rule rule);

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

// setup.c: the vertex of what a project loads for every test file. `cwd` is where its framework
// starts, and `sets` are the files that its config matches.
Vertex *setup_add(Decision *decision, const LoadContext *context, FileSetList sets, Entry *cwd);
// shared_files.c: links those of `sets` that set up other test files.
void shared_files_link(Decision *decision, Vertex *setup, const Loading *loading, FileSetList sets,
                       Entry *cwd);

// tools.c: links the installed Babel plugins that a config's strings name. Those of the compiler's
// own config may be short.
void tools_link_named(Graph *graph, Vertex *setup, Entry *config, bool is_compilers);

// settings.c
void settings_pick(Decision *decision);

// doubts.c: picks the tests that no chain of imports leads from, but that cannot be ruled out.
void doubts_pick(Decision *decision);

// installed.c: gives the vertex a `reach` if one of the installed packages that it imports has one.
void installed_find_reach(Graph *graph, Vertex *vertex);
