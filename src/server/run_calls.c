#include "server/run_calls.h"

#include "coverage/functions.h"
#include "engine/call_collector.h"

#include <stdlib.h>

struct RunCalls {
    Arena arena;
    CallCollector paths;
    CallLog log;     // its callers have their own ids
    StrList files;   // one for each caller
    Map overlapping; // the test files whose tests cannot be told apart
};

RunCalls *run_calls_new(const Host *host) {
    RunCalls *calls = heap_alloc(sizeof(RunCalls));
    calls->paths = (CallCollector){&calls->arena, .host = host};
    calls->log.arena = &calls->arena;
    return calls;
}

void run_calls_delete(RunCalls *calls) {
    if (calls) arena_free(&calls->arena);
    free(calls);
}

void run_calls_add(RunCalls *calls, const Event *event) {
    Arena *arena = &calls->arena;
    if (event->calls->overlaps)
        map_add_key(arena, &calls->overlapping, str_copy(arena, event->path));
    if (event->id.len == 0 || event->calls->sources.count == 0) return;
    ScopedArena scratch = {0};
    ReportedCalls real = calls_with_real_paths(&calls->paths, &scratch, *event->calls);
    Caller caller = {hash_combine(str_hash(event->path), str_hash(event->id)),
                     .node_id = event->id};
    call_log_add(&calls->log, &caller, &real);
    if (calls->files.count < calls->log.callers.count)
        array_push(arena, &calls->files, str_copy(arena, event->path));
}

size_t run_calls_count(const RunCalls *calls) {
    return calls ? calls->files.count : 0;
}

// For each test, the files of the coverage in which it executed a function.
static IndexList *sources_of_tests(Arena *out, const RunCalls *calls, Coverage coverage) {
    IndexList *sources = arena_new_array(out, IndexList, calls->files.count);
    for (uint32_t i = 0; i < coverage.count; i++) {
        CalledFunctionList functions = call_log_functions(&calls->log, coverage.items[i].path);
        for (size_t j = 0; j < functions.count; j++) {
            IndexList callers = functions.items[j].callers;
            for (size_t k = 0; k < callers.count; k++) {
                IndexList *own = &sources[callers.items[k]];
                if (own->count == 0 || array_last(own) != i) array_push(out, own, i);
            }
        }
    }
    return sources;
}

void run_calls_write_tests(const RunCalls *calls, const Wire *wire, Coverage coverage) {
    if (run_calls_count(calls) == 0) return;
    ScopedArena scratch = {0};
    const IndexList *sources = sources_of_tests(&scratch, calls, coverage);
    JsonWriter *json = wire->json;
    json_open_array(json, "tests");
    for (size_t i = 0; i < calls->files.count; i++) {
        json_open_object(json, NULL);
        wire->write_file(wire, calls->files.items[i]);
        json_write_string(json, "id", calls->log.callers.items[i].node_id);
        json_open_array(json, "files");
        bool is_apart = !map_get(&calls->overlapping, calls->files.items[i]);
        for (size_t j = 0; is_apart && j < sources[i].count; j++)
            json_write_number(json, NULL, sources[i].items[j]);
        json_close_array(json);
        json_close_object(json);
    }
    json_close_array(json);
}

static bool has_caller(const Reach *reach, uint32_t test) {
    for (size_t i = 0; i < reach->callers.count; i++) {
        if (reach->callers.items[i] == test) return true;
    }
    return false;
}

static PointList filter_points(Arena *out, PointList points, const SourceFunctions *source,
                               const bool *is_reached) {
    PointList kept = {0};
    for (size_t i = 0; i < points.count; i++) {
        CoveragePoint point = points.items[i];
        IndexList owners = source_functions_at(out, source, point.line);
        bool is_in_reached = false;
        for (size_t j = 0; j < owners.count; j++) is_in_reached |= is_reached[owners.items[j]];
        point.hits = is_in_reached && point.hits > 0;
        if (owners.count > 0) array_push(out, &kept, point);
    }
    return kept;
}

FileCoverage run_calls_filter(Arena *out, const RunCalls *calls, uint32_t test,
                              const FileCoverage *file, Str text) {
    SourceFunctions source = source_functions_of(out, file->path, text);
    const Reach *reaches =
        source_functions_reach(out, &source, call_log_functions(&calls->log, file->path));
    bool *is_reached = arena_new_array(out, bool, source.list.count + 1);
    FileCoverage part = {file->path, .version = file->version};
    for (size_t i = 0; i < source.list.count; i++) {
        const SourceFunction *function = &source.list.items[i];
        is_reached[i] = has_caller(&reaches[i], test);
        array_push(out, &part.points[POINT_FUNCTION],
                   (CoveragePoint){lines_position(&source.lines, function->start).line,
                                   .hits = is_reached[i], .name = function->name});
    }
    part.points[POINT_LINE] = filter_points(out, file->points[POINT_LINE], &source, is_reached);
    part.points[POINT_BRANCH] = filter_points(out, file->points[POINT_BRANCH], &source, is_reached);
    return part;
}
