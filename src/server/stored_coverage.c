#include "server/stored_coverage.h"

#include "base/path.h"
#include "coverage/marks.h"
#include "impact/bodies.h"
#include "os/files.h"
#include "os/text.h"
#include "server/folders.h"
#include "server/verdicts.h"
#include "wire/coverage.h"

#include <stdlib.h>

enum {
    SETTLE_MS = 30,
    POLL_MS = 1000,    // for what other processes store
    MOST_TOUCHES = 32, // that the loop reads itself
    CLOCK_MARGIN_NS = 100000000,
};

// A worker's until it is done.
typedef struct {
    Work work;
    Server *server;
    Arena arena;
    StrList folders;
    bool clears;
    bool has_calls;
    LoadedStoreList stores;
    Map paths;  // every file that the states know, and the folders above them
    Str totals; // as JSON
} Loading;

struct StoredCoverage {
    uv_timer_t timer;
    Loading *loaded;
    bool is_loading;
    bool is_outdated;
    bool must_clear;
    bool is_settling;
    bool needs_calls;
    bool has_subscriber;
    Table touched;
    Table waiters;
};

typedef struct {
    StoredCoverage *stored;
    Deferred *request;
    CoverageAnswer *answer; // NULL for the totals
    Arena arena;
    Str uri;
} Waiter;

static void note_paths(Loading *loading, StrList paths) {
    for (size_t i = 0; i < paths.count; i++) {
        for (Str path = paths.items[i]; !map_get(&loading->paths, path); path = path_parent(path))
            map_add_key(&loading->arena, &loading->paths, path);
    }
}

static void load_store(Loading *loading, Str folder) {
    Arena *arena = &loading->arena;
    Str root = search_root_of(arena, loading->server->system, folder);
    for (size_t i = 0; i < loading->stores.count; i++) {
        if (str_eq(loading->stores.items[i].store.root, root)) return;
    }
    LoadedStore loaded = {.store = coverage_store_of(arena, loading->server->system, root)};
    if (loading->clears) coverage_store_clear(&loaded.store);
    loaded.revision = coverage_store_revision(&loaded.store);
    // A write in the same tick of the clock would go unnoticed.
    if (llabs(files_now() - loaded.revision) < CLOCK_MARGIN_NS) loaded.revision = -1;
    loaded.state = coverage_state_load(arena, &loaded.store, overlay_host(loading->server->overlay),
                                       edit_is_in_bodies);
    note_paths(loading, map_keys(arena, &loaded.state.files));
    for (size_t i = 0; loading->has_calls && i < loaded.state.test_paths.count; i++) {
        StoredCalls calls;
        if (coverage_store_calls(arena, &loaded.store, loaded.state.test_paths.items[i], &calls))
            array_push(arena, &loaded.calls, calls);
    }
    array_push(arena, &loading->stores, loaded);
}

// A store serves a whole repository, of which the client may have opened a part.
static Str sum_up(Loading *loading) {
    Arena *arena = &loading->arena;
    Coverage shown = {0};
    Map seen = {0};
    size_t stale = 0;
    for (size_t i = 0; i < loading->stores.count; i++) {
        Coverage coverage = loading->stores.items[i].state.coverage;
        for (size_t j = 0; j < coverage.count; j++) {
            FileCoverage *file = &coverage.items[j];
            if (!path_is_inside_any(file->path, loading->folders) ||
                !map_add_key(arena, &seen, file->path))
                continue;
            array_push(arena, &shown, *file);
            stale += file->is_stale;
        }
    }
    JsonWriter *json = object_begin(arena);
    coverage_json_totals(json, coverage_totals(shown));
    json_write_number(json, "files", (double)shown.count);
    json_write_number(json, "staleFiles", (double)stale);
    return object_end(json);
}

static void load(Work *work) {
    Loading *loading = (Loading *)work;
    for (size_t i = 0; i < loading->folders.count; i++)
        load_store(loading, loading->folders.items[i]);
    loading->totals = sum_up(loading);
}

static void loading_delete(Loading *loading) {
    if (loading) arena_free(&loading->arena);
    free(loading);
}

static void catch_up(uv_timer_t *timer);

static void refresh_lenses(Server *server) {
    if (!server->settings.has_function_lenses) return;
    server->lenses_are_stale = true;
    server_flush_soon(server);
}

static void on_loaded(Work *work) {
    Loading *loading = (Loading *)work;
    Server *server = loading->server;
    StoredCoverage *stored = server->stored_coverage;
    loading_delete(stored->loaded);
    stored->loaded = loading;
    stored->is_loading = false;
    if (server->phase != PHASE_SERVING) return;
    if (stored->has_subscriber) rpc_notify(&server->rpc, "jtr/coverageChanged", loading->totals);
    refresh_lenses(server);
    catch_up(&stored->timer);
}

static void start_loading(Server *server, Arena *scratch) {
    StoredCoverage *stored = server->stored_coverage;
    Loading *loading = heap_alloc(sizeof(Loading));
    *loading = (Loading){.work = {.run = load, .done = on_loaded},
                         .server = server,
                         .clears = stored->must_clear,
                         .has_calls = stored->needs_calls};
    ServerFolderList folders = folders_list(server, scratch, false);
    for (size_t i = 0; i < folders.count; i++)
        array_push(&loading->arena, &loading->folders,
                   str_copy(&loading->arena, folders.items[i]->path));
    stored->is_loading = true;
    stored->is_outdated = stored->must_clear = false;
    work_pool_submit(server->pool, &loading->work, false);
}

static bool is_outdated_by(const Server *server, Str path) {
    const Loading *loaded = server->stored_coverage->loaded;
    if (!map_get(&loaded->paths, path)) return false;
    TextVersion version = present_version(overlay_host(server->overlay), path);
    bool is_file = false;
    for (size_t i = 0; i < loaded->stores.count; i++) {
        const KnownFile *file = map_get(&loaded->stores.items[i].state.files, path);
        if (file && coverage_state_is_outdated(file, version)) return true;
        is_file |= file != NULL;
    }
    return !is_file;
}

static bool is_outdated(const Server *server, Arena *scratch) {
    const StoredCoverage *stored = server->stored_coverage;
    if (stored->is_outdated) return true;
    RecordList touched = table_records(scratch, &stored->touched);
    for (size_t i = 0; i < touched.count; i++) {
        if (is_outdated_by(server, table_key(touched.items[i]))) return true;
    }
    for (size_t i = 0; i < stored->loaded->stores.count; i++) {
        const LoadedStore *loaded = &stored->loaded->stores.items[i];
        if (coverage_store_revision(&loaded->store) != loaded->revision) return true;
    }
    return false;
}

static void answer_waiters(Server *server, Arena *scratch) {
    StoredCoverage *stored = server->stored_coverage;
    RecordList waiters = table_records(scratch, &stored->waiters);
    if (waiters.count > 0 && stored->needs_calls) verdicts_hurry(server);
    for (size_t i = 0; i < waiters.count; i++) {
        Waiter *waiter = waiters.items[i];
        deferred_answer(waiter->request, waiter->answer
                                             ? waiter->answer(server, &waiter->arena, waiter->uri)
                                             : stored->loaded->totals);
        arena_free(&waiter->arena);
    }
    table_free(&stored->waiters);
}

static void catch_up(uv_timer_t *timer) {
    Server *server = timer->data;
    StoredCoverage *stored = server->stored_coverage;
    stored->is_settling = false;
    uv_timer_start(&stored->timer, catch_up, POLL_MS, 0);
    if (stored->is_loading || server_is_congested(server)) return;
    ScopedArena scratch = {0};
    if (is_outdated(server, &scratch))
        start_loading(server, &scratch);
    else
        answer_waiters(server, &scratch);
    table_free(&stored->touched);
}

static void catch_up_soon(StoredCoverage *stored) {
    if (!stored->is_settling) uv_timer_start(&stored->timer, catch_up, SETTLE_MS, 0);
    stored->is_settling = true;
}

void stored_coverage_touch(Server *server, Str path) {
    StoredCoverage *stored = server->stored_coverage;
    if (!stored || server->phase != PHASE_SERVING) return;
    if (!stored->is_loading && (stored->is_outdated || !map_get(&stored->loaded->paths, path)))
        return;
    if (table_count(&stored->touched) < MOST_TOUCHES)
        table_add_key(&stored->touched, path);
    else
        stored->is_outdated = true;
    catch_up_soon(stored);
}

void stored_coverage_reload(Server *server) {
    if (!server->stored_coverage || server->phase != PHASE_SERVING) return;
    server->stored_coverage->is_outdated = true;
    catch_up_soon(server->stored_coverage);
}

static StoredCoverage *subscribe(Server *server) {
    if (server->stored_coverage) return server->stored_coverage;
    StoredCoverage *stored = server->stored_coverage = heap_alloc(sizeof(StoredCoverage));
    uv_timer_init(server->loop, &stored->timer);
    stored->timer.data = server;
    stored->is_outdated = true;
    return stored;
}

static void cancel_waiter(void *context) {
    Waiter *waiter = context;
    deferred_cancelled(waiter->request);
    arena_free(&waiter->arena);
    table_remove(&waiter->stored->waiters, waiter);
}

static void defer_answer(Request *request, CoverageAnswer *answer, Str uri) {
    StoredCoverage *stored = subscribe(request->server);
    Waiter *waiter = table_add(&stored->waiters, request->id, sizeof(Waiter));
    *waiter = (Waiter){stored, request_defer(request, cancel_waiter, waiter), .answer = answer};
    waiter->uri = str_copy(&waiter->arena, uri);
    catch_up_soon(stored);
}

void stored_coverage_answer_with_calls(Request *request, CoverageAnswer *answer, Str uri) {
    StoredCoverage *stored = subscribe(request->server);
    stored->is_outdated |= !stored->needs_calls;
    stored->needs_calls = true;
    defer_answer(request, answer, uri);
}

LoadedStoreList stored_coverage_stores(const Server *server) {
    return server->stored_coverage->loaded->stores;
}

void handle_coverage(Request *request) {
    subscribe(request->server)->has_subscriber = true;
    defer_answer(request, NULL, S(""));
}

void handle_clear_coverage(Request *request) {
    StoredCoverage *stored = subscribe(request->server);
    stored->must_clear = stored->is_outdated = true;
    handle_coverage(request);
}

static MarkList marks_of(const Server *server, Arena *arena, Str path) {
    const Loading *loaded = server->stored_coverage ? server->stored_coverage->loaded : NULL;
    const Host *host = overlay_host(server->overlay);
    for (size_t i = 0; loaded && i < loaded->stores.count; i++) {
        const LoadedStore *store = &loaded->stores.items[i];
        const KnownFile *known = map_get(&store->state.files, path);
        if (!known || known->layers.count == 0) continue;
        FileResult file = host_read_text(host, arena, path);
        if (!file.error.code) return coverage_marks(arena, &store->store, known->layers, file.text);
    }
    return (MarkList){0};
}

void handle_coverage_marks(Request *request) {
    static const char *const keys[] = {
        [MARK_COVERED] = "covered", [MARK_UNCOVERED] = "uncovered", [MARK_STALE] = "stale"};
    Str path = real_path_of_uri(request->server, request->arena,
                                param_string(request, request->params, "uri"));
    MarkList marks = marks_of(request->server, request->arena, path);
    json_open_object(request->result, NULL);
    for (Mark mark = MARK_COVERED; mark < MARK_COUNT; mark++) {
        json_open_array(request->result, keys[mark]);
        for (size_t line = 0; line < marks.count; line++) {
            if (marks.items[line] == mark) json_write_number(request->result, NULL, (double)line);
        }
        json_close_array(request->result);
    }
    json_close_object(request->result);
}

void stored_coverage_close(Server *server) {
    if (server->stored_coverage) uv_close((uv_handle_t *)&server->stored_coverage->timer, NULL);
}

void stored_coverage_free(Server *server) {
    StoredCoverage *stored = server->stored_coverage;
    if (!stored) return;
    loading_delete(stored->loaded);
    table_free(&stored->touched);
    table_free(&stored->waiters);
    free(stored);
}
