#include "server/run_coverage.h"

#include "base/path.h"
#include "coverage/merge.h"
#include "os/text.h"
#include "server/folders.h"
#include "server/run_calls.h"
#include "wire/coverage.h"

void run_coverage_free(RunCoverage *kept) {
    run_calls_delete(kept->calls);
    arena_free(&kept->arena);
}

Str run_coverage_report(RunFeed *feed, Arena *out, Coverage coverage, RunCalls *calls) {
    RunCoverage *kept = feed->server->run_coverage;
    run_coverage_free(&kept[MOST_KEPT_RUNS - 1]);
    memmove(kept + 1, kept, (MOST_KEPT_RUNS - 1) * sizeof(RunCoverage));
    *kept = (RunCoverage){.calls = calls};
    Merger copy = {.arena = &kept->arena};
    for (size_t i = 0; i < coverage.count; i++) merger_add(&copy, 1, 1, &coverage.items[i]);
    kept->sum = merger_result(&copy);
    kept->run_id = str_copy(&kept->arena, feed->run_id);
    Wire wire = lsp_wire(object_begin(out), out, &feed->spelling);
    wire_coverage_members(&wire, coverage, false);
    run_calls_write_tests(calls, &wire, coverage);
    run_feed_add_json(feed, object_end(wire.json));
    Share lines = coverage_totals(coverage).of[POINT_LINE];
    return lines.total > 0 ? str_format(out, "; %g%% of lines covered", share_percent(lines))
                           : S("");
}

static void write_points(JsonWriter *json, const char *key, PointList points) {
    json_open_array(json, key);
    for (size_t i = 0; i < points.count; i++) {
        CoveragePoint point = points.items[i];
        if (point.line == 0) continue;
        json_open_object(json, NULL);
        json_write_number(json, "line", point.line - 1);
        json_write_number(json, "hits", point.hits);
        if (point.name.len > 0) json_write_string(json, "name", point.name);
        json_close_object(json);
    }
    json_close_array(json);
}

// `ptr` is NULL if the file has changed since, and the store has no copy.
static Str measured_text(const Server *server, Arena *out, const FileCoverage *file) {
    Str text = host_read_text(server->system->host, out, file->path).text;
    if (text_version(text) == file->version) return text;
    const ServerFolder *folder = folders_around(server, file->path);
    Str root = search_root_of(out, server->system, folder ? folder->path : path_parent(file->path));
    CoverageStore store = coverage_store_of(out, server->system, root);
    return coverage_store_text(out, &store, file->version);
}

static const FileCoverage *part_of_test(Request *request, const RunCalls *calls,
                                        const FileCoverage *file) {
    uint32_t test = param_count(request, request->params, "test");
    if (test >= run_calls_count(calls))
        request_fail(request, RPC_INVALID_PARAMS, "\"test\" is no index in that run's \"tests\"");
    Str text = request->code ? (Str){0} : measured_text(request->server, request->arena, file);
    if (!text.ptr) return NULL;
    FileCoverage part = run_calls_filter(request->arena, calls, test, file, text);
    return arena_copy(request->arena, part);
}

void handle_coverage_details(Request *request) {
    Str path = real_path_of_uri(request->server, request->arena,
                                param_string(request, request->params, "uri"));
    Str run_id = json_to_text(request->arena, json_get(request->params, "runId"));
    const RunCoverage *run = server_of(request)->run_coverage;
    const RunCoverage *end = run + MOST_KEPT_RUNS;
    while (run < end && !str_eq(run->run_id, run_id)) run++;
    const FileCoverage *file = run < end ? coverage_find(run->sum, path) : NULL;
    if (file && param_optional(request, request->params, "test", JSON_NUMBER))
        file = part_of_test(request, run->calls, file);
    if (!file) return;
    json_open_object(request->result, NULL);
    write_points(request->result, "lines", file->points[POINT_LINE]);
    write_points(request->result, "branches", file->points[POINT_BRANCH]);
    write_points(request->result, "functions", file->points[POINT_FUNCTION]);
    json_close_object(request->result);
}
