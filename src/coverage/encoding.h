// The store's bytes. They also keep a run's counts small in memory.
#pragma once

#include "base/pack.h"
#include "coverage/merge.h"
#include "coverage/store.h"

void encode_trace(StrBuf *out, const Trace *trace);
// Paths borrow from the bytes.
Trace decode_trace(Arena *out, Unpacker *in);

// Counts are any number of these, one after another.
void encode_counts(StrBuf *out, ToolId tool, const FileCoverage *file);
// False at the end, or at damage. Paths and names borrow from the bytes.
bool decode_counts(Arena *out, Unpacker *in, ToolId *tool, FileCoverage *file);

// For each tool and source, a digest of the counts that test files have contributed.
typedef struct {
    Arena *arena;
    Map sums;
} CountDigests;

void count_digests_add(CountDigests *digests, Str test_path, Str counts);
// The order in which they were added plays no part. It is 0 for a source without any.
uint64_t count_digests_of(const CountDigests *digests, ToolId tool, Str path);
