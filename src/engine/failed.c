#include "engine/failed.h"

#include "base/path.h"
#include "engine/hidden_values.h"
#include "run/names.h"

typedef enum {
    OUTCOME_NOT_RUN, // reported, but cancelled or shut out by an `.only`
    OUTCOME_FINE,
    OUTCOME_FAILED,
} Outcome;

static Str key_of(FailedEntry entry) {
    return entry.id.len > 0 ? entry.id : entry.path;
}

static uint32_t listing_of(TestList nodes) {
    uint32_t sum = 0;
    for (size_t i = 0; i < nodes.count; i++) {
        if (nodes.items[i]->kind == KIND_TEST) sum += (uint32_t)str_hash(nodes.items[i]->id);
        sum += listing_of(nodes.items[i]->children);
    }
    return sum;
}

// `sums` holds the listing of each file, which is computed when it is first needed.
static uint32_t *listing_in(Arena *out, Map *sums, const TestFile *file) {
    uint32_t *sum = map_get(sums, file->path);
    if (sum) return sum;
    sum = arena_new(out, uint32_t);
    *sum = listing_of(file->tests);
    map_put(out, sums, file->path, sum);
    return sum;
}

// Reads the store, and applies the edits that were made since. A test that has left the tree is
// forgotten only if its file has lost failed tests and gained none.
static FailedList read_current(Arena *out, const FailedStore *store, Catalog *catalog) {
    FailedList entries = failed_store_read(out, store);
    Map with_deleted = {0};
    for (size_t i = 0; i < entries.count; i++) {
        FailedEntry entry = entries.items[i];
        const CatalogFile *file = catalog_file(catalog, entry.path);
        if (file && entry.listing && !map_get(&file->nodes, entry.id))
            *listing_in(out, &with_deleted, file->file) += (uint32_t)str_hash(entry.id);
    }
    FailedList current = {0};
    for (size_t i = 0; i < entries.count; i++) {
        FailedEntry entry = entries.items[i];
        const uint32_t *listing = map_get(&with_deleted, entry.path);
        bool is_gone = listing && entry.listing && !catalog_node(catalog, entry.path, entry.id);
        if (!is_gone)
            array_push(out, &current, entry);
        else if (*listing != entry.listing)
            array_push(out, &current, (FailedEntry){.path = entry.path});
    }
    return current;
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

static PickList pick_again(Search *search, PickList scope, const FailedStore *store,
                           bool trusts_titles) {
    Arena *arena = search->arena;
    Catalog catalog = catalog_new(arena, search->files);
    SelectionRequest request = {.root = search->root, .files = search->files, .picks = scope};
    Selection wanted = selection_new(arena, request).selection;
    Map files = files_by_path(arena, &wanted);
    PickList picks = {0};
    FailedList entries = read_current(arena, store, &catalog);
    for (size_t i = 0; i < entries.count; i++) {
        FailedEntry entry = entries.items[i];
        const FileSelection *file = map_get(&files, entry.path);
        if (!file) continue;
        if (!trusts_titles && !catalog_node(&catalog, entry.path, entry.id) &&
            is_selected(arena, &catalog, &wanted, file, entry))
            entry.id = S("");
        if (is_selected(arena, &catalog, &wanted, file, entry))
            array_push(arena, &picks, (Pick){.path = entry.path, .id = entry.id});
        for (size_t j = 0; entry.id.len == 0 && j < file->branches.count; j++)
            array_push(arena, &picks, (Pick){.path = entry.path, .id = file->branches.items[j].id});
    }
    return picks;
}

void failed_scan(Search *search, const FailedStore *store, bool trusts_titles) {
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
        search->picks = pick_again(search, scope, store, trusts_titles);
    }
    if (search->picks.count > 0) return;
    Str message = scope.count > 0
                      ? S("Nothing to run again: none of these tests failed when it last ran.")
                      : S("Nothing to run again: no test failed when it last ran.");
    array_push(arena, &search->errors, (Error){.code = ERROR_ABSENT, .message = message});
}

Map failed_files(Arena *out, const FailedStore *store) {
    FailedList entries = failed_store_read(out, store);
    Map files = {0};
    for (size_t i = 0; i < entries.count; i++) map_add_key(out, &files, entries.items[i].path);
    return files;
}

static Outcome outcome_of(FailedLog *log, const Event *event) {
    if (event->kind == EVENT_ERROR || status_is_failure(event->status)) return OUTCOME_FAILED;
    if (event->status == STATUS_CANCELLED) return OUTCOME_NOT_RUN;
    if (event->status != STATUS_SKIPPED) return OUTCOME_FINE;
    const CatalogFile *file = catalog_file(&log->catalog, event->path);
    return file && file->has_only ? OUTCOME_NOT_RUN : OUTCOME_FINE;
}

void failed_log_event(FailedLog *log, const Event *event) {
    bool is_file_error = event->kind == EVENT_ERROR && !event->is_setup_error;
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
    entry.path = str_copy(log->arena, entry.path);
    entry.id = str_copy(log->arena, entry.id);
    array_push(log->arena, &log->failed, entry);
}

// Whether the run was asked for all the tests around this one, whatever their titles.
static bool ran_its_surroundings(Arena *scratch, const Selection *selection,
                                 const FileSelection *file, FailedEntry entry) {
    if (selection->name_regex) return false;
    TestId id = {0};
    (void)test_id_parse(scratch, entry.id, &id);
    for (size_t i = 0; i < file->branches.count; i++) {
        const Branch *branch = &file->branches.items[i];
        if ((branch->has_wildcard || branch->titles.count < id.titles.count) &&
            title_path_leads_to(branch->titles, id.titles))
            return true;
    }
    return file->branches.count == 0;
}

// A computed title can hold the value of a variable, so the file then takes the test's place.
static void hide_values(FailedLog *log, const FailedStore *store, const Map *files,
                        FailedList entries) {
    Arena *arena = log->arena;
    const Host *host = store->system->host;
    InputFinder finder = {arena, host, sources_new(host, PARSE_ON_DEMAND), .root = store->root};
    Map values_by_path = {0};
    for (size_t i = 0; i < entries.count; i++) {
        FailedEntry *entry = &entries.items[i];
        const FileSelection *file = map_get(files, entry->path);
        if (!file || entry->id.len == 0 || catalog_node(&log->catalog, entry->path, entry->id))
            continue;
        StrList *values = map_get(&values_by_path, entry->path);
        if (!values) {
            const Launch *launch = &file->file->project->launch;
            VariableList variables = variables_of_launch(arena, store->system, store->root, launch);
            FoundInputs found =
                input_finder_find(&finder, (StrList){&entry->path, 1, 1}, launch->cwd);
            values = arena_new(arena, StrList);
            *values = hidden_values(&finder, variables, found.modules);
            map_put(arena, &values_by_path, entry->path, values);
        }
        if (id_holds_value(arena, entry->id, *values)) *entry = (FailedEntry){.path = entry->path};
    }
    sources_delete(finder.sources);
}

static void write_entries(FailedLog *log, const FailedStore *store, FailedList entries) {
    FailedList unique = {0};
    Map seen = {0};
    Map listings = {0};
    for (size_t i = 0; i < entries.count; i++) {
        FailedEntry entry = entries.items[i];
        const CatalogFile *file = catalog_file(&log->catalog, entry.path);
        if (file && map_get(&file->nodes, entry.id))
            entry.listing = *listing_in(log->arena, &listings, file->file);
        if (map_add_key(log->arena, &seen, key_of(entry))) array_push(log->arena, &unique, entry);
    }
    failed_store_write(store, unique);
}

Map failed_log_save(FailedLog *log, const FailedStore *store, const Selection *selection,
                    bool is_complete) {
    Arena *arena = log->arena;
    Map files = files_by_path(arena, selection);
    Map incomplete = {0};
    FailedList entries = {0};
    array_append(arena, &entries, log->failed);
    // The store is read only now, to keep what another run has written in the meantime.
    FailedList before = read_current(arena, store, &log->catalog);
    for (size_t i = 0; i < before.count; i++) {
        FailedEntry entry = before.items[i];
        const Outcome *outcome = map_get(&log->outcomes, key_of(entry));
        if (outcome && *outcome != OUTCOME_NOT_RUN) continue;
        const FileSelection *file = map_get(&files, entry.path);
        if (!outcome && is_complete && file && !map_get(&log->outcomes, entry.path) &&
            is_selected(arena, &log->catalog, selection, file, entry)) {
            if (ran_its_surroundings(arena, selection, file, entry)) continue;
            entry = (FailedEntry){.path = entry.path};
            map_add_key(arena, &incomplete, entry.path);
        }
        array_push(arena, &entries, entry);
    }
    hide_values(log, store, &files, entries);
    write_entries(log, store, entries);
    return incomplete;
}
