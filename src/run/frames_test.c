#include "base/check_testing.h"
#include "run/frames.h"

static void on_frame(void *context, Str json) {
    strbuf_format(context, "%.*s;", STR_ARG(json));
}

static void on_fault(void *context, Str problem) {
    strbuf_format(context, "fault: %.*s;", STR_ARG(problem));
}

UNIT_TEST(writers_interleave_and_reads_are_cut_anywhere) {
    Str bytes = S("+1 {\"a\":\n{\"b\":2}\n+2 {\"c\": \n=1 1}\n=2 3}\n+3 {\"never\n");
    for (size_t cut = 0; cut <= bytes.len; cut++) {
        StrBuf seen = {.arena = *state};
        FrameDecoder decoder = {.context = &seen, .on_frame = on_frame, .on_fault = on_fault};
        frame_decoder_add(&decoder, str_slice(bytes, 0, cut));
        frame_decoder_add(&decoder, str_skip(bytes, cut));
        frame_decoder_free(&decoder);
        assert_str(state, strbuf_str(&seen), "{\"b\":2};{\"a\":1};{\"c\": 3};");
    }
}

UNIT_TEST(bad_input_is_a_fault_and_decoding_goes_on) {
    StrBuf seen = {.arena = *state};
    FrameDecoder decoder = {.context = &seen, .on_frame = on_frame, .on_fault = on_fault};
    frame_decoder_add(&decoder, S("hello\n"));
    frame_decoder_add(&decoder, str_format(*state, "{%05000d\n", 0));
    Str piece = str_format(*state, "+1 %04000d\n", 0);
    for (size_t sent = 0; sent <= FRAME_LIMIT; sent += 4000) frame_decoder_add(&decoder, piece);
    frame_decoder_add(&decoder, S("=1 }\n+1 {\n=1 }\n"));
    frame_decoder_free(&decoder);
    assert_str(state, strbuf_str(&seen),
               "fault: text that is not a report;fault: text that is not a report;"
               "fault: a report of more than 64 MiB;{};");
}
