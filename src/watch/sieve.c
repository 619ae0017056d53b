#include "watch/sieve.h"

#include "project/choice.h"
#include "watch/names.h"

// Counts of runs in a row during which a file changed. People do that too, with a slow suite.
enum { PATIENT_AFTER = 3, LOOP_AFTER = 6, BENEFIT_OF_DOUBT = 5, MOST_SUSPECTS = 10000 };

typedef struct {
    uint64_t last_run;
    unsigned streak;
    bool was_edited; // between runs
    bool is_looping;
} Suspect;

static Suspect *suspect_of(Sieve *sieve, Str path) {
    if (table_count(&sieve->suspects) >= MOST_SUSPECTS) table_free(&sieve->suspects);
    return table_add(&sieve->suspects, path, sizeof(Suspect));
}

static bool looks_like_output(const Change *change) {
    if (name_is_snapshot(change->path)) return true;
    bool is_code = path_is_source(change->path) || name_is_setting(change->path);
    return !change->is_input && !name_is_env_file(change->path) &&
           !(is_code && change->kind == CHANGE_EDITED);
}

Sifted sieve_sift(Sieve *sieve, const Change *change) {
    if (change->is_ignored && !change->is_input && !name_is_env_file(change->path))
        return SIFT_NOISE;
    if (change->run == 0) {
        *suspect_of(sieve, change->path) = (Suspect){.was_edited = !change->is_ignored};
        return SIFT_EDIT;
    }
    if (looks_like_output(change)) return SIFT_OUTPUT;
    Suspect *suspect = suspect_of(sieve, change->path);
    if (suspect->is_looping) return SIFT_NOISE;
    if (change->run != suspect->last_run)
        suspect->streak = change->run == suspect->last_run + 1 ? suspect->streak + 1 : 1;
    suspect->last_run = change->run;
    unsigned scale = suspect->was_edited ? BENEFIT_OF_DOUBT : 1;
    suspect->is_looping = suspect->streak > LOOP_AFTER * scale;
    if (suspect->is_looping) return SIFT_LOOP;
    return suspect->streak > PATIENT_AFTER * scale ? SIFT_PATIENT : SIFT_EDIT;
}

void sieve_trust(Sieve *sieve, Str path) {
    *suspect_of(sieve, path) = (Suspect){.was_edited = true};
}

void sieve_free(Sieve *sieve) {
    table_free(&sieve->suspects);
}
