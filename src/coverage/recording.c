#include "coverage/recording.h"

#include "base/path.h"
#include "coverage/encoding.h"
#include "coverage/state.h"
#include "os/files.h"
#include "os/text.h"

#include <stdlib.h>

enum { MOST_PROBLEMS = 5 };

typedef struct {
    Str path; // real
    TextVersion version;
    bool hides_code; // from coverage, by a comment
} Source;

// The report on one test file. Its counts are kept encoded, at a tenth of the size.
typedef struct Part Part;
struct Part {
    uint64_t order;
    Trace trace;
    Str counts;
    bool is_damaged;
    Part *sibling; // of the same test file, from another project
};

typedef struct {
    ToolId tool;
    StrBuf counts;
} Unloaded;

struct Recording {
    Arena arena;
    CoverageStore store;
    int64_t started_at;
    uint64_t report_count;
    Map sources; // by the path as it was reported
    Map helpers; // TracedSource, by path
    Array(Part *) parts;
    Map last_parts; // by test path
    Map summed;     // test paths
    Map unloaded;   // by the bytes of the tool
    Merger merger;
    ErrorList problems;
};

Recording *recording_new(const CoverageStore *store) {
    Recording *recording = heap_alloc(sizeof(Recording));
    Arena *arena = &recording->arena;
    recording->store =
        (CoverageStore){store->host, str_copy(arena, store->root), str_copy(arena, store->folder)};
    recording->started_at = files_now();
    recording->merger.arena = arena;
    return recording;
}

void recording_delete(Recording *recording) {
    arena_free(&recording->arena);
    free(recording);
}

static void add_problem(Recording *recording, Str path, Str message) {
    if (recording->problems.count == MOST_PROBLEMS) return;
    Arena *arena = &recording->arena;
    array_push(arena, &recording->problems,
               (Error){ERROR_IO, str_copy(arena, message), {.path = str_copy(arena, path)}});
}

static const char *const IGNORE_COMMENTS[] = {
    "istanbul ignore",  "c8 ignore",       "v8 ignore", "coverage ignore",
    "coverage disable", "coverage-ignore", NULL};

static Source *read_source(Recording *recording, Str path) {
    Arena *arena = &recording->arena;
    Source *source = map_add(arena, &recording->sources, path, sizeof(Source));
    const Host *host = recording->store.host;
    source->path = host->real_path(host, arena, path);
    if (source->path.len == 0) source->path = str_copy(arena, path);
    ScopedArena scratch = {0};
    FileResult file = host_read_text(host, &scratch, source->path);
    if (!file.error.code) {
        source->version = text_version(file.text);
        source->hides_code = str_contains_any(file.text, IGNORE_COMMENTS);
        coverage_store_save_text(&recording->store, file.text);
    }
    return source;
}

static bool is_untouched(const Recording *recording, Str path) {
    FileFacts facts = file_facts(path);
    return facts.exists && facts.changed_at < recording->started_at;
}

// The text is the one that ran only if the file is still as it was before the run, so that is
// asked after reading it, and again for each report.
static const Source *source_at(Recording *recording, Str path) {
    Source *source = map_get(&recording->sources, path);
    if (!source) source = read_source(recording, path);
    if (source->version == VERSION_UNKNOWN || is_untouched(recording, source->path)) return source;
    source->version = VERSION_UNKNOWN;
    add_problem(
        recording, source->path,
        str_format(&recording->arena,
                   "%.*s changed during the run, so its coverage may be off, and is not kept.",
                   STR_ARG(path_name(source->path))));
    return source;
}

static bool may_have_run_functions(const Source *source, const FileCoverage *file) {
    Share functions = file_coverage_totals(file).of[POINT_FUNCTION];
    return source->version == VERSION_UNKNOWN || source->hides_code || functions.total == 0 ||
           functions.covered > 0;
}

typedef struct {
    Recording *recording;
    const ReportFile *report;
    Arena arena;
    StrBuf counts;
    Trace trace;
} Reading;

static void on_file(void *context, FileCoverage *file) {
    Reading *reading = context;
    Recording *recording = reading->recording;
    const ReportFile *report = reading->report;
    const Source *source =
        source_at(recording, path_resolve(&reading->arena, report->base, file->path));
    file->path = source->path;
    file->version = source->version;
    if (report->test_path.len > 0) {
        array_push(&recording->arena, &reading->trace.sources,
                   (TracedSource){file->path, file->version, may_have_run_functions(source, file)});
        encode_counts(&reading->counts, report->tool, file);
        return;
    }
    merger_add(&recording->merger, report->tool, recording->report_count, file);
    Str key = {(const char *)&report->tool, sizeof(ToolId)};
    Unloaded *unloaded = map_add(&recording->arena, &recording->unloaded, key, sizeof(Unloaded));
    unloaded->tool = report->tool;
    unloaded->counts.arena = &recording->arena;
    if (file_coverage_totals(file).of[POINT_LINE].covered == 0)
        encode_counts(&unloaded->counts, report->tool, file);
}

static void add_part(Recording *recording, Reading *reading, bool is_damaged) {
    Arena *arena = &recording->arena;
    Part *part =
        arena_copy(arena, (Part){recording->report_count, reading->trace,
                                 str_copy(arena, strbuf_str(&reading->counts)), is_damaged,
                                 map_get(&recording->last_parts, reading->report->test_path)});
    part->trace.test_path = str_copy(arena, reading->report->test_path);
    part->trace.test_version = source_at(recording, part->trace.test_path)->version;
    map_put(arena, &recording->last_parts, part->trace.test_path, part);
    array_push(arena, &recording->parts, part);
}

void recording_add(Recording *recording, const ReportFile *report) {
    Reading reading = {.recording = recording, .report = report};
    Arena *scratch = &reading.arena;
    reading.counts.arena = scratch;
    recording->report_count++;
    FileResult file = file_read_large(scratch, report->file, REPORT_SIZE_LIMIT);
    Error error = file.error;
    if (!error.code) error = report->read(scratch, file.text, (ReportSink){&reading, on_file});
    if (error.code)
        add_problem(recording, report->test_path,
                    str_concat(scratch, S("a coverage report is unusable: "), error.message));
    if (report->test_path.len > 0) add_part(recording, &reading, error.code != ERROR_NONE);
    Arena *arena = &recording->arena;
    for (size_t i = 0; !error.code && i < report->summed.count; i++)
        map_add_key(arena, &recording->summed, str_copy(arena, report->summed.items[i]));
    arena_free(scratch);
}

static TracedSource helper_at(Recording *recording, Str path) {
    TracedSource *helper = map_get(&recording->helpers, path);
    if (helper) return *helper;
    TextVersion version = present_version(recording->store.host, path);
    helper = map_add(&recording->arena, &recording->helpers, path, sizeof(TracedSource));
    *helper = (TracedSource){str_copy(&recording->arena, path),
                             is_untouched(recording, path) ? version : VERSION_UNKNOWN, true};
    return *helper;
}

void recording_add_needs(Recording *recording, Str test_path, StrList paths) {
    Part *last = map_get(&recording->last_parts, test_path);
    ScopedArena scratch = {0};
    Map needed = {0};
    for (size_t i = 0; i < paths.count; i++) map_add_key(&scratch, &needed, paths.items[i]);
    Map known = {0};
    map_add_key(&scratch, &known, test_path);
    for (const Part *part = last; part; part = part->sibling) {
        for (size_t i = 0; i < part->trace.sources.count; i++) {
            Str path = part->trace.sources.items[i].path;
            map_add_key(&scratch, &known, path);
            last->trace.has_unseen_loads |= !map_get(&needed, path);
        }
    }
    for (size_t i = 0; last && i < paths.count; i++) {
        if (!map_add_key(&scratch, &known, paths.items[i])) continue;
        TracedSource helper = helper_at(recording, paths.items[i]);
        array_push(&recording->arena, &last->trace.helpers, helper);
    }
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

static bool save_parts(Recording *recording, Arena *scratch, const Part *part, bool has_passed) {
    Trace trace = {.test_path = part->trace.test_path,
                   .test_version = part->trace.test_version,
                   .started_at = recording->started_at,
                   .has_passed = has_passed,
                   .has_unseen_loads = part->trace.has_unseen_loads,
                   .helpers = part->trace.helpers};
    StrBuf counts = {.arena = scratch};
    for (; part; part = part->sibling) {
        if (part->is_damaged) return false;
        strbuf_add(&counts, part->counts);
        array_append(scratch, &trace.sources, part->trace.sources);
    }
    merge_duplicates(&trace);
    coverage_store_save(&recording->store, &trace, 0, strbuf_str(&counts));
    return true;
}

void recording_save(Recording *recording, const Map *partial, const Map *failed) {
    ScopedArena scratch = {0};
    bool has_saved = false;
    for (size_t i = 0; i < recording->parts.count; i++, arena_reset(&scratch)) {
        const Part *part = recording->parts.items[i];
        Str path = part->trace.test_path;
        if (part == map_get(&recording->last_parts, path) && !map_get(partial, path))
            has_saved |= save_parts(recording, &scratch, part, !map_get(failed, path));
    }
    if (!has_saved) return;
    StrList tools = map_keys(&scratch, &recording->unloaded);
    for (size_t i = 0; i < tools.count; i++) {
        const Unloaded *unloaded = map_get(&recording->unloaded, tools.items[i]);
        coverage_store_save(&recording->store, &(Trace){0}, unloaded->tool,
                            strbuf_str(&unloaded->counts));
    }
    coverage_store_sweep(&recording->store, files_now());
}

Coverage recording_sum(Recording *recording) {
    ScopedArena scratch = {0};
    for (size_t i = 0; i < recording->parts.count; i++, arena_reset(&scratch)) {
        const Part *part = recording->parts.items[i];
        if (map_get(&recording->summed, part->trace.test_path)) continue;
        Unpacker in = {.rest = part->counts};
        ToolId tool;
        for (FileCoverage file; decode_counts(&scratch, &in, &tool, &file);)
            merger_add(&recording->merger, tool, part->order, &file);
    }
    return merger_result(&recording->merger);
}

ErrorList recording_problems(const Recording *recording) {
    return recording->problems;
}
