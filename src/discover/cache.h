// The trees of one workspace as earlier scans found them, in one file of the cache folder.
// Nothing about configs is stored: a tree is used only if the file's assignment is still the same.
#pragma once

#include "discover/facts.h"

typedef struct TreeCache TreeCache;

// A file that is missing, damaged or from another build gives an empty cache. NULL if the file is
// so large that `file_count` test files are read sooner.
TreeCache *tree_cache_open(const Host *host, Str cache_folder, Str root, size_t file_count);
// Trees that came from it end with it.
void tree_cache_close(TreeCache *cache);
FactBook *tree_cache_facts(TreeCache *cache);

typedef struct {
    Str path;
    const Framework *imported;
    uint64_t assignment; // see assignment_digest
    Str facts;           // packed, like the tree
    Str tree;            // empty when the file is not a test
} CacheEntry;

// These three may be called from any thread.
// The file's entry, if all its facts hold.
const CacheEntry *tree_cache_find(TreeCache *cache, Str path);
// The paths that the facts of such an entry are about.
StrList tree_cache_inputs(const TreeCache *cache, Arena *out, const CacheEntry *entry);
// Gives `entry` its facts and its tree, which may be NULL.
void cache_entry_fill(CacheEntry *entry, Arena *out, Arena *scratch, FactList facts,
                      const TestFile *file);

typedef Array(const CacheEntry *) CacheEntryList;

// `found` is what a scan of `targets` found; entries outside the targets stay. Writes only if
// something has changed. After this, the cache is only good for closing.
void tree_cache_save(TreeCache *cache, StrList targets, CacheEntryList found);
