#include "project/segments.h"

#include "framework/config.h"

// By how much the keywords at the front of a command change the depth of nesting.
static int nesting_of(WordList words) {
    int change = 0;
    for (size_t i = 0; i < words.count; i++) {
        Str word = words.items[i].text;
        if (name_list_find("if while until for case {", word, &(Str){0}))
            change++;
        else if (name_list_find("fi done esac }", word, &(Str){0}))
            change--;
        else if (!name_list_find("then elif else do !", word, &(Str){0}))
            break;
    }
    return change;
}

static Str separator_at(Str text) {
    bool is_double = str_starts_with(text, S("&&")) || str_starts_with(text, S("||"));
    return str_slice(text, 0, is_double ? 2 : 1);
}

static Str without_blanks(Str text, const char *blanks) {
    while (text.len && byte_is_one_of(text.ptr[0], blanks)) text = str_skip(text, 1);
    return text;
}

// In `a && b || c` a failure of `a` leads to `c`, so an `&&` ends a segment only after the last
// `||`.
Segment segment_next(Arena *scratch, const Environment *environment, Str *script) {
    Str whole = without_blanks(*script, " \t\r\n;&|");
    Segment found = {0};
    size_t parts = 0;
    int depth = 0;
    for (Str rest = whole; rest.len;) {
        WordList words;
        CommandKind kind = words_next_command(scratch, environment, &rest, &words);
        int change =
            nesting_of(words) + (kind == COMMAND_OPEN_GROUP) - (kind == COMMAND_CLOSE_GROUP);
        parts += depth == 0;
        bool is_nested = depth > 0;
        depth = depth + change > 0 ? depth + change : 0;
        rest = without_blanks(rest, " \t\r");
        Str separator = separator_at(rest);
        if (rest.len && depth > 0) continue;
        if (str_is(separator, "||")) found = (Segment){0};
        if (rest.len && !byte_is_one_of(rest.ptr[0], "&;\n")) continue;
        if (!found.text.len) {
            bool is_group = kind == COMMAND_CLOSE_GROUP && whole.ptr[0] == '(';
            found = (Segment){parts > 1   ? SEGMENT_COMPOUND
                              : is_group  ? SEGMENT_GROUP
                              : is_nested ? SEGMENT_COMPOUND
                                          : SEGMENT_SIMPLE,
                              str_trim(str_slice(whole, 0, whole.len - rest.len)), separator};
            *script = without_blanks(rest, " \t\r\n;&");
        }
        if (!str_is(separator, "&&")) break;
    }
    if (found.text.len) return found;
    *script = S("");
    return (Segment){SEGMENT_COMPOUND, whole, S("")};
}

bool segment_starts_nested(Str text) {
    Word first = {.text = str_cut(&text, ' ')};
    return str_starts_with(first.text, S("(")) || nesting_of((WordList){&first, 1, 1}) > 0;
}
