#include "watch/look.h"

#include <uv.h>

enum {
    HALF_SAVE_MS = 60,
    STAMP_LAG_MS = 15, // the clock that stamps files ticks coarsely
};

Lookout lookout_new(const WatchArea *areas, size_t count) {
    Lookout lookout = {.mirror = mirror_new()};
    for (size_t i = 0; i < count; i++)
        array_push(&lookout.arena, &lookout.scouts, scout_new(areas[i]));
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

// An event can come late, and a folder that is polled has none.
static uint64_t run_of(const Look *look, const Lead *lead, const Change *change) {
    const RunSpan *span = &look->latest_run;
    if (lead->is_saved) return 0;
    if (lead->run) return lead->run;
    double end_ms = span->ended_ms - (lead->is_recheck ? 0 : STAMP_LAG_MS);
    bool is_within = change->written_ms > span->began_ms && change->written_ms <= end_ms;
    return is_within ? span->number : 0;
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
            change->run = run_of(look, lead, change);
            change->is_just_after_run = lead->is_just_after_run;
        }
    }
}

// Empty if no person seems to have changed anything.
static StrList sift(Look *look, Sieve *sieve, ChangeList changes) {
    StrList paths = {0};
    bool has_edit = false;
    for (size_t i = 0; i < changes.count; i++) {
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
