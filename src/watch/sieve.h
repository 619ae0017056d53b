// Tells a person's edits from what tools and the tests themselves write, so that no run can cause
// the next one for ever. The system does not say who wrote a file, so this goes by when, and what.
#pragma once

#include "base/table.h"
#include "watch/change.h"

// The zero value has seen nothing.
typedef struct {
    Table suspects;
} Sieve;

typedef enum {
    SIFT_EDIT,
    SIFT_PATIENT, // the tests may have written it: it causes a run, but cancels none
    SIFT_LOOP,    // from now on it is output; given once, so that the user can be told
    SIFT_OUTPUT,  // of the tests, unless an edit came with it
    SIFT_NOISE,
} Sifted;

Sifted sieve_sift(Sieve *sieve, const Change *change);
// An editor says that a person has saved the file.
void sieve_trust(Sieve *sieve, Str path);
void sieve_free(Sieve *sieve);
