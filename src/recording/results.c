#include "recording/results.h"

#include "base/pack.h"

Str results_pack(Arena *out, TestOutcomeList outcomes) {
    StrBuf text = {.arena = out};
    pack_number(&text, outcomes.count);
    for (size_t i = 0; i < outcomes.count; i++) {
        TestOutcome outcome = outcomes.items[i];
        pack_text_after(&text, outcome.id, i ? outcomes.items[i - 1].id : S(""));
        pack_text(&text, outcome.project);
        pack_number(&text, outcome.status);
        pack_number(&text, outcome.line);
        bool has_duration = outcome.duration_ms > 0 && outcome.duration_ms < 1e12;
        pack_number(&text, has_duration ? (uint64_t)(outcome.duration_ms * 1000) : 0);
    }
    return strbuf_str(&text);
}

TestOutcomeList results_unpack(Arena *out, Str packed) {
    Unpacker in = {.rest = packed};
    TestOutcomeList outcomes = {0};
    TestOutcome outcome = {0};
    for (size_t left = unpack_count(&in); left > 0; left--) {
        outcome.id = unpack_text_after(&in, out, outcome.id);
        outcome.project = unpack_text(&in);
        outcome.status = (TestStatus)(unpack_number(&in) % STATUS_COUNT);
        outcome.line = (uint32_t)unpack_number(&in);
        outcome.duration_ms = (double)unpack_number(&in) / 1000;
        array_push(out, &outcomes, outcome);
    }
    return outcomes;
}
