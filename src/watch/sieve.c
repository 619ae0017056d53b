#include "watch/sieve.h"

#include "watch/names.h"

// Counts of runs in a row during which a file changed. People do that too, with a slow suite.
enum { PATIENT_AFTER = 3, LOOP_AFTER = 6, BENEFIT_OF_DOUBT = 5, MOST_SUSPECTS = 10000 };

typedef struct {
    uint64_t last_run;
    unsigned streak;
    bool was_edited; // between runs
    bool is_looping;
    bool is_output;
} Suspect;

static Suspect *suspect_of(Sieve *sieve, Str path) {
    if (table_count(&sieve->suspects) >= MOST_SUSPECTS) table_free(&sieve->suspects);
    return table_add(&sieve->suspects, path, sizeof(Suspect));
}

static void count_run(Suspect *suspect, uint64_t run) {
    if (run != suspect->last_run)
        suspect->streak = run == suspect->last_run + 1 ? suspect->streak + 1 : 1;
    suspect->last_run = run;
}

static Sifted sift_input(Suspect *suspect) {
    if (suspect->is_looping) return SIFT_NOISE;
    unsigned scale = suspect->was_edited ? BENEFIT_OF_DOUBT : 1;
    suspect->is_looping = suspect->streak > LOOP_AFTER * scale;
    if (suspect->is_looping) return SIFT_LOOP;
    return suspect->streak > PATIENT_AFTER * scale ? SIFT_PATIENT : SIFT_EDIT;
}

// The test script may ask for updates too, so such a change cancels nothing.
static Sifted sift_snapshot(Suspect *suspect, const Change *change) {
    if (change->is_addition || change->is_updating) return SIFT_OUTPUT;
    count_run(suspect, change->run);
    Sifted sifted = sift_input(suspect);
    return sifted == SIFT_EDIT ? SIFT_PATIENT : sifted;
}

// Nothing is known to load it, but a computed import or a read may. If it was there before the run,
// a person may have changed it, and the next run shows whether the tests do that too.
static Sifted sift_other(Suspect *suspect, const Change *change) {
    if (suspect->is_output) return SIFT_OUTPUT;
    unsigned chances = suspect->was_edited ? PATIENT_AFTER : change->kind != CHANGE_CREATED;
    suspect->is_output = suspect->streak > chances;
    if (!suspect->is_output) return SIFT_PATIENT;
    return chances > 0 ? SIFT_LOOP : SIFT_OUTPUT;
}

// Tests can make up a new name in every run, so these share one count.
static Sifted sift_new_fixture(Sieve *sieve, Suspect *suspect, uint64_t run) {
    Suspect *all = table_add(&sieve->suspects, S("new fixtures"), sizeof(Suspect));
    count_run(all, run);
    all->is_output |= all->streak > 1;
    suspect->is_output = all->is_output;
    return all->is_output ? SIFT_OUTPUT : SIFT_PATIENT;
}

// Such as the file that `tee` copies jtr's output to. A quick person gets the benefit of the doubt.
static Sifted sift_aftermath(Suspect *suspect, const Change *change) {
    count_run(suspect, change->after_run);
    suspect->is_output |= suspect->streak > LOOP_AFTER;
    return suspect->is_output ? SIFT_OUTPUT : SIFT_EDIT;
}

Sifted sieve_sift(Sieve *sieve, const Change *change) {
    if (change->is_ignored && !change->is_input && !name_is_env_file(change->path))
        return SIFT_NOISE;
    Suspect *suspect = suspect_of(sieve, change->path);
    if (change->after_run && !change->is_input) return sift_aftermath(suspect, change);
    if (change->run == 0) {
        *suspect = (Suspect){.was_edited = !change->is_ignored || !change->is_input};
        return SIFT_EDIT;
    }
    if (name_is_snapshot(change->path)) return sift_snapshot(suspect, change);
    count_run(suspect, change->run);
    if (change->is_input) return sift_input(suspect);
    bool is_new_fixture = change->is_fixture && change->kind == CHANGE_CREATED &&
                          !suspect->was_edited && !suspect->is_output;
    return is_new_fixture ? sift_new_fixture(sieve, suspect, change->run)
                          : sift_other(suspect, change);
}

void sieve_trust(Sieve *sieve, Str path) {
    *suspect_of(sieve, path) = (Suspect){.was_edited = true};
}

void sieve_free(Sieve *sieve) {
    table_free(&sieve->suspects);
}
