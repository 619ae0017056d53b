// The dependency graph. Projects that resolve imports alike share their vertices.
#pragma once

#include "impact/changes.h"
#include "impact/memory.h"
#include "impact/resolver.h"

typedef enum {
    VERTEX_MODULE,  // a file that is loaded
    VERTEX_CONFIG,  // the same for a config, of which only the imports count
    VERTEX_TEXT,    // a file that is read
    VERTEX_FOLDER,  // all files below a folder that is listed
    VERTEX_PACKAGE, // all sources of a package, of which some program is built
    VERTEX_SETUP,   // what a project loads for every test file; it has no entry
} VertexKind;

typedef struct Vertex Vertex;
typedef Array(Vertex *) VertexList;

// The vertices of one way to resolve imports.
typedef struct {
    Resolver resolver;
    Map vertices[VERTEX_SETUP];
} Layer;

struct Vertex {
    VertexKind kind;
    Entry *entry;
    Layer *layer;
    VertexList needs;
    VertexList users;
    const References *references; // of a module; otherwise empty
    Str unresolved;               // the first specifier that leads nowhere
    bool has_unresolved_path;     // an unresolved specifier is not named like a package
    bool may_need_anything;       // it cannot be read, or has an import that could lead anywhere
    bool uses_packages;           // it imports code that is not read, and that may load any file

    // The vertex has been visited if `walk` equals the graph's.
    uint32_t walk;
    Vertex *toward; // the next vertex on the way back to the walk's start
};

// Initialize its `packages` and `changes`.
typedef struct {
    Packages packages;
    ChangeList changes;
    ImpactMemory *memory; // may be NULL
    VertexList vertices;
    Map layers;
    Map references; // by path
    Map mocks;      // the changed files in __mocks__ folders, by the specifier that they stand for
    size_t expanded;
    uint32_t walk;
} Graph;

// rules.c: the key is equal for Loadings that resolve imports alike.
Str rules_resolution_key(Arena *out, const Loading *loading);
// `loading` must live as long as the graph.
Layer *graph_layer(Graph *graph, const Loading *loading);
Vertex *graph_vertex(Graph *graph, Layer *layer, VertexKind kind, Entry *entry);
// `cwd` is where the project's framework starts.
Vertex *graph_add_setup(Graph *graph, Layer *layer, const Loading *loading, Entry *cwd);
void graph_add_preload(Graph *graph, Vertex *setup, Entry *file);
// Reads the vertices that have been added, and all that they need.
void graph_expand(Graph *graph);

// Gives `starts` and all their users, or else all that they need, nearest first.
VertexList graph_walk(Graph *graph, Arena *out, VertexList starts, bool to_users);

// Walks to the users of every vertex that passes the test.
void graph_walk_from(Graph *graph, bool (*test)(const Vertex *vertex));

static inline bool graph_has_visited(const Graph *graph, const Vertex *vertex) {
    return vertex->walk == graph->walk;
}
