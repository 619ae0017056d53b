// The files that evaluations read, each scanned and parsed once. One thread uses one Sources.
#pragma once

#include "os/host.h"

typedef struct Sources Sources;

typedef enum {
    PARSE_ON_DEMAND, // function bodies are parsed when they are needed
    PARSE_FULLY,     // the slow reference for the above
} ParseMode;

Sources *sources_new(const Host *host, ParseMode mode);
void sources_delete(Sources *sources);
// Drops what is cached if it has grown large. No evaluation may be alive.
void sources_trim(Sources *sources);
