#include "coverage/calls.h"

typedef struct {
    CalledFunctionList functions;
    Map indexes; // from 1, by the bytes of the start
} SourceLog;

uint32_t call_log_caller(CallLog *log, Caller caller) {
    Str key = {(const char *)&caller.key, sizeof(caller.key)};
    uint32_t *number = map_add(log->arena, &log->indexes, key, sizeof(uint32_t));
    if (!*number) {
        caller.node_id = str_copy(log->arena, caller.node_id);
        array_push(log->arena, &log->callers, caller);
        *number = (uint32_t)log->callers.count;
    }
    log->callers.items[*number - 1].is_unmeasured |= caller.is_unmeasured;
    return *number - 1;
}

static CalledFunction *function_in(Arena *arena, SourceLog *source, FunctionStart start) {
    Str key = {(const char *)&start, sizeof(start)};
    uint32_t *number = map_add(arena, &source->indexes, key, sizeof(uint32_t));
    if (!*number) {
        array_push(arena, &source->functions, (CalledFunction){.start = start});
        *number = (uint32_t)source->functions.count;
    }
    return &source->functions.items[*number - 1];
}

static SourceLog *source_in(CallLog *log, Str path) {
    return map_add(log->arena, &log->sources, path, sizeof(SourceLog));
}

CalledFunction *call_log_function(CallLog *log, Str path, FunctionStart start) {
    return function_in(log->arena, source_in(log, path), start);
}

void call_log_add(CallLog *log, const Caller *caller, const ReportedCalls *calls) {
    uint32_t index = caller ? call_log_caller(log, *caller) : 0;
    log->overlaps |= calls->overlaps;
    for (size_t i = 0; i < calls->sources.count; i++) {
        CalledSource called = calls->sources.items[i];
        SourceLog *source = source_in(log, called.path);
        for (size_t j = 0; j < called.count; j++) {
            CalledFunction *function = function_in(log->arena, source, called.starts[j]);
            if (caller) array_push(log->arena, &function->callers, index);
            function->has_run = true;
            function->ran_outside |= !caller;
        }
    }
}

CalledFunctionList call_log_functions(const CallLog *log, Str path) {
    const SourceLog *source = map_get(&log->sources, path);
    return source ? source->functions : (CalledFunctionList){0};
}

static int compare_indexes(const void *a, const void *b) {
    uint32_t left = *(const uint32_t *)a;
    uint32_t right = *(const uint32_t *)b;
    return (left > right) - (left < right);
}

// Each index is packed once, as its distance from the one before. A zero ends the list.
static void pack_indexes(StrBuf *out, IndexList indexes) {
    array_sort(indexes, compare_indexes);
    uint32_t next = 0;
    for (size_t i = 0; i < indexes.count; i++) {
        if (indexes.items[i] < next) continue;
        pack_number(out, indexes.items[i] - next + 1);
        next = indexes.items[i] + 1;
    }
    pack_number(out, 0);
}

void call_log_pack(StrBuf *out, const CallLog *log) {
    pack_number(out, log->overlaps);
    pack_number(out, log->callers.count);
    for (size_t i = 0; i < log->callers.count; i++) {
        pack_digest(out, log->callers.items[i].key);
        pack_text(out, log->callers.items[i].node_id);
        pack_number(out, log->callers.items[i].is_unmeasured);
    }
    ScopedArena scratch = {0};
    StrList paths = map_keys(&scratch, &log->sources);
    pack_number(out, paths.count);
    for (size_t i = 0; i < paths.count; i++) {
        CalledFunctionList functions = call_log_functions(log, paths.items[i]);
        StrBuf packed = {.arena = &scratch};
        for (size_t j = 0; j < functions.count; j++) {
            pack_number(&packed, functions.items[j].start.line);
            pack_number(&packed, functions.items[j].start.column);
            pack_number(&packed, functions.items[j].has_run);
            pack_number(&packed, functions.items[j].ran_outside);
            pack_indexes(&packed, functions.items[j].callers);
        }
        pack_text(out, paths.items[i]);
        pack_text(out, strbuf_str(&packed));
    }
}

PackedCalls calls_unpack(Arena *out, Unpacker *in) {
    PackedCalls calls = {.overlaps = unpack_number(in) != 0};
    for (size_t left = unpack_count(in); left > 0 && !in->has_failed; left--) {
        Caller caller = {.key = unpack_digest(in)};
        caller.node_id = unpack_text(in);
        caller.is_unmeasured = unpack_number(in) != 0;
        array_push(out, &calls.callers, caller);
    }
    for (size_t left = unpack_count(in); left > 0 && !in->has_failed; left--) {
        Str path = unpack_text(in);
        Str packed = unpack_text(in);
        map_put(out, &calls.sources, path, arena_copy(out, packed));
    }
    return calls;
}

CalledFunctionList calls_unpack_source(Arena *out, const PackedCalls *calls, Str path) {
    const Str *packed = map_get(&calls->sources, path);
    Unpacker in = {.rest = packed ? *packed : S("")};
    CalledFunctionList functions = {0};
    while (in.rest.len > 0 && !in.has_failed) {
        CalledFunction function = {.start.line = (uint32_t)unpack_number(&in)};
        function.start.column = (uint32_t)unpack_number(&in);
        function.has_run = unpack_number(&in) != 0;
        function.ran_outside = unpack_number(&in) != 0;
        for (uint64_t next = 0, step; (step = unpack_number(&in)) > 0;) {
            next += step;
            if (next - 1 < calls->callers.count)
                array_push(out, &function.callers, (uint32_t)(next - 1));
        }
        array_push(out, &functions, function);
    }
    return functions;
}

void call_log_add_packed(CallLog *log, const PackedCalls *calls) {
    ScopedArena scratch = {0};
    log->overlaps |= calls->overlaps;
    uint32_t *indexes = arena_new_array(&scratch, uint32_t, calls->callers.count + 1);
    for (size_t i = 0; i < calls->callers.count; i++)
        indexes[i] = call_log_caller(log, calls->callers.items[i]);
    StrList paths = map_keys(&scratch, &calls->sources);
    for (size_t i = 0; i < paths.count; i++) {
        CalledFunctionList functions = calls_unpack_source(&scratch, calls, paths.items[i]);
        for (size_t j = 0; j < functions.count; j++) {
            CalledFunction more = functions.items[j];
            CalledFunction *sum = call_log_function(log, paths.items[i], more.start);
            sum->has_run |= more.has_run;
            sum->ran_outside |= more.ran_outside;
            for (size_t k = 0; k < more.callers.count; k++)
                array_push(log->arena, &sum->callers, indexes[more.callers.items[k]]);
        }
    }
}
