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

static bool updates_snapshots(const RunHistory *history, uint64_t run) {
    for (size_t i = 0; i < COUNT_OF(history->spans); i++) {
        if (history->spans[i].number == run) return history->spans[i].updates_snapshots;
    }
    return false;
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
            change->is_updating = updates_snapshots(&inspection->history, change->run);
        }
    }
}

static bool may_feed_steps(const Change *change) {
    return !change->is_test && !name_is_snapshot(change->path) &&
           (change->is_input || !str_ends_with(change->path, S(".md")));
}

// Empty if no person seems to have changed anything.
static StrList classify(Inspection *inspection, Classifier *classifier, ChangeList changes) {
    StrList paths = {0};
    bool has_edit = false;
    for (size_t i = 0; i < changes.count; i++) {
        if (is_own_output(changes.items[i].path)) continue;
        ChangeClass class = classifier_classify(classifier, &changes.items[i]);
        has_edit |= class == CLASS_EDIT || class == CLASS_UNSURE;
        inspection->cancels |= class == CLASS_EDIT;
        inspection->has_source_edit |=
            (class == CLASS_EDIT || class == CLASS_UNSURE) && may_feed_steps(&changes.items[i]);
        if (class != CLASS_NOISE)
            array_push(&inspection->arena, class == CLASS_LOOP ? &inspection->looping : &paths,
                       changes.items[i].path);
    }
    return has_edit ? paths : (StrList){0};
}

static void find_due_files(Inspection *inspection, WatchedFiles *watched, Findings *findings) {
    Arena *arena = &inspection->arena;
    follow_hints(inspection, watched, findings);
    for (size_t i = 0; i < watched->test_sets.count; i++)
        test_set_take_in(watched->test_sets.items[i], arena, findings->changes, &inspection->gone);
    StrList changed = classify(inspection, &watched->classifier, findings->changes);
    for (size_t i = 0; i < inspection->looping.count; i++)
        inspection->looping.items[i] = path_relative(
            arena, test_set_root(watched->test_sets.items[0]), inspection->looping.items[i]);
    for (size_t i = 0; i < watched->test_sets.count; i++) {
        TestSet *set = watched->test_sets.items[i];
        if (changed.count > 0)
            test_set_pick(set, arena, changed, inspection->picks_all, &inspection->due);
        if (inspection->has_source_edit)
            test_set_pick_prepared(set, arena, changed, &inspection->due);
        StrList folders = test_set_take_folders(set, arena);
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
    watched->has_roots = true;
    inspection->folders = findings.folders;
}
