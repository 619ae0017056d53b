#include "server/shown_verdicts.h"

#include "base/path.h"
#include "engine/settling.h"
#include "run/names.h"
#include "server/run_feed.h"

static void count(VerdictCounts *counts, const ShownVerdicts *shown, const Verdict *verdict) {
    counts->by_status[verdict->status]++;
    counts->stale += footings_are_stale(shown->footings, verdict->run);
}

static VerdictCounts count_errors(const ShownVerdicts *shown) {
    return (VerdictCounts){.errors = shown->verdicts.errors.count};
}

VerdictCounts shown_verdicts_count(const ShownVerdicts *shown) {
    VerdictCounts counts = count_errors(shown);
    for (size_t i = 0; i < shown->verdicts.tests.count; i++)
        count(&counts, shown, &shown->verdicts.tests.items[i]);
    return counts;
}

static Selection select_in_scope(Arena *out, const ShownVerdicts *shown, const Scope *scope,
                                 const Exclusions *exclusions, Str name_pattern) {
    const TestFile *file = shown->tree->file;
    SelectionRequest wanted = {
        shown->root, {arena_copy(out, file), 1, 1}, .name_pattern = name_pattern};
    for (size_t i = 0; i < scope->picks.count; i++) {
        Pick pick = scope->picks.items[i];
        if (path_is_inside(file->path, pick.path))
            array_push(out, &wanted.picks, (Pick){file->path, .id = pick.id});
    }
    if (wanted.picks.count == 0) return (Selection){0};
    return selection_without(out, wanted, exclusions).selection;
}

VerdictCounts shown_verdicts_count_watched(const ShownVerdicts *shown, const RunRequest *watched) {
    ScopedArena scratch = {0};
    for (size_t i = 0; shown->tree && i < watched->scopes.count; i++) {
        const Scope *scope = &watched->scopes.items[i];
        Exclusions exclusions = exclusions_new(&scratch, scope->excluded);
        exclusions.folder = scope->folder;
        for (size_t j = 0; j < scope->excluded_globs.count; j++) {
            const Glob *glob =
                glob_compile(&scratch, scope->excluded_globs.items[j], GLOB_DOT).glob;
            if (glob) array_push(&scratch, &exclusions.globs, glob);
        }
        Selection selection =
            select_in_scope(&scratch, shown, scope, &exclusions, watched->name_pattern);
        if (selection.files.count == 0) continue;
        VerdictCounts counts = count_errors(shown);
        for (size_t j = 0; j < shown->verdicts.tests.count; j++) {
            const Verdict *verdict = &shown->verdicts.tests.items[j];
            if (selection_has_verdict(&scratch, &selection, selection.files.items[0], shown->tree,
                                      verdict) &&
                !exclusions_hide(&exclusions, shown->verdicts.path, verdict->id,
                                 map_get(&shown->tree->nodes, verdict->id)))
                count(&counts, shown, verdict);
        }
        return counts;
    }
    return (VerdictCounts){0};
}

void verdict_counts_add(VerdictCounts *sum, const VerdictCounts *more) {
    for (size_t i = 0; i < STATUS_COUNT; i++) sum->by_status[i] += more->by_status[i];
    sum->errors += more->errors;
    sum->stale += more->stale;
}

void verdict_counts_write(JsonWriter *json, const VerdictCounts *counts) {
    for (TestStatus status = 0; status < STATUS_CANCELLED; status++)
        json_write_number(json, status_name(status), (double)counts->by_status[status]);
    json_write_number(json, "errors", (double)counts->errors);
    json_write_number(json, "stale", (double)counts->stale);
}

static void write_verdicts(const Wire *wire, const char *key, const ShownVerdicts *shown,
                           VerdictList verdicts, const Table *run_ids) {
    JsonWriter *json = wire->json;
    json_open_array(json, key);
    for (size_t i = 0; i < verdicts.count; i++) {
        const Verdict *verdict = &verdicts.items[i];
        Event event = verdict_as_event(shown->verdicts.path, verdict);
        json_open_object(json, NULL);
        wire_event_content(wire, &event);
        if (event.id.len && shown->tree && !map_get(&shown->tree->nodes, event.id))
            write_unlisted(json, wire->scratch, shown->tree->file, &event);
        if (footings_are_stale(shown->footings, verdict->run))
            json_write_boolean(json, "stale", true);
        const char *run_id =
            table_get(run_ids, (Str){(const char *)&verdict->run, sizeof(RunStamp)});
        if (run_id) json_write_raw(json, "runId", str_from(run_id));
        json_close_object(json);
    }
    json_close_array(json);
}

Str shown_verdicts_json(const Server *server, Arena *out, const ShownVerdicts *shown,
                        const Table *run_ids) {
    Spelling spelling = {.server = server};
    Wire wire = lsp_wire(object_begin(out), out, &spelling);
    wire.write_file(&wire, shown->verdicts.path);
    write_verdicts(&wire, "tests", shown, shown->verdicts.tests, run_ids);
    if (shown->verdicts.errors.count > 0)
        write_verdicts(&wire, "errors", shown, shown->verdicts.errors, run_ids);
    return object_end(wire.json);
}
