#include "ci/stopwatch.h"

typedef struct {
    double first_ms;
    double last_ms;
    double tests_ms;
    bool was_cut_short;
    bool ran_again; // so its span has other files in it
} Lap;

void stopwatch_event(Stopwatch *stopwatch, const Event *event, double now_ms) {
    bool is_of_test =
        event->kind == EVENT_STARTED || event->kind == EVENT_ATTEMPT || event->kind == EVENT_RESULT;
    if (!is_of_test && event->kind != EVENT_ERROR) return;
    Lap *lap = map_get(&stopwatch->files, event->path);
    if (!lap) {
        lap = map_add(stopwatch->arena, &stopwatch->files, event->path, sizeof(Lap));
        lap->first_ms = now_ms;
    }
    lap->ran_again |= event->kind == EVENT_ATTEMPT;
    if (event->kind == EVENT_STARTED || event->kind == EVENT_ATTEMPT) return;
    if (!is_of_test || event->status == STATUS_CANCELLED || event->status == STATUS_ERRORED)
        lap->was_cut_short = true;
    // A skipped test may be settled only when its process ends.
    if (event->status == STATUS_PASSED || event->status == STATUS_FAILED) lap->last_ms = now_ms;
    if (event->duration_ms > 0) lap->tests_ms += event->duration_ms;
}

void stopwatch_save(const Stopwatch *stopwatch, const Selection *selection, Timings *timings) {
    if (selection->name_regex) return;
    for (size_t i = 0; i < selection->files.count; i++) {
        const FileSelection *file = selection->files.items[i];
        const Lap *lap = map_get(&stopwatch->files, file->file->path);
        if (!lap || lap->was_cut_short || file->branches.count > 0) continue;
        // The span has the hooks too, but some frameworks report a file all at once.
        double span_ms = lap->ran_again ? 0 : lap->last_ms - lap->first_ms;
        timings_set(timings, file->id_path, span_ms > lap->tests_ms ? span_ms : lap->tests_ms);
    }
}
