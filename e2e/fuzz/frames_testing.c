// Whatever comes through the channel, no test passes unless a frame says "passed", and what is
// printed about it is valid JSON.
#include "base/json.h"
#include "cli/json_lines.h"
#include "plan/tree_testing.h"
#include "run/frames.h"
#include "run/ledger.h"
#include "targets.h"

#include <assert.h>

static const char OUTLINE[] = "suite 1-9 s\n  test 2-2 t\n  test 3-3 t\n  test 4-8 row *\n"
                              "test 10-14 u\n  test 11-11 sub\ntest 15-15c maybe";

typedef struct {
    Arena *arena;
    Ledger *ledger;
    bool has_said_passed;
} Listener;

static void on_event(void *context, const Event *event) {
    const Listener *listener = context;
    assert(event->kind != EVENT_RESULT || event->status != STATUS_PASSED ||
           listener->has_said_passed);
    StrBuf line = {.arena = listener->arena};
    json_add_event(&line, listener->arena, S("/w"), event);
    assert(!line.len || json_parse(listener->arena, strbuf_str(&line), JSON_STRICT).root);
}

static void on_frame(void *context, Str json) {
    Listener *listener = context;
    // An escape could spell it too.
    listener->has_said_passed |= str_contains(json, S("passed")) || str_contains(json, S("\\u"));
    ledger_add_frame(listener->ledger, json);
}

static void on_fault(void *context, Str problem) {
    ledger_add_fault(((Listener *)context)->ledger, problem);
}

bool fuzz_frames(Arena *arena, Str input) {
    Runner runner = {.stops_at_broken_file = input.len % 2};
    Framework framework = {.label = "Tool", .runner = &runner};
    Project project = {.framework = &framework, .launch = {.cwd = S("/w")}};
    const TestFile *files[] = {testing_file(arena, &project, "a", OUTLINE),
                               testing_file(arena, &project, "b", "test 1-1 x")};
    const char *targets[] = {input.len % 3 ? "a" : "a:3", "b", NULL};
    Selection selection =
        testing_select(arena, (TestFileList){files, 2, 2}, targets, input.len % 5 ? NULL : "t")
            .selection;
    Listener listener = {.arena = arena};
    Tally tally = {.sink = {&listener, on_event}};
    Invocation invocation = {.project = &project, .files = selection.files};
    listener.ledger =
        ledger_new(&tally, &(Plan){&(System){.host = &host_system}, .selection = &selection},
                   &invocation, S("/reporters"));
    FrameDecoder decoder = {.context = &listener, .on_frame = on_frame, .on_fault = on_fault};
    for (size_t size = fuzz_piece_size(input); input.len > 0; input = str_skip(input, size))
        frame_decoder_add(&decoder, str_slice(input, 0, size));
    frame_decoder_free(&decoder);
    ledger_close(listener.ledger, arena, (ProcessEnd){.how = S("left")});
    return true;
}
