// Which functions each single test executed. A function is known by where it starts in a source.
#pragma once

#include "base/map.h"
#include "base/pack.h"
#include "coverage/model.h"
#include "run/event.h"

typedef struct {
    uint64_t key; // the hash of its id, which is not kept: a computed title may hold a secret
    // The id of the narrowest listed node that is sure to hold it; empty for the whole file.
    Str node_id;
    bool is_unmeasured; // it ran, but nothing says what it executed
} Caller;

typedef Array(uint32_t) IndexList;

typedef struct {
    FunctionStart start;
    bool has_run;      // otherwise a coverage report only lists it
    bool ran_outside;  // of any test
    IndexList callers; // with none, and not outside, only a coverage report says that it ran
} CalledFunction;

typedef Array(CalledFunction) CalledFunctionList;

// Calls as they come in. Start one with {.arena}.
typedef struct {
    Arena *arena;
    Array(Caller) callers;
    Map indexes;   // of the callers, by key
    Map sources;   // by path
    bool overlaps; // the tests ran at the same time, so their calls cannot be told apart
} CallLog;

// The index of the caller with this key, which is added if it is new.
uint32_t call_log_caller(CallLog *log, Caller caller);
// The function's record, which is added if it is new. It moves when another one is added.
CalledFunction *call_log_function(CallLog *log, Str path, FunctionStart start);
// `caller` is NULL for calls outside any test.
void call_log_add(CallLog *log, const Caller *caller, const ReportedCalls *calls);
CalledFunctionList call_log_functions(const CallLog *log, Str path);

// A log as it is stored, of which one source can be read without the others.
typedef struct {
    Array(Caller) callers;
    Map sources; // packed, by path
    bool overlaps;
} PackedCalls;

void call_log_pack(StrBuf *out, const CallLog *log);
// The result borrows from the bytes.
PackedCalls calls_unpack(Arena *out, Unpacker *in);
CalledFunctionList calls_unpack_source(Arena *out, const PackedCalls *calls, Str path);
void call_log_add_packed(CallLog *log, const PackedCalls *calls);
