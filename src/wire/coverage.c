#include "wire/coverage.h"

void coverage_json_totals(JsonWriter *json, CoverageTotals totals) {
    static const char *const keys[] = {
        [POINT_LINE] = "lines", [POINT_BRANCH] = "branches", [POINT_FUNCTION] = "functions"};
    for (PointKind kind = 0; kind < POINT_KIND_COUNT; kind++) {
        json_open_object(json, keys[kind]);
        json_write_number(json, "covered", (double)totals.of[kind].covered);
        json_write_number(json, "total", (double)totals.of[kind].total);
        json_write_number(json, "percent", share_percent(totals.of[kind]));
        json_close_object(json);
    }
}

static void write_uncovered(JsonWriter *json, PointList lines) {
    json_open_array(json, "uncoveredLines");
    for (size_t i = 0; i < lines.count; i++) {
        if (lines.items[i].hits == 0) json_write_number(json, NULL, lines.items[i].line);
    }
    json_close_array(json);
}

void wire_coverage_members(const Wire *wire, Coverage coverage, bool with_uncovered_lines) {
    JsonWriter *json = wire->json;
    json_write_string(json, "event", S("coverage"));
    coverage_json_totals(json, coverage_totals(coverage));
    json_open_array(json, "files");
    for (size_t i = 0; i < coverage.count; i++) {
        const FileCoverage *file = &coverage.items[i];
        json_open_object(json, NULL);
        wire->write_file(wire, file->path);
        coverage_json_totals(json, file_coverage_totals(file));
        if (file->is_stale) json_write_boolean(json, "stale", true);
        if (with_uncovered_lines) write_uncovered(json, file->points[POINT_LINE]);
        json_close_object(json);
    }
    json_close_array(json);
}
