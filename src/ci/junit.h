// One JUnit XML report for a run, whatever frameworks took part.
#pragma once

#include "base/map.h"
#include "os/host.h"
#include "run/event.h"

typedef struct {
    Arena *arena;
    Str folder;       // what paths are relative to
    Map suites;       // by file
    Map outputs;      // by test id
    Map file_outputs; // what belongs to no one test
    size_t output_bytes;
    double duration_ms;
    bool keeps_to_schema; // it has only the attributes of Jenkins's junit-10.xsd
} JunitReport;

JunitReport *junit_new(Arena *arena, const Host *host, Str folder);
void junit_event(JunitReport *report, Arena *scratch, const Event *event);
Str junit_text(Arena *out, const JunitReport *report);
