#include "coverage/state.h"

#include "coverage/encoding.h"
#include "os/text.h"

typedef struct {
    Arena *out;
    Arena scratch; // for one contribution
    const Host *host;
    const CoverageStore *store;
    EditTest *is_in_bodies;
    Map edits; // whether one is inside functions, by the measured version and the path
    CoverageState state;
    Merger merger;
    CountDigests digests; // of the contributions that are not stale
} Loader;

TextVersion present_version(const Host *host, Str path) {
    ScopedArena scratch = {0};
    FileResult file = host_read_text(host, &scratch, path);
    return file.error.code ? VERSION_UNKNOWN : text_version(file.text);
}

static bool was_measured(const KnownFile *file, TextVersion version) {
    for (size_t i = 0; i < file->measured.count; i++) {
        if (file->measured.items[i] == version) return true;
    }
    return false;
}

bool coverage_state_is_outdated(const KnownFile *file, TextVersion version) {
    return version != file->present &&
           (file->is_edited_in_bodies || version == VERSION_UNKNOWN ||
            file->present == VERSION_UNKNOWN || was_measured(file, version) ||
            was_measured(file, file->present));
}

// Returns the file's present version.
static TextVersion note_file(Loader *loader, Str path, TextVersion measured) {
    CoverageState *state = &loader->state;
    KnownFile *file = map_get(&state->files, path);
    if (!file) {
        file = map_add(loader->out, &state->files, path, sizeof(KnownFile));
        file->present = present_version(loader->host, path);
    }
    if (!was_measured(file, measured)) array_push(loader->out, &file->measured, measured);
    return file->present;
}

static bool is_edited_in_bodies(Loader *loader, TracedSource source) {
    Str key = str_format(&loader->scratch, "%llx%.*s", (unsigned long long)source.version,
                         STR_ARG(source.path));
    bool *answer = map_get(&loader->edits, key);
    if (answer) return *answer;
    answer = map_add(loader->out, &loader->edits, key, sizeof(bool));
    ScopedArena texts = {0};
    Str before = coverage_store_text(&texts, loader->store, source.version);
    FileResult after = host_read_text(loader->host, &texts, source.path);
    *answer =
        before.ptr && !after.error.code && loader->is_in_bodies(source.path, before, after.text);
    KnownFile *file = map_get(&loader->state.files, source.path);
    file->is_edited_in_bodies |= *answer;
    return *answer;
}

static bool has_changed_source(Loader *loader, TracedSourceList sources) {
    bool has_changed = false;
    for (size_t i = 0; i < sources.count; i++) {
        TracedSource source = sources.items[i];
        TextVersion present = note_file(loader, source.path, source.version);
        if (present == source.version || has_changed) continue;
        has_changed = source.ran_functions || !is_edited_in_bodies(loader, source);
    }
    return has_changed;
}

static void add_file(Loader *loader, ToolId tool, FileCoverage *file, int64_t saved_at) {
    if (file->version == VERSION_UNKNOWN) return;
    TextVersion present = note_file(loader, file->path, file->version);
    if (present == VERSION_UNKNOWN) return;
    file->is_stale |= present != file->version;
    merger_add(&loader->merger, tool, present == file->version ? UINT64_MAX : (uint64_t)saved_at,
               file);
}

static void add_counts(Loader *loader, Contribution contribution, bool is_stale) {
    Unpacker in = {.rest = contribution.counts};
    ToolId tool;
    for (FileCoverage file; decode_counts(&loader->scratch, &in, &tool, &file);) {
        file.is_stale = is_stale;
        add_file(loader, tool, &file, contribution.saved_at);
    }
    if (!is_stale)
        count_digests_add(&loader->digests, contribution.trace.test_path, contribution.counts);
}

// V8's branches do not add up, so a framework's own sum replaces the contributions while they are
// the ones that it was made from. Tools can only guess the points of a source that did not run, so
// those give way to any others.
static void add_own_report(Loader *loader, Contribution report) {
    Unpacker in = {.rest = report.counts};
    Map replaced = {0};
    ToolId tool;
    for (FileCoverage file; decode_counts(&loader->scratch, &in, &tool, &file);) {
        const TracedSource *source =
            array_search(report.trace.sources, &file.path, str_compare_keys);
        bool is_sum = source && source->version != 0 &&
                      source->version == count_digests_of(&loader->digests, tool, file.path);
        bool is_guess = file_coverage_totals(&file).of[POINT_LINE].covered == 0 &&
                        !map_get(&loader->merger.sources, file.path);
        if (is_sum && map_add_key(&loader->scratch, &replaced, file.path))
            merger_empty(&loader->merger, tool, &file);
        if (is_sum || is_guess) add_file(loader, tool, &file, report.saved_at);
    }
}

static void add_contribution(Loader *loader, Contribution contribution) {
    const Trace *trace = &contribution.trace;
    TextVersion present = note_file(loader, trace->test_path, trace->test_version);
    if (present == VERSION_UNKNOWN) return;
    array_push(loader->out, &loader->state.test_paths, str_copy(loader->out, trace->test_path));
    bool is_stale = present != trace->test_version;
    is_stale |= has_changed_source(loader, trace->sources);
    is_stale |= has_changed_source(loader, trace->helpers);
    add_counts(loader, contribution, is_stale);
}

CoverageState coverage_state_load(Arena *out, const CoverageStore *store, const Host *host,
                                  EditTest *is_in_bodies) {
    Loader loader = {.out = out,
                     .host = host,
                     .store = store,
                     .is_in_bodies = is_in_bodies,
                     .merger.arena = out,
                     .digests.arena = out};
    StrList names = coverage_store_names(out, store);
    StrList own_reports = {0};
    for (size_t i = 0; i < names.count; i++, arena_reset(&loader.scratch)) {
        Contribution contribution = coverage_store_read(&loader.scratch, store, names.items[i]);
        if (contribution.trace.test_path.len > 0)
            add_contribution(&loader, contribution);
        else
            array_push(out, &own_reports, names.items[i]);
    }
    for (size_t i = 0; i < own_reports.count; i++, arena_reset(&loader.scratch))
        add_own_report(&loader, coverage_store_read(&loader.scratch, store, own_reports.items[i]));
    CoverageState state = loader.state;
    state.coverage = merger_result(&loader.merger);
    for (size_t i = 0; i < state.coverage.count; i++) {
        Str path = state.coverage.items[i].path;
        ((KnownFile *)map_get(&state.files, path))->layers = merger_layers(&loader.merger, path);
    }
    arena_free(&loader.scratch);
    return state;
}
