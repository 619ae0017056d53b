// The dependency graph. Projects that resolve imports alike share their vertices.
#pragma once

#include "impact/changes.h"
#include "impact/history.h"
#include "impact/memory.h"
#include "impact/resolver.h"

typedef enum {
    VERTEX_MODULE,  // a file that is loaded
    VERTEX_CONFIG,  // the same for a config, whose installed packages are tools
    VERTEX_TYPES,   // a file of which only the types are used
    VERTEX_TEXT,    // a file that is named
    VERTEX_PACKAGE, // all sources of a package, of which some program is built
    VERTEX_SETUP,   // what a project loads for every test file; it has no entry
} VertexKind;

typedef struct Vertex Vertex;
typedef Array(Vertex *) VertexList;

// The vertices of one way to resolve imports.
typedef struct {
    Resolver resolver;
    Map vertices[VERTEX_SETUP];
    Map mocks;           // an EntryList for each name that a file in a __mocks__ folder stands for
    Map exporters;       // an EntryList for each name that a plugin may import without being asked
    Map pure_files;      // installed files that are known to have no reach
    Map package_reaches; // the reach of other installed files
} Layer;

typedef struct {
    Str specifier;
    const Targets *targets;
} PackageImport;

struct Vertex {
    VertexKind kind;
    Entry *entry;
    Layer *layer;
    VertexList needs;
    VertexList users;
    Array(PackageImport) packages; // its imports of installed code
    // How it can see files that no link leads to, as a clause: "reads files". Empty if it cannot.
    Str reach;

    // The vertex has been visited if `walk` equals the graph's.
    uint32_t walk;
    Vertex *toward; // the next vertex on the way back to the walk's start
};

// Initialize its `packages` and `changes`.
typedef struct {
    Packages packages;
    ChangeList changes;
    ImpactMemory *memory; // may be NULL
    History history;
    bool has_read_history;
    bool counts_earlier; // a changed module also has the references of its earlier text
    VertexList vertices;
    Map layers;
    Map references; // by path
    size_t expanded;
    uint32_t walk;
} Graph;

// rules.c: the key is equal for Loadings that resolve imports alike.
Str rules_resolution_key(Arena *out, const Loading *loading);
// `loading` must live as long as the graph.
Layer *graph_layer(Graph *graph, const Loading *loading);
// A set-up has no entry, and is new each time.
Vertex *graph_vertex(Graph *graph, Layer *layer, VertexKind kind, Entry *entry);
// The entry may be NULL or installed, which adds no link.
void graph_link(Graph *graph, Vertex *user, VertexKind kind, Entry *entry);
void graph_link_all(Graph *graph, Vertex *user, VertexKind kind, EntryList entries);
void graph_link_targets(Graph *graph, Vertex *user, VertexKind kind, const Targets *targets);
// tools.c: adds a config's or a set-up's installed package, unless it is known to have no reach.
void tools_link(Graph *graph, Vertex *user, Str specifier, const Targets *targets);
// NULL if the file cannot be read.
const References *graph_references(Graph *graph, const Entry *file);
// earlier.c: NULL unless the file has changed, and what it said before is known.
const References *graph_earlier_references(Graph *graph, const Entry *file);
// Reads the vertices that have been added, and all that they need.
void graph_expand(Graph *graph);

// Gives `starts` and all their users, or else all that they need, nearest first.
VertexList graph_walk(Graph *graph, Arena *out, VertexList starts, bool to_users);

// Walks to the users of every vertex that passes the test.
void graph_walk_from(Graph *graph, bool (*test)(const Vertex *vertex));

static inline bool graph_has_visited(const Graph *graph, const Vertex *vertex) {
    return vertex->walk == graph->walk;
}

static inline bool vertex_is_loaded(const Vertex *vertex) {
    return vertex->kind <= VERTEX_TYPES;
}
