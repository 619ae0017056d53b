#include "watch/look.h"

#include "base/path.h"

#include <math.h>
#include <uv.h>

enum {
    HALF_SAVE_MS = 60,
    AFTERMATH_MS = 500,
    STAMP_LAG_MS = 15, // the clock that stamps files ticks coarsely
};

Lookout lookout_new(const System *system, const WatchArea *areas, size_t count) {
    Lookout lookout = {.mirror = mirror_new(system->host)};
    for (size_t i = 0; i < count; i++)
        array_push(&lookout.arena, &lookout.scouts, scout_new(system, areas[i]));
    return lookout;
}

void lookout_free(Lookout *lookout) {
    for (size_t i = 0; i < lookout->scouts.count; i++) scout_delete(lookout->scouts.items[i]);
    mirror_delete(lookout->mirror);
    sieve_free(&lookout->sieve);
    arena_free(&lookout->arena);
}

// Some editors move or empty a file before they write it.
static void wait_for_half_done_saves(const Look *look, const Mirror *mirror) {
    for (size_t i = 0; i < look->leads.count; i++) {
        if (!mirror_misses(mirror, look->leads.items[i].path)) continue;
        uv_sleep(HALF_SAVE_MS);
        return;
    }
}

// An event can come late, and a folder that is polled has none, so the file's own time counts too.
static void place_in_time(const Look *look, const Lead *lead, Change *change) {
    if (lead->is_saved) return;
    const RunSpan *latest = look->history.spans;
    change->run = lead->run;
    if (lead->is_recheck && change->written_ms == 0 && isinf(latest->ended_ms))
        change->run = latest->number;
    for (size_t i = 0; !change->run && i < COUNT_OF(look->history.spans); i++) {
        RunSpan span = look->history.spans[i];
        if (change->written_ms <= span.began_ms) continue;
        if (change->written_ms <= span.ended_ms - (lead->is_recheck ? 0 : STAMP_LAG_MS))
            change->run = span.number;
        else if (change->written_ms < span.ended_ms + AFTERMATH_MS)
            change->after_run = span.number;
        return;
    }
}

static bool updates_snapshots(const RunHistory *history, uint64_t run) {
    for (size_t i = 0; i < COUNT_OF(history->spans); i++) {
        if (history->spans[i].number == run) return history->spans[i].updates_snapshots;
    }
    return false;
}

// As after `jtr watch > report.txt`.
static bool is_own_output(Arena *scratch, Str path) {
    bool is_own = false;
    for (uv_file stream = 1; stream <= 2 && !is_own; stream++) {
        uv_fs_t own = {0};
        uv_fs_t other = {0};
        is_own = uv_fs_fstat(NULL, &own, stream, NULL) == 0 && own.statbuf.st_size > 0 &&
                 uv_fs_stat(NULL, &other, str_to_c(scratch, path), NULL) == 0 &&
                 own.statbuf.st_ino == other.statbuf.st_ino &&
                 own.statbuf.st_dev == other.statbuf.st_dev && own.statbuf.st_ino != 0;
        uv_fs_req_cleanup(&own);
        uv_fs_req_cleanup(&other);
    }
    return is_own;
}

static void follow_leads(const Look *look, Lookout *lookout, MirrorFinds *finds) {
    wait_for_half_done_saves(look, lookout->mirror);
    for (size_t i = 0; i < look->leads.count; i++) {
        const Lead *lead = &look->leads.items[i];
        size_t first = finds->changes.count;
        if (lead->is_saved) sieve_trust(&lookout->sieve, lead->path);
        (lead->is_recheck ? mirror_recheck : mirror_check)(lookout->mirror, finds, lead->path);
        for (size_t j = first; j < finds->changes.count; j++) {
            Change *change = &finds->changes.items[j];
            place_in_time(look, lead, change);
            change->is_updating = updates_snapshots(&look->history, change->run);
        }
    }
}

// Empty if no person seems to have changed anything.
static StrList sift(Look *look, Sieve *sieve, ChangeList changes) {
    StrList paths = {0};
    bool has_edit = false;
    for (size_t i = 0; i < changes.count; i++) {
        if (is_own_output(&look->arena, changes.items[i].path)) continue;
        Sifted sifted = sieve_sift(sieve, &changes.items[i]);
        has_edit |= sifted == SIFT_EDIT || sifted == SIFT_PATIENT;
        look->cancels |= sifted == SIFT_EDIT;
        if (sifted != SIFT_NOISE)
            array_push(&look->arena, sifted == SIFT_LOOP ? &look->looping : &paths,
                       changes.items[i].path);
    }
    return has_edit ? paths : (StrList){0};
}

static void find_due_files(Look *look, Lookout *lookout, MirrorFinds *finds) {
    Arena *arena = &look->arena;
    follow_leads(look, lookout, finds);
    for (size_t i = 0; i < lookout->scouts.count; i++)
        scout_take_in(lookout->scouts.items[i], arena, finds->changes, &look->gone);
    StrList changed = sift(look, &lookout->sieve, finds->changes);
    for (size_t i = 0; i < look->looping.count; i++)
        look->looping.items[i] =
            path_relative(arena, scout_root(lookout->scouts.items[0]), look->looping.items[i]);
    for (size_t i = 0; i < lookout->scouts.count; i++) {
        Scout *scout = lookout->scouts.items[i];
        if (changed.count > 0) scout_pick(scout, arena, changed, look->picks_all, &look->due);
        StrList folders = scout_take_folders(scout, arena);
        for (size_t j = 0; j < folders.count; j++)
            mirror_want(lookout->mirror, finds, folders.items[j]);
    }
}

void look_carry_out(Look *look, Lookout *lookout) {
    MirrorFinds finds = {.out = &look->arena};
    if (lookout->has_roots) find_due_files(look, lookout, &finds);
    for (size_t i = 0; !lookout->has_roots && i < lookout->scouts.count; i++)
        mirror_add_root(lookout->mirror, &finds, scout_root(lookout->scouts.items[i]));
    lookout->has_roots = true;
    look->folders = finds.folders;
}
