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
