#include "run/measurements.h"

#include "framework/runner.h"

// One project's run of a file.
typedef struct {
    Event event; // has no report until that has come
    bool has_ended;
    bool is_whole;
} Measurement;

void measurements_expect(Measurements *measurements, const Plan *plan, const Invocation *series) {
    const Measuring *measuring = &series->project->framework->runner->measuring;
    measurements->is_wanted = plan_measures(plan, series->project);
    measurements->is_narrowed =
        plan->selection->name_regex ||
        arguments_have(plan->options.extra_args, measuring->narrowing_flags);
    for (size_t i = 0; i < series->files.count; i++)
        measurements_add_file(measurements, series->files.items[i]);
}

void measurements_add_file(Measurements *measurements, const FileSelection *file) {
    if (measurements->is_wanted)
        array_push(measurements->arena, &measurements->test_paths, file->file->path);
}

static Measurement *measurement_of(Measurements *measurements, const FileSelection *file,
                                   Str project) {
    Arena *arena = measurements->arena;
    Str path = file->file->path;
    Str key = str_format(arena, "%zu %.*s%.*s", path.len, STR_ARG(path), STR_ARG(project));
    Measurement *measurement = map_get(&measurements->by_pass, key);
    if (measurement) return measurement;
    measurement = arena_new(arena, Measurement);
    measurement->event =
        (Event){.kind = EVENT_COVERAGE, .path = path, .project = str_copy(arena, project)};
    map_put(arena, &measurements->by_pass, key, measurement);
    return measurement;
}

static void emit_if_ready(Measurements *measurements, Measurement *measurement) {
    if (!measurement->has_ended || !measurement->event.coverage.file.len) return;
    measurement->event.coverage.is_complete &= measurement->is_whole;
    tally_emit(measurements->tally, measurement->event);
}

static ReportedCoverage report_of(Measurements *measurements, const Json *frame) {
    Arena *arena = measurements->arena;
    bool is_lcov = str_is(json_string(json_get(frame, "format")), "lcov");
    return (ReportedCoverage){.format = is_lcov ? REPORT_LCOV : REPORT_ISTANBUL_JSON,
                              .file = str_copy(arena, json_string(json_get(frame, "report"))),
                              .base = measurements->project->launch.cwd,
                              .is_complete = !json_is_true(json_get(frame, "shared"))};
}

void measurements_add_frame(Measurements *measurements, const FileSelection *file,
                            const Json *frame) {
    if (!measurements->is_wanted) return;
    if (!json_get(frame, "file")) measurements->whole = report_of(measurements, frame);
    if (!file) return;
    Measurement *measurement =
        measurement_of(measurements, file, json_string(json_get(frame, "project")));
    if (measurement->event.coverage.file.len) return;
    measurement->event.coverage = report_of(measurements, frame);
    emit_if_ready(measurements, measurement);
}

void measurements_end_file(Measurements *measurements, const FileSelection *file, Str project,
                           bool is_sound) {
    if (!measurements->is_wanted) return;
    Measurement *measurement = measurement_of(measurements, file, project);
    measurement->has_ended = true;
    measurement->is_whole = is_sound && !measurements->is_narrowed && file->branches.count == 0 &&
                            !tests_have_only(file->file->tests);
    emit_if_ready(measurements, measurement);
}

void measurements_close(Measurements *measurements) {
    if (!measurements->whole.file.len) return;
    Event event = {.kind = EVENT_COVERAGE, .coverage = measurements->whole};
    event.coverage.is_complete = false;
    event.coverage.test_paths = measurements->test_paths;
    tally_emit(measurements->tally, event);
}
