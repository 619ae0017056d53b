#include "base/regex.h"

#include "base/regex_translate.h"
#include "base/utf8.h"

#include <pcre2.h>
#include <utf8proc.h>

enum { MATCH_STEP_LIMIT = 1000000, MATCH_MEMORY_LIMIT_KIB = 32 << 10, MESSAGE_SIZE = 160 };

struct Regex {
    pcre2_code *code;
    pcre2_match_context *limits;
    uint32_t group_count; // with the whole match
};

static void *allocate_in_arena(size_t size, void *arena) {
    return arena_alloc_raw(arena, size);
}

static void leave_to_arena(void *block, void *arena) {
    (void)block;
    (void)arena;
}

static bool has_flag(Str flags, char flag) {
    return str_find_last(flags, flag) != STR_NOT_FOUND;
}

static bool are_valid_flags(Str flags) {
    for (size_t i = 0; i < flags.len; i++) {
        if (!has_flag(S("dgimsuvy"), flags.ptr[i]) ||
            has_flag(str_skip(flags, i + 1), flags.ptr[i]))
            return false;
    }
    return !has_flag(flags, 'u') || !has_flag(flags, 'v');
}

static RegexResult failure(Arena *out, Str source, Str flags, const char *problem) {
    Str message = str_format(out, "cannot use the regular expression /%.*s/%.*s: %s",
                             STR_ARG(source), STR_ARG(flags), problem);
    return (RegexResult){.error = {.code = ERROR_SYNTAX, .message = message}};
}

static pcre2_code *compile(pcre2_general_context *memory, Str pattern, RegexFlags flags,
                           int *error) {
    uint32_t options = PCRE2_UTF | PCRE2_MATCH_INVALID_UTF | PCRE2_ALLOW_EMPTY_CLASS |
                       PCRE2_MATCH_UNSET_BACKREF | PCRE2_DOLLAR_ENDONLY | PCRE2_DOTALL;
    if (flags.ignore_case) options |= PCRE2_CASELESS;
    if (flags.sets) options |= PCRE2_ALT_EXTENDED_CLASS;
    uint32_t extras = PCRE2_EXTRA_ALLOW_SURROGATE_ESCAPES;
    if (!flags.unicode) extras |= PCRE2_EXTRA_CASELESS_RESTRICT;
    pcre2_compile_context *context = pcre2_compile_context_create(memory);
    pcre2_set_compile_extra_options(context, extras);
    PCRE2_SIZE error_offset = 0;
    return pcre2_compile((PCRE2_SPTR)pattern.ptr, pattern.len, options, error, &error_offset,
                         context);
}

RegexResult regex_compile(Arena *out, Str source, Str flags) {
    if (!are_valid_flags(flags)) return failure(out, source, flags, "the flags are not valid");
    RegexFlags parsed = {
        .ignore_case = has_flag(flags, 'i'),
        .multiline = has_flag(flags, 'm'),
        .dot_all = has_flag(flags, 's'),
        .unicode = has_flag(flags, 'u') || has_flag(flags, 'v'),
        .sets = has_flag(flags, 'v'),
    };
    ScopedArena scratch = {0};
    RegexTranslation translation = regex_translate(&scratch, source, parsed);
    if (translation.problem) return failure(out, source, flags, translation.problem);
    pcre2_general_context *memory =
        pcre2_general_context_create(allocate_in_arena, leave_to_arena, out);
    int error = 0;
    pcre2_code *code = compile(memory, translation.pattern, parsed, &error);
    if (!code) {
        char message[MESSAGE_SIZE] = {0};
        pcre2_get_error_message(error, (PCRE2_UCHAR *)message, sizeof(message));
        return failure(out, source, flags, message);
    }

    Regex *regex =
        arena_copy(out, (Regex){.code = code, .limits = pcre2_match_context_create(memory)});
    pcre2_set_match_limit(regex->limits, MATCH_STEP_LIMIT);
    pcre2_set_heap_limit(regex->limits, MATCH_MEMORY_LIMIT_KIB);
    pcre2_pattern_info(code, PCRE2_INFO_CAPTURECOUNT, &regex->group_count);
    regex->group_count++;
    return (RegexResult){.regex = regex};
}

// PCRE2 takes a match's working memory from where `data` came from, so the arena stays untouched.
static RegexOutcome match(const Regex *regex, Str subject, size_t from, pcre2_match_data *data) {
    if (!data) return REGEX_GAVE_UP;
    int result = pcre2_match(regex->code, (PCRE2_SPTR)subject.ptr, subject.len, from, 0, data,
                             regex->limits);
    if (result >= 0) return REGEX_MATCH;
    return result == PCRE2_ERROR_NOMATCH ? REGEX_NO_MATCH : REGEX_GAVE_UP;
}

RegexOutcome regex_test(const Regex *regex, Str subject) {
    pcre2_match_data *data = pcre2_match_data_create(1, NULL);
    RegexOutcome outcome = match(regex, subject.ptr ? subject : S(""), 0, data);
    pcre2_match_data_free(data);
    return outcome;
}

RegexMatch regex_search(Arena *out, const Regex *regex, Str subject, size_t from) {
    if (from > subject.len) return (RegexMatch){.outcome = REGEX_NO_MATCH};
    if (!subject.ptr) subject = S("");
    pcre2_match_data *data = pcre2_match_data_create(regex->group_count, NULL);
    RegexMatch found = {.outcome = match(regex, subject, from, data)};
    for (size_t i = 0; found.outcome == REGEX_MATCH && i < regex->group_count; i++) {
        const PCRE2_SIZE *span = pcre2_get_ovector_pointer(data) + 2 * i;
        Str group = {0};
        if (span[0] != PCRE2_UNSET) group = (Str){subject.ptr + span[0], span[1] - span[0]};
        array_push(out, &found.groups, group);
    }
    pcre2_match_data_free(data);
    return found;
}

void regex_add_literal(StrBuf *pattern, Str text) {
    for (size_t at = 0; at < text.len;) {
        uint32_t code_point = utf8_next(text, &at);
        if (code_point < ' ' || code_point == 0x7F) {
            strbuf_format(pattern, "\\x%02x", (unsigned)code_point);
        } else if (code_point == 0x2028 || code_point == 0x2029) {
            strbuf_format(pattern, "\\u%04x", (unsigned)code_point);
        } else {
            if (code_point < 0x80 && strchr("^$\\.*+?()[]{}|/", (int)code_point))
                strbuf_add_byte(pattern, '\\');
            utf8_add(pattern, code_point);
        }
    }
}

// The next character with the accents that follow it.
static Str first_letter(Str text) {
    size_t end = 0;
    uint32_t last = utf8_next(text, &end);
    for (size_t at = end; at < text.len; end = at) {
        uint32_t next = utf8_next(text, &at);
        if (utf8proc_grapheme_break((int32_t)last, (int32_t)next)) break;
        last = next;
    }
    return str_slice(text, 0, end);
}

Str regex_in_any_normal_form(Arena *out, Str source) {
    StrBuf pattern = {.arena = out};
    for (bool is_in_class = false; source.len;) {
        char byte = source.ptr[0];
        Str letter = byte_is_one_of(byte, "\\^$.*+?()[]{}|")
                         ? str_slice(source, 0, byte == '\\' ? 2 : 1)
                         : first_letter(source);
        is_in_class = byte == '[' || (is_in_class && byte != ']');
        Str composed = utf8_compose(out, letter);
        Str decomposed = utf8_decompose(out, letter);
        if (is_in_class || str_eq(composed, decomposed))
            strbuf_add(&pattern, is_in_class ? composed : letter);
        else
            strbuf_format(&pattern, "(?:%.*s|%.*s|%.*s)", STR_ARG(letter), STR_ARG(composed),
                          STR_ARG(decomposed));
        source = str_skip(source, letter.len);
    }
    return strbuf_str(&pattern);
}
