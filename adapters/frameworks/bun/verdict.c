#include "frameworks/bun/verdict.h"

#include "base/number.h"

static const struct {
    const char *text;
    VerdictKind kind;
} SIGNS[] = {
    {"(pass) ", VERDICT_PASS}, {"(fail) ", VERDICT_FAIL}, {"(skip) ", VERDICT_SKIP},
    {"(todo) ", VERDICT_TODO}, {"✓ ", VERDICT_PASS},      {"✗ ", VERDICT_FAIL},
    {"» ", VERDICT_SKIP},      {"✎ ", VERDICT_TODO},
};

// Removes a final number between `open` and `close`, and returns it; -1 if there is none.
static double cut_note(Str *text, Str open, Str close) {
    if (!str_ends_with(*text, close)) return -1;
    size_t end = text->len - close.len;
    size_t start = end;
    while (start > 0 && byte_is_one_of(text->ptr[start - 1], "0123456789.")) start--;
    if (start == end || !str_ends_with(str_slice(*text, 0, start), open)) return -1;
    double number = number_from_text(str_slice(*text, start, end));
    text->len = start - open.len;
    return number;
}

static Verdict read_notes(Verdict verdict) {
    verdict.name = verdict.text;
    double duration = cut_note(&verdict.name, S(" ["), S("ms]"));
    if (duration < 0) duration = 1000 * cut_note(&verdict.name, S(" ["), S("s]"));
    verdict.duration_ms = duration > 0 ? duration : 0;
    (void)cut_note(&verdict.name, S(" (run "), S(")"));
    verdict.was_retried = cut_note(&verdict.name, S(" (attempt "), S(")")) > 0;
    return verdict;
}

Verdict verdict_find(Str text, size_t from) {
    for (size_t at = from; at < text.len; at++) {
        for (size_t i = 0; i < COUNT_OF(SIGNS); i++) {
            if (text.ptr[at] != SIGNS[i].text[0]) continue;
            Str sign = str_from(SIGNS[i].text);
            if (!str_starts_with(str_skip(text, at), sign)) continue;
            return read_notes((Verdict){.kind = SIGNS[i].kind,
                                        .before = str_slice(text, 0, at),
                                        .text = str_skip(text, at + sign.len)});
        }
    }
    return (Verdict){0};
}
