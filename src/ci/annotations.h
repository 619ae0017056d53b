// Failures as GitHub Actions' workflow commands. The runner obeys any such line in a step's output,
// so commands are turned off while text from tests is shown, and the annotations come last.
#pragma once

#include "os/host.h"
#include "run/event.h"

typedef struct {
    StrBuf lines;
    size_t count; // of failures, with or without an annotation
    Str folder;   // the checkout
    Str token;    // set once commands are off
} Annotations;

// NULL outside GitHub Actions.
Annotations *annotations_new(Arena *arena, const Host *host, Str root);
// Returns what has to be printed before the event is shown.
Str annotations_event(Annotations *annotations, Arena *scratch, const Event *event);
// What has to be printed after everything else.
Str annotations_text(Arena *out, const Annotations *annotations);
