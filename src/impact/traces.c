// What runs with coverage have shown. A trace adds the sources that a test loaded, and it spares a
// test that would run exactly the same code again.
#include "base/path.h"
#include "coverage/state.h"
#include "impact/bodies.h"
#include "impact/decision.h"
#include "os/files.h"
#include "os/text.h"

// Comparing more changed files than this takes longer than running the tests.
enum { MOST_NARROWED_CHANGES = 64 };

typedef struct {
    TextVersion version;
    bool is_in_bodies;
} Comparison;

// A file as it is now.
typedef struct {
    TextVersion version;
    Array(Comparison) comparisons;
} CurrentFile;

static CurrentFile *current_file(Decision *decision, const Entry *file) {
    CurrentFile *present = map_get(&decision->versions, file->path);
    if (present) return present;
    present = map_add(decision->arena, &decision->versions, file->path, sizeof(CurrentFile));
    present->version = present_version(decision->disk.host, file->path);
    return present;
}

static bool has_version(Decision *decision, const Entry *file, TextVersion version) {
    return version != VERSION_UNKNOWN && current_file(decision, file)->version == version;
}

static bool differs_in_bodies(const Decision *decision, const Entry *file, Str before) {
    ScopedArena scratch = {0};
    FileResult after = host_read_text(decision->disk.host, &scratch, file->path);
    return before.ptr && !after.error.code && extension_is_script(path_extension(file->name)) &&
           edit_is_in_bodies(file->path, before, after.text);
}

static bool differs_from_measured_in_bodies(Decision *decision, const Entry *file,
                                            TextVersion measured) {
    CurrentFile *present = current_file(decision, file);
    for (size_t i = 0; i < present->comparisons.count; i++) {
        if (present->comparisons.items[i].version == measured)
            return present->comparisons.items[i].is_in_bodies;
    }
    ScopedArena scratch = {0};
    bool answer = differs_in_bodies(decision, file,
                                    coverage_store_text(&scratch, decision->query.store, measured));
    array_push(decision->arena, &present->comparisons, (Comparison){measured, answer});
    return answer;
}

void traces_load(Decision *decision) {
    Arena *arena = decision->arena;
    for (Subject *subject = decision->subjects; decision->query.store && subject->file; subject++) {
        Trace trace;
        if (!coverage_store_trace(arena, decision->query.store, subject->file->path, &trace))
            continue;
        subject->trace = arena_copy(arena, trace);
        for (size_t j = 0; j < trace.sources.count; j++) {
            Entry *file = disk_find(&decision->disk, NULL, trace.sources.items[j].path);
            if (!file || file->is_installed || entry_is_folder(file)) continue;
            array_push(
                arena, &subject->traced,
                graph_vertex(&decision->graph, subject->context->layer, VERTEX_MODULE, file));
        }
    }
}

static const TracedSource *traced_source(const Trace *trace, Str path) {
    return trace ? array_search(trace->sources, &path, str_compare_keys) : NULL;
}

// Without `text_before`, each trace is compared later with the text that it measured.
static bool is_edit_in_bodies(Decision *decision, const Change *change) {
    const ImpactQuery *query = &decision->query;
    bool is_idle_somewhere = false;
    for (const Subject *subject = decision->subjects; subject->file; subject++) {
        const TracedSource *source = traced_source(subject->trace, change->file->path);
        is_idle_somewhere |= source && !source->ran_functions;
    }
    if (!is_idle_somewhere || !query->text_before) return is_idle_somewhere;
    ScopedArena scratch = {0};
    Str before = query->text_before(query->context, &scratch, change->file->path);
    return differs_in_bodies(decision, change->file, before);
}

void traces_classify_changes(Decision *decision) {
    ChangeList changes = decision->graph.changes;
    for (size_t i = 0;
         decision->query.store && changes.count <= MOST_NARROWED_CHANGES && i < changes.count;
         i++) {
        Change *change = changes.items[i];
        if (change->purpose == PURPOSE_CODE && change->is_imported && !change->is_test &&
            entry_is_file(change->file))
            change->is_in_bodies = is_edit_in_bodies(decision, change);
    }
}

static int64_t later(int64_t a, int64_t b) {
    return a > b ? a : b;
}

static int64_t time_of(Decision *decision, Entry *entry);

// When the settings in a folder or above it last changed.
static int64_t settings_time(Decision *decision, Entry *folder) {
    Disk *disk = &decision->disk;
    int64_t time = time_of(decision, disk_outer(disk, folder));
    EntryList entries = disk_list(disk, folder);
    for (size_t i = 0; i < entries.count; i++) {
        if (!entry_is_folder(entries.items[i]) && name_is_settings(entries.items[i]->name))
            time = later(time, time_of(decision, entries.items[i]));
    }
    const TypeConfig *config = packages_type_config(&decision->graph.packages, folder);
    for (size_t i = 0; config && i < config->files.count; i++) {
        if (!entry_is_folder(config->files.items[i]))
            time = later(time, time_of(decision, config->files.items[i]));
    }
    return time;
}

// When a file, or the settings that govern a folder, last changed.
static int64_t time_of(Decision *decision, Entry *entry) {
    if (!entry) return 0;
    if (entry->is_deleted || entry->change) return INT64_MAX;
    int64_t *time = map_get(&decision->times, entry->path);
    if (time) return *time;
    time = arena_new(decision->arena, int64_t);
    if (entry_is_folder(entry)) {
        *time = settings_time(decision, entry);
    } else {
        FileFacts facts = file_facts(entry->path);
        *time = facts.exists ? facts.changed_at : INT64_MAX;
    }
    map_put(decision->arena, &decision->times, entry->path, time);
    return *time;
}

// Whether the module's behaviour depends on things that no trace shows.
static bool is_unpredictable(const Vertex *vertex) {
    const References *references = vertex->references;
    return (vertex->kind != VERTEX_MODULE && vertex->kind != VERTEX_CONFIG) ||
           vertex->unresolved.len || vertex->may_need_anything || references->reads_files ||
           references->starts_processes;
}

static bool runs_as_traced(Decision *decision, const Subject *subject, const Vertex *vertex) {
    const Trace *trace = subject->trace;
    Entry *file = vertex->entry;
    if (time_of(decision, file->parent) >= trace->started_at) return false;
    if (vertex == subject->vertex) return has_version(decision, file, trace->test_version);
    const TracedSource *source =
        vertex->kind == VERTEX_MODULE ? traced_source(trace, file->path) : NULL;
    if (!source) return time_of(decision, file) < trace->started_at;
    if (source->ran_functions) return !file->change && has_version(decision, file, source->version);
    // A file that is said to have changed, but is as it was measured, may have changed in any way.
    if (has_version(decision, file, source->version))
        return !file->change || decision->query.text_before;
    return differs_from_measured_in_bodies(decision, file, source->version);
}

bool trace_holds(Decision *decision, const Subject *subject) {
    const Trace *trace = subject->trace;
    const Loading *loading = &subject->context->loading;
    // A source that is missing from `traced` has been deleted.
    if (!trace || !trace->has_passed || map_get(&decision->query.failed, subject->file->path) ||
        subject->traced.count < trace->sources.count || loading->checks_types ||
        loading->hidden_reach)
        return false;
    ScopedArena scratch = {0};
    VertexList starts = {0};
    array_push(&scratch, &starts, subject->vertex);
    array_push(&scratch, &starts, subject->context->setup);
    array_append(&scratch, &starts, subject->traced);
    VertexList needed = graph_walk(&decision->graph, &scratch, starts, false);
    bool holds = true;
    for (size_t i = 0; holds && i < needed.count; i++) {
        Vertex *vertex = needed.items[i];
        holds = vertex->kind == VERTEX_SETUP ||
                (!is_unpredictable(vertex) && runs_as_traced(decision, subject, vertex));
    }
    return holds;
}

static bool has_complete_trace(Decision *decision, const Subject *subject) {
    return subject->trace && subject->trace->has_passed &&
           has_version(decision, subject->vertex->entry, subject->trace->test_version);
}

static bool are_as_measured(Decision *decision, TracedSourceList sources) {
    for (size_t i = 0; i < sources.count; i++) {
        TracedSource source = sources.items[i];
        Entry *file = disk_find(&decision->disk, NULL, source.path);
        if (!file || !has_version(decision, file, source.version)) return false;
    }
    return true;
}

bool trace_is_current(Decision *decision, const Subject *subject) {
    return has_complete_trace(decision, subject) &&
           are_as_measured(decision, subject->trace->sources) &&
           are_as_measured(decision, subject->trace->helpers);
}

void traces_pick_untraced(Decision *decision) {
    Map hidden = {0}; // a changed file, by context
    for (const Subject *subject = decision->subjects; subject->file; subject++) {
        Vertex *first = subject_reached(decision, subject);
        if (first && first != subject->vertex && first != subject->context->setup)
            map_put(decision->arena, &hidden, subject_context_key(subject),
                    route_from(decision, subject, first).end->entry);
    }
    for (const Subject *subject = decision->subjects; hidden.count && subject->file; subject++) {
        const Entry *file = map_get(&hidden, subject_context_key(subject));
        if (!file || subject_reached(decision, subject) || has_complete_trace(decision, subject))
            continue;
        decision_pick(subject, file->change,
                      str_format(decision->arena,
                                 "it has no complete trace, and only traces show what loads %.*s",
                                 STR_ARG(decision_name(decision, file))));
    }
}
