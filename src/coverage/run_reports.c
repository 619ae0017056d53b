#include "coverage/run_reports.h"

#include "base/path.h"
#include "coverage/callers.h"
#include "coverage/encoding.h"
#include "os/files.h"
#include "os/text.h"

#include <stdlib.h>

enum { MOST_PROBLEMS = 5 };

typedef struct {
    Str path; // real
    TextVersion version;
    bool hides_code; // from coverage, by a comment
} ReadSource;

// The report on one test file. Its counts are kept encoded, at a tenth of the size.
typedef struct Part Part;
struct Part {
    uint64_t order;
    Trace trace;
    Str counts;
    bool is_damaged;
    TracedSourceList inputs;
    Part *sibling; // of the same test file, from another project
};

typedef struct {
    ToolId tool;
    StrBuf counts;
    StrList paths;
} OwnReport;

struct RunReports {
    Arena arena;
    CoverageStore store;
    int64_t started_at;
    uint64_t report_count;
    Map sources; // by the path as it was reported
    Map helpers; // TracedSource, by path
    Array(Part *) parts;
    Map last_parts;  // by test path
    Map summed;      // test paths
    Map own_reports; // of the frameworks, by the bytes of the tool
    Merger merger;
    ErrorList problems;
};

RunReports *run_reports_new(const CoverageStore *store) {
    RunReports *reports = heap_alloc(sizeof(RunReports));
    Arena *arena = &reports->arena;
    reports->store =
        (CoverageStore){store->host, str_copy(arena, store->root), str_copy(arena, store->folder)};
    reports->started_at = files_now();
    reports->merger.arena = arena;
    return reports;
}

void run_reports_delete(RunReports *reports) {
    arena_free(&reports->arena);
    free(reports);
}

static void add_problem(RunReports *reports, Str path, Str message) {
    if (reports->problems.count == MOST_PROBLEMS) return;
    Arena *arena = &reports->arena;
    array_push(arena, &reports->problems,
               (Error){ERROR_IO, str_copy(arena, message), {.path = str_copy(arena, path)}});
}

static ReadSource *read_source(RunReports *reports, Str path) {
    Arena *arena = &reports->arena;
    ReadSource *source = map_add(arena, &reports->sources, path, sizeof(ReadSource));
    const Host *host = reports->store.host;
    source->path = host->real_path(host, arena, path);
    if (source->path.len == 0) source->path = str_copy(arena, path);
    ScopedArena scratch = {0};
    FileResult file = host_read_text(host, &scratch, source->path);
    if (!file.error.code) {
        source->version = text_version(file.text);
        source->hides_code = text_hides_code(file.text);
        coverage_store_save_text(&reports->store, file.text);
    }
    return source;
}

static bool is_untouched(const RunReports *reports, Str path) {
    FileFacts facts = file_facts(path);
    return facts.exists && facts.changed_at < reports->started_at;
}

// The text is the one that ran only if the file is still as it was before the run, so that is
// asked after reading it, and again for each report.
static const ReadSource *source_at(RunReports *reports, Str path) {
    ReadSource *source = map_get(&reports->sources, path);
    if (!source) source = read_source(reports, path);
    if (source->version == VERSION_UNKNOWN || is_untouched(reports, source->path)) return source;
    source->version = VERSION_UNKNOWN;
    add_problem(
        reports, source->path,
        str_format(&reports->arena,
                   "%.*s changed during the run, so its coverage may be off, and is not kept.",
                   STR_ARG(path_name(source->path))));
    return source;
}

static bool may_have_run_functions(const ReadSource *source, const FileCoverage *file) {
    Share functions = file_coverage_totals(file).of[POINT_FUNCTION];
    return source->version == VERSION_UNKNOWN || source->hides_code || functions.total == 0 ||
           functions.covered > 0;
}

typedef struct {
    RunReports *reports;
    const ReportFile *report;
    Arena arena;
    StrBuf counts;
    Trace trace;
} Reading;

static void on_file(void *context, FileCoverage *file) {
    Reading *reading = context;
    RunReports *reports = reading->reports;
    const ReportFile *report = reading->report;
    const ReadSource *source =
        source_at(reports, path_resolve(&reading->arena, report->base, file->path));
    file->path = source->path;
    file->version = source->version;
    if (report->test_path.len > 0) {
        array_push(&reports->arena, &reading->trace.sources,
                   (TracedSource){file->path, file->version, may_have_run_functions(source, file)});
        encode_counts(&reading->counts, report->tool, file);
        return;
    }
    merger_add(&reports->merger, report->tool, reports->report_count, file);
    Str key = {(const char *)&report->tool, sizeof(ToolId)};
    OwnReport *own = map_add(&reports->arena, &reports->own_reports, key, sizeof(OwnReport));
    own->tool = report->tool;
    own->counts.arena = &reports->arena;
    encode_counts(&own->counts, report->tool, file);
    array_push(&reports->arena, &own->paths, file->path);
}

static void add_part(RunReports *reports, Reading *reading, bool is_damaged) {
    Arena *arena = &reports->arena;
    Part *part = arena_copy(
        arena,
        (Part){reports->report_count, reading->trace, str_copy(arena, strbuf_str(&reading->counts)),
               is_damaged, .sibling = map_get(&reports->last_parts, reading->report->test_path)});
    part->trace.test_path = str_copy(arena, reading->report->test_path);
    part->trace.test_version = source_at(reports, part->trace.test_path)->version;
    map_put(arena, &reports->last_parts, part->trace.test_path, part);
    array_push(arena, &reports->parts, part);
}

void run_reports_add(RunReports *reports, const ReportFile *report) {
    Reading reading = {.reports = reports, .report = report};
    Arena *scratch = &reading.arena;
    reading.counts.arena = scratch;
    reports->report_count++;
    FileResult file = file_read_large(scratch, report->file, REPORT_SIZE_LIMIT);
    Error error = file.error;
    if (!error.code) error = report->read(scratch, file.text, (ReportSink){&reading, on_file});
    if (error.code)
        add_problem(reports, report->test_path,
                    str_concat(scratch, S("a coverage report is unusable: "), error.message));
    if (report->test_path.len > 0) add_part(reports, &reading, error.code != ERROR_NONE);
    Arena *arena = &reports->arena;
    for (size_t i = 0; !error.code && i < report->summed.count; i++)
        map_add_key(arena, &reports->summed, str_copy(arena, report->summed.items[i]));
    arena_free(scratch);
}

static TracedSource helper_at(RunReports *reports, Str path) {
    TracedSource *helper = map_get(&reports->helpers, path);
    if (helper) return *helper;
    TextVersion version = input_version(reports->store.host, path);
    // A run writes snapshots itself, and its tests then go as they will with the new ones.
    bool is_known = is_untouched(reports, path) || str_contains(path_name(path), S(".snap"));
    helper = map_add(&reports->arena, &reports->helpers, path, sizeof(TracedSource));
    *helper =
        (TracedSource){str_copy(&reports->arena, path), is_known ? version : VERSION_UNKNOWN, true};
    return *helper;
}

void run_reports_add_needs(RunReports *reports, Str test_path, StrList paths) {
    Part *last = map_get(&reports->last_parts, test_path);
    ScopedArena scratch = {0};
    Map known = {0};
    map_add_key(&scratch, &known, test_path);
    for (const Part *part = last; part; part = part->sibling) {
        for (size_t i = 0; i < part->trace.sources.count; i++)
            map_add_key(&scratch, &known, part->trace.sources.items[i].path);
    }
    for (size_t i = 0; last && i < paths.count; i++) {
        if (!map_add_key(&scratch, &known, paths.items[i])) continue;
        TracedSource helper = helper_at(reports, paths.items[i]);
        array_push(&reports->arena, &last->trace.helpers, helper);
    }
}

void run_reports_add_inputs(RunReports *reports, Str test_path, StrList paths) {
    Part *last = map_get(&reports->last_parts, test_path);
    for (size_t i = 0; last && i < paths.count; i++)
        array_push(&reports->arena, &last->inputs, helper_at(reports, paths.items[i]));
}

static void merge_duplicates(Trace *trace) {
    TracedSource *sources = trace->sources.items;
    if (trace->sources.count < 2) return;
    array_sort(trace->sources, str_compare_keys);
    size_t last = 0;
    for (size_t i = 1; i < trace->sources.count; i++) {
        if (!str_eq(sources[last].path, sources[i].path)) sources[++last] = sources[i];
        sources[last].ran_functions |= sources[i].ran_functions;
        if (sources[last].version != sources[i].version) sources[last].version = VERSION_UNKNOWN;
    }
    trace->sources.count = last + 1;
}

// What a file's reports say together. The trace has no test path if one of them is damaged.
static Contribution join_parts(Arena *out, const Part *part) {
    Trace trace = {.test_path = part->trace.test_path,
                   .test_version = part->trace.test_version,
                   .helpers = part->trace.helpers};
    StrBuf counts = {.arena = out};
    for (; part; part = part->sibling) {
        if (part->is_damaged) return (Contribution){0};
        strbuf_add(&counts, part->counts);
        array_append(out, &trace.sources, part->trace.sources);
    }
    merge_duplicates(&trace);
    return (Contribution){trace, .counts = strbuf_str(&counts)};
}

// A function that the reports have as run, but no test, must not pass for one that never ran. It
// may have run in a child process. One that they do not list may be hidden from coverage.
static void add_reported_functions(Arena *scratch, CallLog *log, Str counts) {
    Unpacker in = {.rest = counts};
    ToolId tool;
    for (FileCoverage file; decode_counts(scratch, &in, &tool, &file);) {
        PointList points = file.points[POINT_FUNCTION];
        for (size_t i = 0; i < points.count; i++) {
            CoveragePoint point = points.items[i];
            if (point.line == 0) continue;
            FunctionStart start = {point.line, point.column};
            call_log_function(log, file.path, start)->has_run |= point.hits > 0;
        }
    }
}

static TextVersion version_in_run(void *reports, Str path) {
    return helper_at(reports, path).version;
}

// A test that runs alone may call less than it does after others, so nothing is taken away.
static void add_to_stored_calls(RunReports *reports, Arena *scratch, Trace trace, CallLog *log) {
    StoredCalls stored;
    if (!coverage_store_calls(scratch, &reports->store, trace.test_path, &stored) ||
        !trace_is_current(&stored.trace, (PresentVersions){reports, version_in_run}, S("")))
        return;
    array_append(scratch, &stored.trace.sources, trace.sources);
    merge_duplicates(&stored.trace);
    call_log_add_packed(log, &stored.calls);
    coverage_store_save_calls(&reports->store, &stored.trace, log);
}

// Returns whether it replaced the file's contribution.
static bool save_file(RunReports *reports, Arena *scratch, const Part *part, bool is_partial,
                      CallLog *log) {
    Contribution joined = join_parts(scratch, part);
    if (joined.trace.test_path.len == 0) return false;
    if (log) add_reported_functions(scratch, log, joined.counts);
    if (is_partial) {
        if (log) add_to_stored_calls(reports, scratch, joined.trace, log);
        return false;
    }
    coverage_store_save(&reports->store, &joined.trace, 0, joined.counts);
    joined.trace.helpers = (TracedSourceList){0};
    array_append(scratch, &joined.trace.helpers, part->trace.helpers);
    array_append(scratch, &joined.trace.helpers, part->inputs);
    coverage_store_save_calls(&reports->store, &joined.trace, log);
    return true;
}

static void save_own_reports(RunReports *reports, Arena *scratch) {
    CountDigests digests = {.arena = scratch};
    for (size_t i = 0; i < reports->parts.count; i++) {
        const Part *part = reports->parts.items[i];
        if (map_get(&reports->summed, part->trace.test_path))
            count_digests_add(&digests, part->trace.test_path, part->counts);
    }
    StrList tools = map_keys(scratch, &reports->own_reports);
    for (size_t i = 0; i < tools.count; i++) {
        const OwnReport *own = map_get(&reports->own_reports, tools.items[i]);
        Trace trace = {0};
        for (size_t j = 0; j < own->paths.count; j++) {
            Str path = own->paths.items[j];
            array_push(
                scratch, &trace.sources,
                (TracedSource){path, .version = count_digests_of(&digests, own->tool, path)});
        }
        merge_duplicates(&trace);
        coverage_store_save(&reports->store, &trace, own->tool, strbuf_str(&own->counts));
    }
}

void run_reports_save(RunReports *reports, const Map *partial, const Map *calls) {
    ScopedArena scratch = {0};
    bool has_saved = false;
    for (size_t i = 0; i < reports->parts.count; i++, arena_reset(&scratch)) {
        const Part *part = reports->parts.items[i];
        Str path = part->trace.test_path;
        if (part == map_get(&reports->last_parts, path))
            has_saved |= save_file(reports, &scratch, part, map_get(partial, path) != NULL,
                                   map_get(calls, path));
    }
    if (!has_saved) return;
    save_own_reports(reports, &scratch);
    coverage_store_sweep(&reports->store, files_now());
}

Coverage run_reports_sum(RunReports *reports) {
    ScopedArena scratch = {0};
    for (size_t i = 0; i < reports->parts.count; i++, arena_reset(&scratch)) {
        const Part *part = reports->parts.items[i];
        if (map_get(&reports->summed, part->trace.test_path)) continue;
        Unpacker in = {.rest = part->counts};
        ToolId tool;
        for (FileCoverage file; decode_counts(&scratch, &in, &tool, &file);)
            merger_add(&reports->merger, tool, part->order, &file);
    }
    return merger_result(&reports->merger);
}

ErrorList run_reports_problems(const RunReports *reports) {
    return reports->problems;
}
