// One cached file, and the look-ups that module resolution caches beside it.
#pragma once

#include "base/json.h"
#include "base/map.h"
#include "eval/reach.h"
#include "syntax/document.h"

struct Source {
    Str path;
    Str text;
    Error error;
    Document *document; // NULL for JSON, and on an error
    const Json *json;
    ImportReach *reaches[HELPER_HOPS + 1]; // by the hops that are left
    int8_t mentions_tests;                 // for discovery to remember: 1 yes, -1 no
    uint32_t round;                        // Sources.round when sources_get last returned it
};

// What a specifier names, and every path that was tried on the way.
typedef struct {
    Str path; // real; empty if there is none
    StrList tried;
    bool is_own_code; // a script or JSON, outside node_modules
} Resolution;

struct Sources {
    const Host *host;
    ParseMode mode;
    Parser *parser;
    Arena arena;
    Arena scratch;
    Map by_path;
    Map kinds;
    Map real_paths;
    Map resolutions;
    size_t limit;             // of `arena`; see sources_trim
    Arena lasting;            // for `dropped`
    Map dropped;              // the paths of the files that the latest trim has dropped
    size_t repeated;          // the bytes of such files that were read again
    uint64_t visits;          // counts the calls of reach_paths
    unsigned budget_halvings; // of the steps that loops may take; for fuzzing
    uint32_t round;           // counts the calls of sources_trim
};

// Reads a file into `out`, past the cache. JSON is told by its extension.
Source *source_read(Sources *sources, Arena *out, Str path);
Source *source_from_text(Sources *sources, Arena *out, Str path, Str text);
Source *sources_get(Sources *sources, Str path);
FileKind sources_kind_of(Sources *sources, Str path);
Location source_location(Source *source, uint32_t offset);

// Resolves by the rules of Node, TypeScript and bundlers together.
const Resolution *sources_resolve(Sources *sources, Str from, Str specifier);
// The same, but only to the project's own code and JSON: nothing in node_modules, no assets.
Source *sources_import(Sources *sources, const Resolution *resolution);
