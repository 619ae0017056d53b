#include "cli/printed_values.h"

static const char *const DIFF_HEADINGS[] = {"- Expected", "- Snapshot", "+ actual - expected",
                                            NULL};
static const char *const DIFF_LINES[] = {"-", "+", " ", "@@ ", "...", NULL};
static const char *const EXPECTED_LABELS[] = {"Expected: ", "Snapshot: ", NULL};

// The text after a diff, whose lines each have a sign or are empty.
static Str after_diff(Str text) {
    while (str_starts_with(text, S("\n")) || str_starts_with_any(text, DIFF_LINES))
        (void)str_cut(&text, '\n');
    return text;
}

AroundValues around_printed_values(Str message) {
    Str rest = message;
    (void)str_cut(&rest, '\n');
    while (rest.len > 0) {
        Str before = str_trim(str_slice(message, 0, message.len - rest.len));
        Str line = str_cut(&rest, '\n');
        if (str_starts_with_any(line, DIFF_HEADINGS))
            return (AroundValues){before, after_diff(rest)};
        if (str_starts_with_any(line, EXPECTED_LABELS) && str_starts_with(rest, S("Received: "))) {
            (void)str_cut(&rest, '\n');
            while (str_starts_with(rest, S("\n"))) rest = str_skip(rest, 1);
            return (AroundValues){before, rest};
        }
    }
    return (AroundValues){.before = message};
}
