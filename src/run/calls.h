// The `calls` frames of one test file. They are held until its process has ended, because a frame
// may come before or after the result that identifies its test.
#pragma once

#include "base/json.h"
#include "run/matcher.h"
#include "run/tally.h"

typedef struct HeldCalls HeldCalls;
typedef struct RanTest RanTest;

// Start one with {.arena}.
typedef struct {
    Arena *arena;
    Map paths;
    Array(HeldCalls *) frames;
    Array(RanTest *) tests;
    Map by_name;        // the tests, by their project with their key, and with their titles
    Map ended_projects; // that have sent their last frame, which names no test
} CallFrames;

// `reported` and `project` are as the frame has them.
void call_frames_add(CallFrames *frames, Str project, ReportedTest reported, const Json *frame);
void call_frames_add_result(CallFrames *frames, Str project, ReportedTest reported,
                            const MatchedTest *test, TestStatus status);
// Sends the EVENT_CALLS of the test file at `path`.
void call_frames_emit(CallFrames *frames, Tally *tally, Str path);
