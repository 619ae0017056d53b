#include "project/script_groups.h"

static void run_matching(Reader *reader, Start context, NamePattern pattern, WordList extra) {
    const Folder *package = reader_package(reader, &context);
    StrList names = scripts_matching(&reader->workspace->scratch, package, pattern);
    for (size_t i = 0; i < names.count; i++)
        reader_run_named(reader, context, names.items[i], extra, true);
}

// Puts the words that `run-s` has after `--` in place of `{1}`, `{@}` and `{*}`.
static WordList fill_placeholders(Arena *out, WordList words, WordList given) {
    WordList filled = {0};
    for (size_t i = 0; i < words.count; i++) {
        Str text = words.items[i].text;
        size_t number = text.len == 3 && text.ptr[0] == '{' ? (size_t)(text.ptr[1] - '0') : 0;
        if (str_is(text, "{@}") || str_is(text, "{*}")) {
            array_append(out, &filled, given);
        } else if (number < 1 || number > 9) {
            array_push(out, &filled, words.items[i]);
        } else if (number <= given.count) {
            array_push(out, &filled, given.items[number - 1]);
        }
    }
    return filled;
}

// A line is a name or a pattern with its arguments, as in `run-s 'test:* -- --ci'`.
static void run_listed(Reader *reader, Start context, Str line, NameSyntax syntax, WordList given) {
    Str rest = line;
    Str first = str_cut(&rest, ' ');
    WordList words;
    words_next_command(&reader->workspace->arena, &context.environment, &line, &words);
    // A shell would end the word at the parenthesis of `a*(!b)`.
    Str pattern = str_contains(first, S("(")) ? first : words_at(words, 0);
    WordList extra = words_skip(words, str_is(words_at(words, 1), "--") ? 2 : words.count);
    extra = fill_placeholders(&reader->workspace->arena, extra, given);
    // The real tool must fill the other forms, such as `{1:-a}` and `--a={1}`.
    for (size_t i = 0; i < extra.count; i++) {
        Str inside = extra.items[i].text;
        (void)str_cut(&inside, '{');
        context.needs_shell |= inside.len > 0 && byte_is_one_of(inside.ptr[0], "123456789@*%");
    }
    run_matching(reader, context, (NamePattern){pattern, syntax}, extra);
}

static bool takes_value(Str flag) {
    return name_list_find("-n --names -c --prefix-colors -p --prefix -s --success -m "
                          "--max-processes --hide --kill-signal --restart-tries",
                          flag, &flag);
}

void reader_run_each(Reader *reader, Start context, WordList words, NameSyntax syntax) {
    if (syntax == NAMES_BY_REGEX) {
        run_matching(reader, context, (NamePattern){words_at(words, 0), syntax},
                     words_skip(words, 1));
        return;
    }
    WordList given = {0};
    for (size_t i = 1; syntax == NAMES_BY_PARTS && i < words.count; i++) {
        if (!str_is(words.items[i].text, "--")) continue;
        given = words_skip(words, i + 1);
        words.count = i;
    }
    for (size_t i = 1; i < words.count; i++) {
        Str text = words.items[i].text;
        Str name = text;
        Str manager = str_cut(&name, ':');
        if (syntax == NAMES_BY_PARTS) {
            run_listed(reader, context, text, syntax, given);
        } else if (command_is_package_manager(manager)) {
            run_listed(reader, context, name, syntax, given);
        } else if (str_contains(text, S(" ")) ||
                   (!str_starts_with(text, S("-")) && !takes_value(words.items[i - 1].text))) {
            reader_run_script(reader, context, text, (WordList){0});
        }
    }
}

// Commands that run side by side need their own program, unless they only test and check.
static void read_together(Reader *reader, Start context, WordList words, NameSyntax syntax) {
    Reader before = *reader;
    size_t starts = reader->starts->count;
    reader_run_each(reader, context, words, syntax);
    if (reader->roles[ROLE_WORK] == before.roles[ROLE_WORK]) return;
    *reader = before;
    reader->starts->count = starts;
    reader->steps.capacity = reader->steps.count;
    context.needs_shell = reader->is_side_by_side = true;
    reader_run_each(reader, context, words, syntax);
    reader->is_side_by_side = before.is_side_by_side;
    reader_count_role(reader, &context,
                      ROLE_WORK); // the others may never end, so they count as coming afterwards
}

// In `npm-run-all a -p b c` only some scripts run together, so all take their own turn.
static bool has_sequence(WordList words) {
    if (!str_starts_with(command_name(words_at(words, 0)), S("npm-run-all"))) return false;
    size_t groups = !str_starts_with(words_at(words, 1), S("-"));
    for (size_t i = 1; i < words.count; i++)
        groups += name_list_find("-p --parallel -s --serial --sequential", words.items[i].text,
                                 &(Str){0});
    return groups > 1;
}

void reader_run_together(Reader *reader, Start context, WordList words, NameSyntax syntax) {
    bool shared_turn = reader->shares_turn;
    reader->shares_turn |= !has_sequence(words);
    read_together(reader, context, words, syntax);
    reader->shares_turn = shared_turn;
    (void)reader_take_turn(reader);
}
