#include "watch/inspection.h"

#include "base/path.h"
#include "os/fs_request.h"
#include "watch/names.h"

#include <math.h>

enum {
    HALF_SAVE_MS = 60,
    AFTERMATH_MS = 500,
    STAMP_LAG_MS = 15, // the clock that stamps files ticks coarsely
};

WatchedFiles watched_files_new(const System *system, const WatchArea *areas, size_t count) {
    WatchedFiles watched = {.states = file_states_new(system->host)};
    for (size_t i = 0; i < count; i++)
        array_push(&watched.arena, &watched.test_sets, test_set_new(system, areas[i]));
    return watched;
}

void watched_files_free(WatchedFiles *watched) {
    for (size_t i = 0; i < watched->test_sets.count; i++)
        test_set_delete(watched->test_sets.items[i]);
    file_states_delete(watched->states);
    classifier_free(&watched->classifier);
    run_paths_free(&watched->paths);
    table_free(&watched->deferred);
    arena_free(&watched->arena);
}

// Some editors move or empty a file before they write it.
static void wait_for_half_done_saves(const Inspection *inspection, const FileStates *states) {
    for (size_t i = 0; i < inspection->hints.count; i++) {
        if (!file_states_misses(states, inspection->hints.items[i].path)) continue;
        uv_sleep(HALF_SAVE_MS);
        return;
    }
}

// An event can come late, and a folder that is polled has none, so the file's own time counts too.
static void place_in_time(const Inspection *inspection, const Hint *hint, Change *change) {
    if (hint->is_saved) return;
    const RunSpan *latest = inspection->history.spans;
    change->run = hint->run;
    if (hint->is_recheck && change->written_ms == 0 && isinf(latest->ended_ms))
        change->run = latest->number;
    for (size_t i = 0; !change->run && i < COUNT_OF(inspection->history.spans); i++) {
        RunSpan span = inspection->history.spans[i];
        if (change->written_ms <= span.began_ms) continue;
        if (change->written_ms <= span.ended_ms - (hint->is_recheck ? 0 : STAMP_LAG_MS))
            change->run = span.number;
        else if (change->written_ms < span.ended_ms + AFTERMATH_MS)
            change->after_run = span.number;
        return;
    }
}

static bool was_prepared(const RunHistory *history, const Hint *hint, const Change *change) {
    if (hint->is_saved) return false;
    for (size_t i = 0; i < COUNT_OF(history->spans) && change->written_ms > 0; i++) {
        RunSpan span = history->spans[i];
        if (change->written_ms > span.steps_began_ms - STAMP_LAG_MS &&
            change->written_ms <= span.steps_ended_ms)
            return true;
    }
    return change->written_ms == 0 && hint->is_prepared;
}

static RunSpan span_of(const RunHistory *history, uint64_t run) {
    for (size_t i = 0; i < COUNT_OF(history->spans); i++) {
        if (history->spans[i].number == run) return history->spans[i];
    }
    return (RunSpan){0};
}

// A file is jtr's own output after a redirection such as `jtr watch > report.txt`.
static bool is_own_output(Str path) {
    for (uv_file stream = 1; stream <= 2; stream++) {
        uv_fs_t own;
        uv_stat_t other;
        if (finish(&own, uv_fs_fstat(NULL, &own, stream, NULL)) == 0 && own.statbuf.st_size > 0 &&
            stat_path(uv_fs_stat, path, &other) && own.statbuf.st_ino == other.st_ino &&
            own.statbuf.st_dev == other.st_dev && other.st_ino != 0)
            return true;
    }
    return false;
}

static void follow_hints(const Inspection *inspection, WatchedFiles *watched, Findings *findings) {
    wait_for_half_done_saves(inspection, watched->states);
    for (size_t i = 0; i < inspection->hints.count; i++) {
        const Hint *hint = &inspection->hints.items[i];
        size_t first = findings->changes.count;
        if (hint->is_saved) classifier_trust(&watched->classifier, hint->path);
        (hint->is_recheck ? file_states_recheck : file_states_check)(watched->states, findings,
                                                                     hint->path);
        for (size_t j = first; j < findings->changes.count; j++) {
            Change *change = &findings->changes.items[j];
            place_in_time(inspection, hint, change);
            change->is_prepared = was_prepared(&inspection->history, hint, change);
            change->is_updating = span_of(&inspection->history, change->run).updates_snapshots;
        }
    }
}

static bool may_feed_steps(const Change *change) {
    return !change->is_test && !name_is_snapshot(change->path) &&
           (change->is_input || !str_ends_with(change->path, S(".md")));
}

// Only the end of a run shows which files its tests wrote, and which they removed again.
static void defer(Table *deferred, const Change *change) {
    Change *kept = table_get(deferred, change->path);
    bool was_created = kept && kept->kind == CHANGE_CREATED;
    if (was_created && change->kind == CHANGE_DELETED) {
        table_remove(deferred, kept);
        return;
    }
    ChangeKind kind = was_created                              ? CHANGE_CREATED
                      : kept && change->kind == CHANGE_CREATED ? CHANGE_EDITED
                                                               : change->kind;
    kept = table_add(deferred, change->path, sizeof(Change));
    *kept = *change;
    kept->kind = kind;
}

// The changes that can be judged now, with what the runs have said about them.
static ChangeList take_ripe(Inspection *inspection, WatchedFiles *watched, ChangeList changes) {
    Arena *arena = &inspection->arena;
    ChangeList ripe = {0};
    for (size_t i = 0; i < changes.count; i++) {
        const Change *change = &changes.items[i];
        if (change->run && !change->is_input && !name_is_snapshot(change->path))
            defer(&watched->deferred, change);
        else
            array_push(arena, &ripe, *change);
    }
    RecordList deferred = table_records(arena, &watched->deferred);
    for (size_t i = 0; i < deferred.count; i++) {
        Change change = *(Change *)deferred.items[i];
        if (isinf(span_of(&inspection->history, change.run).ended_ms)) continue;
        change.path = str_copy(arena, table_key(deferred.items[i]));
        array_push(arena, &ripe, change);
        table_remove(&watched->deferred, deferred.items[i]);
    }
    for (size_t i = 0; i < ripe.count; i++) {
        Change *change = &ripe.items[i];
        RunSpan span = span_of(&inspection->history, change->run);
        change->is_used = run_paths_has_used(&watched->paths, change->path);
        change->is_written = run_paths_has_written(&watched->paths, change->path, change->run);
        change->is_accounted_for = span.has_recordings && !span.has_gap;
    }
    return ripe;
}

static void add_notice(Inspection *inspection, Str root, StrList paths, bool are_folders) {
    if (paths.count == 0) return;
    Arena *arena = &inspection->arena;
    Str name = path_relative(arena, root, paths.items[0]);
    if (str_is(name, ".")) name = S("The root folder");
    Str more = paths.count > 1 ? str_format(arena, " (and %zu more)", paths.count - 1) : S("");
    array_push(arena, &inspection->notices,
               str_format(arena,
                          "%.*s%.*s %s taken for the tests' output. A change between runs still "
                          "counts.",
                          STR_ARG(name), STR_ARG(more),
                          are_folders ? "gains files in every run, so they are"
                                      : "changes in every run, so it is"));
}

typedef struct {
    StrList paths; // empty if no person seems to have changed anything
    bool has_install;
} Edits;

static Edits classify(Inspection *inspection, WatchedFiles *watched, ChangeList changes) {
    Arena *arena = &inspection->arena;
    Edits edits = {0};
    StrList files = {0};
    StrList folders = {0};
    bool has_edit = false;
    for (size_t i = 0; i < changes.count; i++) {
        const Change *change = &changes.items[i];
        if (is_own_output(change->path)) continue;
        ChangeClass class = classifier_classify(&watched->classifier, change);
        bool is_edit = class == CLASS_EDIT || class == CLASS_UNSURE;
        has_edit |= is_edit;
        edits.has_install |= is_edit && change->is_install;
        inspection->cancels |= class == CLASS_EDIT;
        inspection->has_source_edit |= is_edit && may_feed_steps(change);
        if (class == CLASS_FOLDER_LOOP)
            array_push(arena, &folders, str_slice(change->path, 0, change->old_folder_len));
        else if (class != CLASS_NOISE)
            array_push(arena, class == CLASS_LOOP ? &files : &edits.paths, change->path);
    }
    Str root = watched->test_sets.count ? test_set_root(watched->test_sets.items[0]) : S("");
    add_notice(inspection, root, files, false);
    add_notice(inspection, root, folders, true);
    return has_edit ? edits : (Edits){0};
}

static void pick(Inspection *inspection, TestSet *set, Edits edits) {
    Arena *arena = &inspection->arena;
    if (edits.paths.count == 0) return;
    if (edits.has_install) {
        test_set_pick_all(set, arena, S("the installed packages changed"), edits.paths,
                          &inspection->due);
    } else if (inspection->picks_all) {
        Str name = path_relative(arena, test_set_root(set), edits.paths.items[0]);
        test_set_pick_all(set, arena,
                          str_format(arena, "%.*s changed, and every save runs all", STR_ARG(name)),
                          edits.paths, &inspection->due);
    } else {
        test_set_pick(set, arena, edits.paths, &inspection->due);
    }
    if (inspection->has_source_edit)
        test_set_pick_prepared(set, arena, edits.paths, &inspection->due);
}

static void find_due_files(Inspection *inspection, WatchedFiles *watched, Findings *findings) {
    Arena *arena = &inspection->arena;
    StrList used = run_paths_take(&watched->paths, arena, &inspection->paths);
    follow_hints(inspection, watched, findings);
    for (size_t i = 0; i < watched->test_sets.count; i++)
        test_set_take_in(watched->test_sets.items[i], arena, findings->changes, &inspection->gone);
    Edits edits = classify(inspection, watched, take_ripe(inspection, watched, findings->changes));
    for (size_t i = 0; i < watched->test_sets.count; i++) {
        TestSet *set = watched->test_sets.items[i];
        pick(inspection, set, edits);
        StrList folders = test_set_take_folders(set, arena);
        for (size_t j = 0; j < used.count; j++) {
            if (path_is_inside(used.items[j], test_set_root(set)))
                array_push(arena, &folders, used.items[j]);
        }
        for (size_t j = 0; j < folders.count; j++)
            file_states_want(watched->states, findings, folders.items[j]);
    }
}

void inspection_carry_out(Inspection *inspection, WatchedFiles *watched) {
    Findings findings = {.out = &inspection->arena};
    if (watched->has_roots) find_due_files(inspection, watched, &findings);
    for (size_t i = 0; !watched->has_roots && i < watched->test_sets.count; i++)
        file_states_add_root(watched->states, &findings,
                             test_set_root(watched->test_sets.items[i]));
    run_paths_free(&inspection->paths);
    watched->has_roots = true;
    inspection->folders = findings.folders;
}
