#include "front/failed.h"

#include "base/path.h"
#include "wire/names.h"

typedef enum {
    OUTCOME_NOT_RUN, // reported, but cancelled or shut out by an `.only`
    OUTCOME_FINE,
    OUTCOME_FAILED,
} Outcome;

static Str key_of(FailedEntry entry) {
    return entry.id.len > 0 ? entry.id : entry.path;
}

static bool no_longer_exists(Catalog *catalog, FailedEntry entry) {
    const CatalogFile *file = catalog_file(catalog, entry.path);
    return file && entry.is_listed && !map_get(&file->nodes, entry.id);
}

static Map files_by_path(Arena *out, const Selection *selection) {
    Map files = {0};
    for (size_t i = 0; i < selection->files.count; i++) {
        const FileSelection *file = selection->files.items[i];
        map_put(out, &files, file->file->path, (void *)file);
    }
    return files;
}

static bool is_selected(Arena *scratch, Catalog *catalog, const Selection *selection,
                        const FileSelection *file, FailedEntry entry) {
    TestId id = {0};
    if (!test_id_parse(scratch, entry.id, &id))
        return file->branches.count == 0 && !selection->name_regex;
    if (!selection_name_fits(selection, scratch, id.titles)) return false;
    const TestNode *node = catalog_node(catalog, entry.path, entry.id);
    if (node || file->branches.count == 0) return selection_covers(file, node);
    for (size_t i = 0; i < file->branches.count; i++) {
        if (title_path_leads_to(file->branches.items[i].titles, id.titles)) return true;
    }
    return false;
}

static bool is_within(PickList scope, Str path) {
    for (size_t i = 0; i < scope.count; i++) {
        if (path_is_inside(path, scope.items[i].path)) return true;
    }
    return scope.count == 0;
}

static PickList pick_again(Search *search, PickList scope, FailedList entries) {
    Arena *arena = search->arena;
    Catalog catalog = catalog_new(arena, search->files);
    SelectionRequest request = {.root = search->root, .files = search->files, .picks = scope};
    Selection wanted = selection_new(arena, request).selection;
    Map files = files_by_path(arena, &wanted);
    PickList picks = {0};
    for (size_t i = 0; i < entries.count; i++) {
        FailedEntry entry = entries.items[i];
        const FileSelection *file = map_get(&files, entry.path);
        if (!file || no_longer_exists(&catalog, entry)) continue;
        if (is_selected(arena, &catalog, &wanted, file, entry))
            array_push(arena, &picks, (Pick){.path = entry.path, .id = entry.id});
        for (size_t j = 0; entry.id.len == 0 && j < file->branches.count; j++)
            array_push(arena, &picks, (Pick){.path = entry.path, .id = file->branches.items[j].id});
    }
    return picks;
}

void failed_scan(Search *search, const FailedStore *store) {
    if (search->errors.count > 0) return;
    Arena *arena = search->arena;
    PickList scope = search->picks;
    FailedList entries = failed_store_read(arena, store);
    search->picks = (PickList){0};
    for (size_t i = 0; i < entries.count; i++) {
        if (is_within(scope, entries.items[i].path))
            array_push(arena, &search->picks, (Pick){.path = entries.items[i].path});
    }
    if (search->picks.count > 0) {
        search_scan(search);
        search->errors.count = 0; // a file that has stopped being a test is simply left out
        search->picks = pick_again(search, scope, entries);
    }
    if (search->picks.count > 0) return;
    Str message = scope.count > 0
                      ? S("Nothing to run again: none of these tests failed when it last ran.")
                      : S("Nothing to run again: no test failed when it last ran.");
    array_push(arena, &search->errors, (Error){.code = ERROR_ABSENT, .message = message});
}

static Outcome outcome_of(FailedLog *log, const Event *event) {
    if (event->kind == EVENT_ERROR || status_is_failure(event->status)) return OUTCOME_FAILED;
    if (event->status == STATUS_CANCELLED) return OUTCOME_NOT_RUN;
    if (event->status != STATUS_SKIPPED) return OUTCOME_FINE;
    const CatalogFile *file = catalog_file(log->catalog, event->path);
    return file && file->has_only ? OUTCOME_NOT_RUN : OUTCOME_FINE;
}

void failed_log_event(FailedLog *log, const Event *event) {
    bool is_file_error =
        event->kind == EVENT_ERROR && event->totals.setup_errors == log->setup_errors;
    log->setup_errors = event->totals.setup_errors;
    if ((event->kind != EVENT_RESULT && !is_file_error) || event->path.len == 0) return;
    FailedEntry entry = {.path = event->path,
                         .id = event->kind == EVENT_RESULT ? event->id : S("")};
    Outcome *known = map_get(&log->outcomes, key_of(entry));
    if (!known) {
        known = arena_new(log->arena, Outcome);
        map_put(log->arena, &log->outcomes, str_copy(log->arena, key_of(entry)), known);
    }
    // Where several projects run one test, the worst outcome stands.
    Outcome outcome = outcome_of(log, event);
    if (outcome <= *known) return;
    *known = outcome;
    if (outcome != OUTCOME_FAILED) return;
    entry.is_listed = catalog_node(log->catalog, entry.path, entry.id) != NULL;
    entry.path = str_copy(log->arena, entry.path);
    entry.id = str_copy(log->arena, entry.id);
    array_push(log->arena, &log->failed, entry);
}

void failed_log_save(FailedLog *log, const FailedStore *store, const Selection *selection,
                     bool is_complete) {
    Arena *arena = log->arena;
    Map files = files_by_path(arena, selection);
    // Read only now, to keep what another run has written in the meantime.
    FailedList before = failed_store_read(arena, store);
    for (size_t i = 0; i < before.count; i++) {
        FailedEntry entry = before.items[i];
        const Outcome *outcome = map_get(&log->outcomes, key_of(entry));
        const FileSelection *file = map_get(&files, entry.path);
        // A file that was run and is silent about it has no such test or error any more.
        bool is_settled = outcome ? *outcome != OUTCOME_NOT_RUN
                                  : is_complete && file && !map_get(&log->outcomes, entry.path) &&
                                        is_selected(arena, log->catalog, selection, file, entry);
        if (!is_settled && !no_longer_exists(log->catalog, entry))
            array_push(arena, &log->failed, entry);
    }
    failed_store_write(store, log->failed);
}
