#include "frameworks/bun/lookalikes.h"

#include "base/number.h"
#include "base/path.h"
#include "eval/resolve.h"

static bool is_heading(Str line) {
    return str_ends_with(line, S(":")) &&
           extension_is_script(path_extension(str_slice(line, 0, line.len - 1)));
}

static const Declared *subject_of(const Lookalikes *held, Str line) {
    Verdict verdict = verdict_find(line, 0);
    return verdict.kind ? declarations_sole(held->declared, verdict) : NULL;
}

bool lookalikes_hold(Lookalikes *held, Str text, Str plain) {
    const Declared *test = subject_of(held, plain);
    if (held->lines.count == 0 && !test && !is_heading(plain)) return false;
    held->names_later_test |= test && test->body == BODY_UNSEEN && !test->is_idle;
    HeldLine line = {str_copy(&held->arena, text), str_copy(&held->arena, plain), false};
    array_push(&held->arena, &held->lines, line);
    return true;
}

static bool fits(const Regex *regex, HeldLine line) {
    return line.plain.len && !line.is_foreign && regex_test(regex, line.plain) == REGEX_MATCH;
}

// The report of another `bun test` has a heading for each of the files that its summary counts.
static void mark_report(HeldLine *lines, size_t summary) {
    Str counts = lines[summary].plain;
    size_t at = str_find(counts, S(" across "), 0);
    if (at == STR_NOT_FOUND) return;
    counts = str_skip(counts, at + strlen(" across "));
    int64_t files = str_to_count(str_cut(&counts, ' '), INT32_MAX);
    size_t first = summary;
    for (size_t i = summary; i-- > 0 && files > 0;) {
        if (lines[i].is_foreign || !is_heading(lines[i].plain)) continue;
        first = i;
        files--;
    }
    for (size_t i = first; first < summary && i <= summary; i++) lines[i].is_foreign = true;
}

static void mark_reports(Lookalikes *held, bool is_last) {
    Array(size_t) summaries = {0};
    for (size_t i = 0; i < held->lines.count; i++) {
        if (fits(held->summary, held->lines.items[i])) array_push(&held->arena, &summaries, i);
    }
    for (size_t i = 0; i + is_last < summaries.count; i++)
        mark_report(held->lines.items, summaries.items[i]);
}

// Bun gives its verdict after all that the test has printed, and repeats it only in its ending.
static void mark_early_verdicts(Lookalikes *held) {
    size_t end = 0;
    while (end < held->lines.count && !fits(held->ending, held->lines.items[end])) end++;
    Map judged = {0};
    while (end-- > 0) {
        HeldLine *line = &held->lines.items[end];
        const Declared *test = line->is_foreign ? NULL : subject_of(held, line->plain);
        if (test) line->is_foreign = !map_add_key(&held->arena, &judged, test->name);
    }
}

void lookalikes_mark(Lookalikes *held, bool is_last) {
    if (held->lines.count < 2) return;
    mark_reports(held, is_last);
    mark_early_verdicts(held);
}

void lookalikes_clear(Lookalikes *held) {
    arena_reset(&held->arena);
    *held = (Lookalikes){held->declared, held->ending, held->summary, .arena = held->arena};
}
