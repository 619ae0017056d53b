// Coverage that stays: one contribution for each test file, in the cache folder. Several processes
// and threads may use one store. What is damaged, or of another format, reads as absent.
#pragma once

#include "coverage/calls.h"
#include "os/system.h"

typedef struct {
    const Host *host;
    Str root;   // the workspace's
    Str folder; // empty when there is no cache folder: nothing is then kept
} CoverageStore;

CoverageStore coverage_store_of(Arena *out, const System *system, Str root);

typedef struct {
    Str path;
    TextVersion version; // that was measured; may be VERSION_UNKNOWN
    // False only if it is sure that nothing but the file's top-level code ran.
    bool ran_functions;
} TracedSource;

typedef Array(TracedSource) TracedSourceList;

// What the last complete run of all of a test file's tests loaded. Files that the project leaves
// out of coverage are not among the sources.
typedef struct {
    Str test_path;
    TextVersion test_version; // may be VERSION_UNKNOWN
    TracedSourceList sources; // sorted by path, one for each
    TracedSourceList helpers; // what else it needs, configs too; all count as having run functions
} Trace;

// Reads one small file. False when the test file has no contribution.
bool coverage_store_trace(Arena *out, const CoverageStore *store, Str test_path, Trace *trace);

typedef struct {
    Trace trace; // its helpers include the data that the tests read
    PackedCalls calls;
} StoredCalls;

// False when no run has told the file's tests apart.
bool coverage_store_calls(Arena *out, const CoverageStore *store, Str test_path,
                          StoredCalls *stored);
// The text of a source or test file as it was measured; `ptr` is NULL when it is not kept.
Str coverage_store_text(Arena *out, const CoverageStore *store, TextVersion version);
// Forgets everything about the workspace.
void coverage_store_clear(const CoverageStore *store);

typedef struct {
    // Without a test path, the counts are a framework's own report on a run. The `version` of each
    // of the trace's sources is then the CountDigests value of the contributions that it sums up.
    Trace trace;
    int64_t saved_at;
    Str counts; // see encode_counts
} Contribution;

// `counts` is empty when there is nothing of that name, or it is damaged.
Contribution coverage_store_read(Arena *out, const CoverageStore *store, Str name);
StrList coverage_store_names(Arena *out, const CoverageStore *store);
// Differs after a contribution or calls were saved or removed, by whatever process.
int64_t coverage_store_revision(const CoverageStore *store);

// Replaces the contribution of the trace's test file. Without a test path, it replaces the own
// report of `tool`.
void coverage_store_save(const CoverageStore *store, const Trace *trace, uint64_t tool, Str counts);
// Replaces the calls of the trace's test file. A NULL `log` removes them.
void coverage_store_save_calls(const CoverageStore *store, const Trace *trace, const CallLog *log);
void coverage_store_save_text(const CoverageStore *store, Str text);
// Drops the contributions of deleted test files and texts that nothing needs, and keeps the cache
// within its limit.
void coverage_store_sweep(const CoverageStore *store, int64_t now);
