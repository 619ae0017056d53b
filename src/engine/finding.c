#include "engine/finding.h"

Str finding_command(Arena *out, const Finding *finding, const Rerun *rerun) {
    PickList picks = {0};
    StrList flags = {0};
    bool spans_files = false;
    for (size_t i = 0; finding->kind == FINDING_AFTER && i < finding->others.count; i++) {
        Suspect other = finding->others.items[i];
        array_push(out, &picks, (Pick){other.path, .id = other.id});
        spans_files |= !str_eq(other.path, finding->test.path);
    }
    bool is_whole_file = finding->kind == FINDING_UNEXPLAINED;
    array_push(out, &picks,
               (Pick){finding->test.path, .id = is_whole_file ? S("") : finding->test.id});
    if (spans_files) array_push(out, &flags, S("-j1"));
    if (finding->kind == FINDING_FLAKY || finding->kind == FINDING_PASSES || is_whole_file)
        array_push(out, &flags, str_format(out, "--repeat=%u", finding->runs * 2));
    if (finding->timeout_seconds > 0)
        array_push(out, &flags, str_format(out, "--timeout=%g", finding->timeout_seconds));
    return rerun_picks_command(out, rerun, picks, flags);
}

Str finding_sentence(Arena *out, const Finding *finding) {
    bool is_one = finding->others.count == 1;
    bool are_files = finding->others.count > 0 && !finding->others.items[0].id.len;
    const char *noun = are_files ? "file" : "test";
    Str others = str_format(out, "%s %s%s", is_one ? "this" : "these", noun, is_one ? "" : "s");
    switch (finding->kind) {
    case FINDING_FAILS_ALONE:
        return str_format(out, "It fails alone, in all of %u runs.", finding->runs);
    case FINDING_FLAKY:
        return str_format(out, "It is flaky: alone it failed in %u of %u runs.",
                          finding->failed_runs, finding->runs);
    case FINDING_AFTER: return str_format(out, "It passes alone, and fails after %s:", others.ptr);
    case FINDING_WITHOUT:
        return str_format(out, "It fails alone, and passes after %s:", others.ptr);
    case FINDING_UNEXPLAINED:
        return str_format(
            out,
            "It passed in all of %u runs alone. Among other tests it failed, but not every time.",
            finding->runs);
    default: break;
    }
    if (!finding->test.id.len) return str_format(out, "No test failed in %u runs.", finding->runs);
    return str_format(
        out, "It did not fail: not in %u runs alone, and not with the other tests of its project.",
        finding->runs);
}
