// Tells a person's edits from what tools and the tests themselves write, so that no run can cause
// the next one for ever. Where no recording says who wrote a file, this goes by when, and what.
#pragma once

#include "base/table.h"
#include "watch/file_states.h"

// The zero value has seen nothing.
typedef struct {
    Table histories;
} Classifier;

typedef enum {
    CLASS_EDIT,
    CLASS_UNSURE,      // the tests may have written it: it causes a run, but cancels none
    CLASS_LOOP,        // from now on it is output; given once, so that the user can be told
    CLASS_FOLDER_LOOP, // the same for the new files in its folder
    CLASS_OUTPUT,      // of the tests, unless an edit came with it
    CLASS_NOISE,
} ChangeClass;

ChangeClass classifier_classify(Classifier *classifier, const Change *change);
// An editor says that a person has saved the file.
void classifier_trust(Classifier *classifier, Str path);
void classifier_free(Classifier *classifier);
