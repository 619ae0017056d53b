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

// Tools can only guess the points of a file that did not run, so those give way to any others.
static void add_counts(Loader *loader, Contribution contribution, bool is_stale) {
    bool is_guess = contribution.trace.test_path.len == 0;
    Unpacker in = {.rest = contribution.counts};
    ToolId tool;
    for (FileCoverage file; decode_counts(&loader->scratch, &in, &tool, &file);) {
        if (file.version == VERSION_UNKNOWN) continue;
        if (is_guess && map_get(&loader->merger.sources, file.path)) continue;
        TextVersion present = note_file(loader, file.path, file.version);
        if (present == VERSION_UNKNOWN) continue;
        file.is_stale = is_stale || present != file.version;
        uint64_t rank = present == file.version ? UINT64_MAX : (uint64_t)contribution.saved_at;
        merger_add(&loader->merger, tool, rank, &file);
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
                     .merger.arena = out};
    StrList names = coverage_store_names(out, store);
    StrList unloaded = {0};
    for (size_t i = 0; i < names.count; i++, arena_reset(&loader.scratch)) {
        Contribution contribution = coverage_store_read(&loader.scratch, store, names.items[i]);
        if (contribution.trace.test_path.len > 0)
            add_contribution(&loader, contribution);
        else
            array_push(out, &unloaded, names.items[i]);
    }
    for (size_t i = 0; i < unloaded.count; i++, arena_reset(&loader.scratch))
        add_counts(&loader, coverage_store_read(&loader.scratch, store, unloaded.items[i]), false);
    CoverageState state = loader.state;
    state.coverage = merger_result(&loader.merger);
    for (size_t i = 0; i < state.coverage.count; i++) {
        Str path = state.coverage.items[i].path;
        ((KnownFile *)map_get(&state.files, path))->layers = merger_layers(&loader.merger, path);
    }
    arena_free(&loader.scratch);
    return state;
}
