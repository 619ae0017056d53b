#include "server/verdicts.h"

#include "base/path.h"
#include "engine/settling.h"
#include "os/stamp.h"
#include "run/names.h"
#include "server/diagnostics.h"
#include "server/folders.h"
#include "server/inner_records.h"
#include "server/shown_verdicts.h"

#include <stdlib.h>

enum {
    SETTLE_MS = 80,
    POLL_MS = 500,       // for what other processes write
    SLICE_NS = 15000000, // of work between two turns of the loop
    PIECE_SIZE = 128 << 10,
};

typedef struct {
    VerdictStore store;
    StoreFollower follower;
} Record;

// What the server keeps of a slot, which it reads again whenever anything about it changes.
typedef struct {
    const Record *record;
    uint64_t stamp;
    bool is_own; // a run of this server has written to it
    Arena arena; // of the members that follow
    Str run_uri;
    Str path;             // of the test file
    uint64_t tree_digest; // 0 if the file was not in the tree
    Str sent_uri;         // empty while the client holds nothing
    uint64_t sent_digest;
    FootingList footings;
    VerdictCounts counts;
    VerdictCounts watched;
    Array(uint64_t) failed_keys;
    Str problem;
} Slot;

// The next jtr/verdictsChanged.
typedef struct {
    Arena arena;
    StrList changed; // as JSON
    StrList removed;
    size_t size;
} Piece;

struct FollowedVerdicts {
    uv_timer_t timer;
    uint64_t polled_ms;
    bool is_settling;
    Arena arena;
    Map records;   // by root
    Map homes;     // a Record for the path of each folder
    Table slots;   // by their paths
    Table due;     // the paths of slots
    Table urgent;  // likewise; these do not wait for a scan
    Table retreed; // likewise; these are due only if their tests differ now
    Table run_ids;
    InnerRecords inner;
    Staleness staleness;
    bool has_subscriber;
    Piece piece;
    uint64_t totals_digest;
    bool totals_may_differ;
    Table waiters;
};

typedef struct {
    FollowedVerdicts *followed;
    Deferred *request;
} Waiter;

static void catch_up(uv_timer_t *timer);

// NULL unless the server is serving.
static FollowedVerdicts *followed_of(const Server *server) {
    FollowedVerdicts *followed = server->verdicts;
    return followed && !uv_is_closing((uv_handle_t *)&followed->timer) ? followed : NULL;
}

static void catch_up_soon(FollowedVerdicts *followed) {
    if (!followed->is_settling) uv_timer_start(&followed->timer, catch_up, SETTLE_MS, 0);
    followed->is_settling = true;
}

static Record *record_at(Server *server, Str root) {
    FollowedVerdicts *followed = server->verdicts;
    Arena *arena = &followed->arena;
    Record *record = map_add(arena, &followed->records, root, sizeof(Record));
    if (!record->store.system)
        record->store = verdict_store_of(arena, server->system, str_copy(arena, root));
    return record;
}

static void set_home(FollowedVerdicts *followed, Str folder, Record *record) {
    if (map_get(&followed->homes, folder) != record)
        map_put(&followed->arena, &followed->homes, str_copy(&followed->arena, folder), record);
}

static Record *record_of_folder(Server *server, Arena *scratch, Str folder) {
    Record *record = map_get(&server->verdicts->homes, folder);
    if (!record) record = record_at(server, search_root_of(scratch, server->system, folder));
    set_home(server->verdicts, folder, record);
    return record;
}

static Slot *add_slot(FollowedVerdicts *followed, const Record *record, Str path) {
    Slot *slot = table_add(&followed->slots, path, sizeof(Slot));
    slot->record = record;
    return slot;
}

static void scan_record(FollowedVerdicts *followed, Arena *scratch, const Record *record) {
    StrList paths = verdict_store_slots(scratch, &record->store);
    for (size_t i = 0; i < paths.count; i++) (void)add_slot(followed, record, paths.items[i]);
    RecordList slots = table_records(scratch, &followed->slots);
    for (size_t i = 0; i < slots.count; i++) {
        const Slot *slot = slots.items[i];
        if (slot->record == record &&
            (slot->stamp == STAMP_NONE || slot->stamp != file_stamp(table_key(slot))))
            table_add_key(&followed->due, table_key(slot));
    }
}

static void poll_records(Server *server) {
    FollowedVerdicts *followed = server->verdicts;
    ScopedArena scratch = {0};
    followed->polled_ms = uv_now(server->loop);
    inner_records_poll(&followed->inner, server);
    ServerFolderList folders = folders_list(server, &scratch, true);
    for (size_t i = 0; i < folders.count; i++)
        (void)record_of_folder(server, &scratch, folders.items[i]->path);
    StrList roots = map_keys(&scratch, &followed->records);
    for (size_t i = 0; i < roots.count; i++) {
        Record *record = map_get(&followed->records, roots.items[i]);
        if (verdict_store_has_changed(&record->store, &record->follower))
            scan_record(followed, &scratch, record);
    }
}

static Str totals_json(const Server *server, Arena *out) {
    RecordList slots = table_records(out, &server->verdicts->slots);
    VerdictCounts all = {0};
    VerdictCounts watched = {0};
    Str problem = {0};
    for (size_t i = 0; i < slots.count; i++) {
        const Slot *slot = slots.items[i];
        verdict_counts_add(&all, &slot->counts);
        verdict_counts_add(&watched, &slot->watched);
        if (slot->problem.len) problem = slot->problem;
    }
    JsonWriter *json = object_begin(out);
    verdict_counts_write(json, &all);
    if (server->engine.watch) {
        json_open_object(json, "watched");
        verdict_counts_write(json, &watched);
        json_close_object(json);
    }
    if (problem.len) json_write_string(json, "problem", problem);
    return object_end(json);
}

static void send_piece(Server *server) {
    FollowedVerdicts *followed = server->verdicts;
    if (!followed->has_subscriber || !followed->totals_may_differ) return;
    Piece *piece = &followed->piece;
    Str totals = totals_json(server, &piece->arena);
    JsonWriter *json = object_begin(&piece->arena);
    json_open_array(json, "changed");
    for (size_t i = 0; i < piece->changed.count; i++)
        json_write_raw(json, NULL, piece->changed.items[i]);
    json_close_array(json);
    json_write_strings(json, "removed", piece->removed);
    json_write_raw(json, "totals", totals);
    if (piece->size > 0 || str_hash(totals) != followed->totals_digest)
        rpc_notify(&server->rpc, "jtr/verdictsChanged", object_end(json));
    followed->totals_digest = str_hash(totals);
    followed->totals_may_differ = false;
    arena_free(&piece->arena);
    *piece = (Piece){0};
}

static void add_to_piece(Piece *piece, StrList *list, Str text) {
    array_push(&piece->arena, list, str_copy(&piece->arena, text));
    piece->size += text.len;
}

// A record serves a whole repository, of which the client may have opened a part.
static VerdictList problems_in(const Server *server, Arena *scratch, const Slot *slot,
                               VerdictList errors) {
    ServerFolderList folders = folders_list(server, scratch, false);
    VerdictList problems = {0};
    for (size_t i = 0; i < errors.count; i++) {
        const Verdict *error = &errors.items[i];
        if (error->titles.count == 0 || error->failures.count == 0) continue;
        Str hit = error->titles.items[0];
        bool is_near = slot->is_own || folders_around(server, hit);
        for (size_t j = 0; j < folders.count; j++)
            is_near |= path_is_inside(folders.items[j]->path, hit);
        if (is_near) array_push(scratch, &problems, *error);
    }
    return problems;
}

// A test that is missing from the tree stays in the record, as it may only be half retyped.
static void keep_shown(Server *server, Arena *scratch, const Slot *slot, ShownVerdicts *shown) {
    FileVerdicts *file = &shown->verdicts;
    const Host *host = server->system->host;
    const ServerFolder *home = folders_known_home(server, file->path);
    bool is_here =
        host->kind_of(host, file->path) == FILE_REGULAR &&
        (home ? record_of_folder(server, scratch, home->path) == slot->record : slot->is_own);
    // The tree is read now, because it can be behind a run.
    const TestFile *tests = is_here && home ? live_index_read(home->index, file->path) : NULL;
    if (is_here && !tests) tests = folders_tests(server, file->path);
    bool is_in_tree = tests && (slot->is_own || folders_tests(server, file->path));
    if (!is_here || (!is_in_tree && !slot->is_own)) file->tests.count = file->errors.count = 0;
    Catalog catalog = catalog_new(scratch, (TestFileList){&tests, tests ? 1 : 0, 1});
    shown->tree = catalog_file(&catalog, file->path);
    size_t kept = 0;
    for (size_t i = 0; i < file->tests.count; i++) {
        Verdict verdict = file->tests.items[i];
        if (!home || !verdict.listing || catalog_node(&catalog, file->path, verdict.id))
            file->tests.items[kept++] = verdict;
    }
    file->tests.count = kept;
}

static void note_difference(Server *server, Arena *scratch, Slot *slot, const Slot *before,
                            const ShownVerdicts *shown) {
    FollowedVerdicts *followed = server->verdicts;
    const FileVerdicts *file = &shown->verdicts;
    if (file->tests.count + file->errors.count > 0) {
        Str json = shown_verdicts_json(server, scratch, shown, &followed->run_ids);
        slot->sent_uri = folders_uri(server, &slot->arena, file->path);
        slot->sent_digest = str_hash(json);
        if (slot->sent_digest != before->sent_digest)
            add_to_piece(&followed->piece, &followed->piece.changed, json);
        slot->counts = shown_verdicts_count(shown);
        if (server->engine.watch)
            slot->watched = shown_verdicts_count_watched(shown, &server->engine.watched);
    }
    if (before->sent_uri.len && !str_eq(before->sent_uri, slot->sent_uri))
        add_to_piece(&followed->piece, &followed->piece.removed, before->sent_uri);
}

static void note_failures(Server *server, Slot *slot, const Slot *before, VerdictList tests) {
    for (size_t i = 0; i < tests.count; i++) {
        if (status_is_failure(tests.items[i].status))
            array_push(&slot->arena, &slot->failed_keys, str_hash(tests.items[i].id));
    }
    bool are_same = slot->failed_keys.count == before->failed_keys.count;
    for (size_t i = 0; are_same && i < slot->failed_keys.count; i++)
        are_same = slot->failed_keys.items[i] == before->failed_keys.items[i];
    if (are_same || !server->settings.has_function_lenses) return;
    server->lenses_are_stale = true;
    server_flush_soon(server);
}

static uint64_t tree_digest(const TestFile *tests) {
    return tests ? (uint64_t)listing_of(tests->tests) + 1 : 0;
}

static void read_slot(Server *server, Slot *slot) {
    FollowedVerdicts *followed = server->verdicts;
    ScopedArena scratch = {0};
    Slot before = *slot;
    Str key = table_key(slot);
    *slot = (Slot){before.record, file_stamp(key), .is_own = before.is_own};
    slot->run_uri = str_copy(&slot->arena, before.run_uri);
    ShownVerdicts shown = {verdict_slot_read(&scratch, key), .root = slot->record->store.root};
    FileVerdicts *file = &shown.verdicts;
    if (str_eq(file->path, shown.root))
        shown.problems = problems_in(server, &scratch, slot, file->errors);
    if (shown.problems.count > 0)
        slot->problem =
            str_copy(&slot->arena, array_last(&shown.problems).failures.items[0].message);
    if (file->path.len)
        keep_shown(server, &scratch, slot, &shown);
    else
        *file = (FileVerdicts){0};
    slot->path = str_copy(&slot->arena, file->path);
    slot->tree_digest = tree_digest(shown.tree ? shown.tree->file : NULL);
    note_failures(server, slot, &before, file->tests);
    if (followed->has_subscriber || slot->failed_keys.count + file->errors.count > 0)
        slot->footings = shown.footings =
            staleness_footings(&followed->staleness, server, &slot->arena, shown.root, file);
    diagnostics_replace(server, &scratch, key, &shown, slot->run_uri);
    if (followed->has_subscriber) note_difference(server, &scratch, slot, &before, &shown);
    followed->totals_may_differ = true;
    arena_free(&before.arena);
    // These are cleared last, as reading the tree touches the slot again.
    Table *lists[] = {&followed->due, &followed->urgent, &followed->retreed};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        void *entry = table_get(lists[i], key);
        if (entry) table_remove(lists[i], entry);
    }
    if (followed->piece.size >= PIECE_SIZE) send_piece(server);
}

static void read_slots(Server *server, const Table *list, uint64_t deadline_ns) {
    ScopedArena scratch = {0};
    StrList keys = table_keys(&scratch, list);
    for (size_t i = 0; i < keys.count && uv_hrtime() < deadline_ns; i++)
        read_slot(server, table_get(&server->verdicts->slots, keys.items[i]));
}

static void find_turned(FollowedVerdicts *followed) {
    if (!followed->staleness.has_changed) return;
    followed->staleness.has_changed = false;
    ScopedArena scratch = {0};
    RecordList slots = table_records(&scratch, &followed->slots);
    for (size_t i = 0; i < slots.count; i++) {
        if (footings_have_turned(((Slot *)slots.items[i])->footings))
            table_add_key(&followed->due, table_key(slots.items[i]));
    }
}

// An edit to a helper has the trees of all its importers read again, mostly with the same result.
static void find_retreed(Server *server) {
    FollowedVerdicts *followed = server->verdicts;
    ScopedArena scratch = {0};
    StrList keys = table_keys(&scratch, &followed->retreed);
    for (size_t i = 0; i < keys.count; i++) {
        const Slot *slot = table_get(&followed->slots, keys.items[i]);
        if (!slot->tree_digest ||
            slot->tree_digest != tree_digest(folders_tests(server, slot->path)))
            table_add_key(&followed->due, keys.items[i]);
    }
    table_free(&followed->retreed);
}

// Without `reads_due` it reads only the urgent slots. Returns whether all is done.
static bool work(Server *server, bool reads_due, uint64_t deadline_ns) {
    FollowedVerdicts *followed = server->verdicts;
    bool is_done = false;
    while (!is_done && uv_hrtime() < deadline_ns)
        is_done = staleness_catch_up(&followed->staleness, server);
    find_turned(followed);
    read_slots(server, &followed->urgent, deadline_ns);
    if (reads_due) find_retreed(server);
    if (reads_due) read_slots(server, &followed->due, deadline_ns);
    find_turned(followed);
    staleness_rest(&followed->staleness);
    send_piece(server);
    return is_done && table_count(&followed->due) + table_count(&followed->urgent) +
                              table_count(&followed->retreed) ==
                          0;
}

static void answer_waiters(Server *server, Arena *scratch) {
    Table *table = &server->verdicts->waiters;
    RecordList waiters = table_records(scratch, table);
    if (waiters.count > 0) diagnostics_flush(server, scratch);
    for (size_t i = 0; i < waiters.count; i++)
        deferred_answer(((Waiter *)waiters.items[i])->request, totals_json(server, scratch));
    table_free(table);
}

static void catch_up(uv_timer_t *timer) {
    Server *server = timer->data;
    FollowedVerdicts *followed = server->verdicts;
    ScopedArena scratch = {0};
    if (uv_now(server->loop) - followed->polled_ms >= POLL_MS) {
        poll_records(server);
        staleness_poll(&followed->staleness);
    }
    bool is_congested = server_is_congested(server);
    bool is_settled = folders_are_settled(server, &scratch);
    bool is_done = !is_congested && work(server, is_settled, uv_hrtime() + SLICE_NS);
    if (is_done && is_settled) answer_waiters(server, &scratch);
    followed->is_settling = !is_done || table_count(&followed->waiters) > 0;
    uint64_t pause_ms = is_settled && !is_congested ? 1 : SETTLE_MS;
    uv_timer_start(timer, catch_up, followed->is_settling ? pause_ms : POLL_MS, 0);
}

void verdicts_hurry(Server *server) {
    if (!followed_of(server)) return;
    poll_records(server);
    (void)work(server, true, UINT64_MAX);
}

void verdicts_start_following(Server *server) {
    FollowedVerdicts *followed = server->verdicts = heap_alloc(sizeof(FollowedVerdicts));
    uv_timer_init(server->loop, &followed->timer);
    followed->timer.data = server;
    catch_up_soon(followed);
}

void verdicts_touch_input(Server *server, Str path) {
    FollowedVerdicts *followed = followed_of(server);
    if (followed && staleness_touch(&followed->staleness, path)) catch_up_soon(followed);
}

void verdicts_touch_tree(Server *server, Str path) {
    FollowedVerdicts *followed = followed_of(server);
    if (followed) inner_records_note(&followed->inner, path);
    if (!followed || table_count(&followed->slots) == 0) return;
    ScopedArena scratch = {0};
    StrList roots = map_keys(&scratch, &followed->records);
    for (size_t i = 0; i < roots.count; i++) {
        const Record *record = map_get(&followed->records, roots.items[i]);
        Str slot = verdict_store_slot(&scratch, &record->store, path);
        if (!table_get(&followed->slots, slot)) continue;
        table_add_key(&followed->retreed, slot);
        catch_up_soon(followed);
    }
}

void verdicts_touch_all(Server *server) {
    FollowedVerdicts *followed = followed_of(server);
    if (!followed) return;
    ScopedArena scratch = {0};
    RecordList slots = table_records(&scratch, &followed->slots);
    for (size_t i = 0; i < slots.count; i++)
        table_add_key(&followed->due, table_key(slots.items[i]));
    followed->totals_may_differ = true;
    catch_up_soon(followed);
}

void verdicts_drop_homeless(Server *server) {
    ScopedArena scratch = {0};
    RecordList slots = table_records(&scratch, &server->verdicts->slots);
    for (size_t i = 0; i < slots.count; i++) ((Slot *)slots.items[i])->is_own = false;
    verdicts_touch_all(server);
}

// The run knows the root as it is now, which differs after a `git init`. NULL without a cache.
static Slot *slot_of_run(Server *server, const ScopePlan *scope, Str path) {
    FollowedVerdicts *followed = server->verdicts;
    ScopedArena scratch = {0};
    Record *record = record_at(server, scope->verdicts.root);
    set_home(followed, scope->search.start, record);
    if (record->store.folder.len == 0) return NULL;
    Slot *slot = add_slot(followed, record, verdict_store_slot(&scratch, &record->store, path));
    slot->is_own = true;
    table_add_key(&followed->urgent, table_key(slot));
    return slot;
}

// The innermost one around the file.
static const ScopePlan *scope_of_file(const EngineRun *run, Str path) {
    const ScopePlan *best = NULL;
    for (size_t i = 0; i < run->plan.scopes.count; i++) {
        const ScopePlan *scope = run->plan.scopes.items[i];
        Str folder = scope->search.start;
        if (path_is_inside(path, folder) && (!best || folder.len > best->search.start.len))
            best = scope;
    }
    return best;
}

void verdicts_take_written(Server *server, const EngineRun *run, Str run_id, Str path, Str uri) {
    FollowedVerdicts *followed = followed_of(server);
    const ScopePlan *scope = followed ? scope_of_file(run, path) : NULL;
    Slot *slot = scope ? slot_of_run(server, scope, path) : NULL;
    if (!slot) return;
    if (!str_eq(slot->run_uri, uri)) slot->run_uri = str_copy(&slot->arena, uri);
    Str stamp = {(const char *)&run->stamp, sizeof(RunStamp)};
    if (run_id.len && !table_get(&followed->run_ids, stamp))
        memcpy(table_add(&followed->run_ids, stamp, run_id.len + 1), run_id.ptr, run_id.len);
    catch_up_soon(followed);
}

void verdicts_take_end(Server *server, const EngineRun *run) {
    FollowedVerdicts *followed = followed_of(server);
    if (!followed) return;
    ScopedArena scratch = {0};
    StrList paths = map_keys(&scratch, &run->plan.catalog.files);
    for (size_t i = 0; i < paths.count; i++) {
        const ScopePlan *scope = scope_of_file(run, paths.items[i]);
        if (scope) (void)slot_of_run(server, scope, paths.items[i]);
    }
    for (size_t i = 0; i < run->plan.scopes.count; i++) {
        const ScopePlan *scope = run->plan.scopes.items[i];
        (void)slot_of_run(server, scope, scope->verdicts.root);
    }
    if (!work(server, false, UINT64_MAX)) catch_up_soon(followed);
    diagnostics_flush(server, &scratch);
}

Map verdicts_failed_keys(const Server *server, Arena *out) {
    Map keys = {0};
    RecordList slots = table_records(out, &server->verdicts->slots);
    for (size_t i = 0; i < slots.count; i++) {
        const Slot *slot = slots.items[i];
        for (size_t j = 0; j < slot->failed_keys.count; j++)
            map_add_key(out, &keys,
                        (Str){(const char *)&slot->failed_keys.items[j], sizeof(uint64_t)});
    }
    return keys;
}

static void cancel_waiter(void *context) {
    Waiter *waiter = context;
    deferred_cancelled(waiter->request);
    table_remove(&waiter->followed->waiters, waiter);
}

void handle_verdicts(Request *request) {
    Server *server = request->server;
    FollowedVerdicts *followed = server->verdicts;
    followed->has_subscriber = true;
    followed->totals_digest = 0;
    poll_records(server);
    RecordList slots = table_records(request->arena, &followed->slots);
    for (size_t i = 0; i < slots.count; i++) ((Slot *)slots.items[i])->sent_digest = 0;
    verdicts_touch_all(server);
    ServerFolderList folders = folders_list(server, request->arena, true);
    for (size_t i = 0; i < folders.count; i++) live_index_hurry(folders.items[i]->index);
    Waiter *waiter = table_add(&followed->waiters, request->id, sizeof(Waiter));
    *waiter = (Waiter){followed, request_defer(request, cancel_waiter, waiter)};
}

void verdicts_stop_following(Server *server) {
    uv_close((uv_handle_t *)&server->verdicts->timer, NULL);
}

void verdicts_free(Server *server) {
    FollowedVerdicts *followed = server->verdicts;
    if (!followed) return;
    RecordList slots = table_records(&followed->arena, &followed->slots);
    for (size_t i = 0; i < slots.count; i++) arena_free(&((Slot *)slots.items[i])->arena);
    Table *tables[] = {&followed->slots,   &followed->due,     &followed->urgent,
                       &followed->retreed, &followed->run_ids, &followed->waiters};
    for (size_t i = 0; i < COUNT_OF(tables); i++) table_free(tables[i]);
    inner_records_free(&followed->inner);
    staleness_free(&followed->staleness);
    arena_free(&followed->piece.arena);
    arena_free(&followed->arena);
    free(followed);
}
