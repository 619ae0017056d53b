#include "project/words.h"

#include "os/platform.h"

typedef struct {
    const Environment *environment;
    Str rest;
} Lexer;

static bool is_at(const Lexer *lexer, const char *bytes) {
    return lexer->rest.len && lexer->rest.ptr[0] && strchr(bytes, lexer->rest.ptr[0]);
}

static Str take(Lexer *lexer, size_t count) {
    Str taken = str_slice(lexer->rest, 0, count);
    lexer->rest = str_skip(lexer->rest, count);
    return taken;
}

static void skip_all(Lexer *lexer, const char *bytes) {
    while (is_at(lexer, bytes)) take(lexer, 1);
}

static size_t substitution_length(Str text) {
    if (text.ptr[0] == '`') {
        size_t end = str_find(text, S("`"), 1);
        return end == STR_NOT_FOUND ? text.len : end + 1;
    }
    if (str_starts_with(text, S("${"))) {
        size_t end = str_find(text, S("}"), 0);
        return end == STR_NOT_FOUND ? text.len : end + 1;
    }
    if (text.len > 1 && text.ptr[1] >= '0' && text.ptr[1] <= '9') return 2;
    if (!str_starts_with(text, S("$("))) return 0;
    int depth = 0;
    for (size_t at = 1; at < text.len; at++) {
        depth += (text.ptr[at] == '(') - (text.ptr[at] == ')');
        if (depth == 0) return at + 1;
    }
    return text.len;
}

static void read_expansion(Lexer *lexer, Word *word, TrackedText *text) {
    if (str_starts_with(lexer->rest, S("$@")) || str_starts_with(lexer->rest, S("$*"))) {
        take(lexer, 2);
        return;
    }
    if (str_starts_with(lexer->rest, S("$(pwd)"))) {
        environment_expand(text, lexer->environment, S("$PWD"));
        take(lexer, strlen("$(pwd)"));
        return;
    }
    size_t start = text->text.len;
    size_t length = environment_expand(text, lexer->environment, lexer->rest);
    if (length) {
        // A shell's own variable keeps the source of what is unknown in its value.
        Str value = str_skip(strbuf_str(&text->text), start);
        word->is_unknown |=
            !text->last && (str_contains(value, S("$(")) || str_contains(value, S("`")));
        take(lexer, length);
        return;
    }
    length = substitution_length(lexer->rest);
    word->is_unknown |= length > 0;
    tracked_add(text, take(lexer, length ? length : 1));
}

static void read_double_quoted(Lexer *lexer, Word *word, TrackedText *text) {
    while (lexer->rest.len && !is_at(lexer, "\"")) {
        if (is_at(lexer, "$`")) {
            read_expansion(lexer, word, text);
            continue;
        }
        Str byte = take(lexer, 1);
        tracked_add(text, str_is(byte, "\\") && is_at(lexer, "\"\\$`") ? take(lexer, 1) : byte);
    }
    take(lexer, 1);
}

// `~/` at the start of a word, or of an assignment's value.
static bool is_at_home(const Lexer *lexer, Str before) {
    return str_starts_with(lexer->rest, S("~/")) &&
           (!before.len || str_is(str_skip(before, variable_name_length(before)), "="));
}

static Word read_word(Arena *out, Lexer *lexer) {
    Word word = {.source = lexer->rest.ptr};
    TrackedText text = {lexer->environment->secrets, .text.arena = out};
    while (lexer->rest.len && !is_at(lexer, " \t\r\n;&|()<>")) {
        if (is_at(lexer, "$`")) {
            read_expansion(lexer, &word, &text);
            continue;
        }
        if (is_at_home(lexer, strbuf_str(&text.text))) {
            environment_expand(&text, lexer->environment, S("$HOME"));
            take(lexer, 1);
        }
        word.is_pattern |= is_at(lexer, "*?");
        Str byte = take(lexer, 1);
        if (str_is(byte, "'")) {
            tracked_add(&text, str_cut(&lexer->rest, '\''));
        } else if (str_is(byte, "\"")) {
            read_double_quoted(lexer, &word, &text);
        } else {
            tracked_add(&text, str_is(byte, "\\") ? take(lexer, 1) : byte);
        }
    }
    word.text = tracked_finish(&text);
    // On Windows a script runs in cmd, which expands %NAME%.
    size_t percent = str_find(word.text, S("%"), 0);
    word.is_unknown |= platform_is_windows && percent != str_find_last(word.text, '%');
    return word;
}

// Returns whether it writes a file.
static bool read_redirection(Arena *out, Lexer *lexer) {
    bool writes = is_at(lexer, ">") && !str_starts_with(lexer->rest, S(">&"));
    skip_all(lexer, "<>&");
    skip_all(lexer, " \t");
    Str target = read_word(out, lexer).text;
    return writes && !str_starts_with(target, S("/dev/")) && !str_is(target, "nul");
}

CommandKind words_next_command(Arena *out, const Environment *environment, Str *script,
                               WordList *words) {
    Lexer lexer = {environment, *script};
    *words = (WordList){0};
    skip_all(&lexer, " \t\r\n;&|");
    if (is_at(&lexer, "()")) {
        *script = str_skip(lexer.rest, 1);
        return is_at(&lexer, "(") ? COMMAND_OPEN_GROUP : COMMAND_CLOSE_GROUP;
    }
    for (; lexer.rest.len && !is_at(&lexer, "\n;&|()"); skip_all(&lexer, " \t\r")) {
        if (str_starts_with(lexer.rest, S("\\\n"))) {
            take(&lexer, 2);
            continue;
        }
        if (is_at(&lexer, "#")) {
            str_cut(&lexer.rest, '\n');
            break;
        }
        Word word = read_word(out, &lexer);
        bool is_descriptor = is_at(&lexer, "<>") && word.text.len == 1;
        if (word.text.len && !is_descriptor) array_push(out, words, word);
        if (!is_at(&lexer, "<>")) continue;
        if (read_redirection(out, &lexer) && words->count) array_last(words).writes_file = true;
    }
    *script = lexer.rest;
    return COMMAND_SIMPLE;
}

WordList words_skip(WordList words, size_t count) {
    if (count >= words.count) return (WordList){0};
    return (WordList){words.items + count, words.count - count, words.count - count};
}

Str words_at(WordList words, size_t index) {
    return index < words.count ? words.items[index].text : S("");
}
