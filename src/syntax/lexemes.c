// Finds the ends of the tokens whose insides must not be read as code.
#include "syntax/scanner.h"

#include "base/utf8.h"

const bool word_bytes[256] = {
    ['0' ... '9'] = true, ['A' ... 'Z'] = true, ['a' ... 'z'] = true,   ['_'] = true,
    ['$'] = true,         ['#'] = true,         [0x80 ... 0xFF] = true,
};

size_t wide_space_length(Str text, size_t at) {
    if ((uint8_t)text_at(text, at) < 0xC2) return 0;
    size_t end = at;
    return unicode_is_space(utf8_next(text, &end)) ? end - at : 0;
}

bool is_wide_line_end(Str text, size_t at) {
    Str next = str_slice(text, at, at + 3);
    return str_is(next, "\xE2\x80\xA8") || str_is(next, "\xE2\x80\xA9");
}

size_t skip_wide_word(Str text, size_t at) {
    while (is_word_byte(text_at(text, at)) && wide_space_length(text, at) == 0) at++;
    return at;
}

static Matches may_end_line(Bytes bytes) {
    return (bytes == '\n') | (bytes == '\r') | (bytes == 0xE2);
}

size_t skip_line(Str text, size_t at) {
    for (;; at++) {
        at = bytes_find(text, at, may_end_line);
        if ((uint8_t)text_at(text, at) != 0xE2 || is_wide_line_end(text, at)) return at;
    }
}

size_t skip_block_comment(Str text, size_t at) {
    size_t end = str_find(text, S("*/"), at + 2);
    return end == STR_NOT_FOUND ? 0 : end + 2;
}

static Matches interrupts_string(Bytes bytes) {
    return (bytes == '"') | (bytes == '\'') | (bytes == '\n') | (bytes == '\\');
}

size_t skip_string(Str text, size_t at) {
    char quote = text.ptr[at++];
    while ((at = bytes_find(text, at, interrupts_string)) < text.len) {
        char byte = text.ptr[at++];
        if (byte == quote) return at;
        if (byte == '\n') break;
        if (byte == '\\') at += text_at(text, at) == '\r' ? 2 : 1;
    }
    return 0;
}

size_t skip_regex(Str text, size_t at) {
    bool in_class = false;
    for (at++; at < text.len && text.ptr[at] != '\n'; at++) {
        char byte = text.ptr[at];
        if (byte == '/' && !in_class) return skip_word(text, at + 1);
        if (byte == '\\') at++;
        if (byte == '[' || byte == ']') in_class = byte == '[';
    }
    return 0;
}

static Matches interrupts_template(Bytes bytes) {
    return (bytes == '`') | (bytes == '$') | (bytes == '\\');
}

size_t skip_template_text(Str text, size_t at) {
    for (; (at = bytes_find(text, at, interrupts_template)) < text.len; at++) {
        char byte = text.ptr[at];
        if (byte == '`') return at + 1;
        if (byte == '$' && text_at(text, at + 1) == '{') return at + 2;
        if (byte == '\\') at++;
    }
    return 0;
}

bool scanner_may_read(const Scanner *scanner, size_t bytes) {
    *scanner->lookahead -= bytes < *scanner->lookahead ? bytes : *scanner->lookahead;
    return *scanner->lookahead > 0;
}

// The offset after a comment; `at` if none starts there.
static size_t skip_comment(Str text, size_t at) {
    if (text_at(text, at) != '/') return at;
    if (text_at(text, at + 1) == '/') return skip_line(text, at);
    return text_at(text, at + 1) == '*' ? skip_block_comment(text, at) : at;
}

// Any quoted text that knows no escapes. `at` is on its opening quote.
static size_t skip_quoted(Str text, size_t at) {
    size_t end = str_find(text, str_slice(text, at, at + 1), at + 1);
    return end == STR_NOT_FOUND ? 0 : end + 1;
}

static bool cannot_be_in_type(char byte, char next, size_t brackets) {
    if (byte == '&' || byte == '|' || byte == '=') return next == byte;
    return brackets == 0 && strchr(";+*/%!^", byte);
}

// Outside brackets, only a few words come before a parenthesis in a type.
static bool is_call(Str text, size_t start, size_t end) {
    static const char *const words[] = {"import", "new", "keyof", "extends", "readonly", NULL};
    return text_at(text, end) == '(' && !str_is_any(str_slice(text, start, end), words);
}

size_t skip_type_arguments(const Scanner *scanner, size_t at) {
    Str text = scanner->text;
    size_t angles = 0;
    size_t brackets = 0;
    bool has_condition = false;
    while (at > 0 && at < text.len) {
        char byte = text.ptr[at];
        char next = text_at(text, at + 1);
        size_t end = is_word_byte(byte) ? skip_word(text, at) : skip_comment(text, at);
        if (brackets == 0 && is_word_byte(byte) && is_call(text, at, end)) return 0;
        has_condition |= str_is(str_slice(text, at, end), "extends");
        if (byte == '?' && brackets == 0 && !has_condition) return 0;
        if (end == at) {
            end = at + 1;
            if (cannot_be_in_type(byte, next, brackets)) return 0;
            if (byte == '"' || byte == '\'') end = skip_string(text, at);
            if (byte == '`') end = skip_quoted(text, at);
            if (byte == '=' && next == '>') end++;
            if (byte == '<') angles++;
            if (byte == '>' && --angles == 0) return brackets == 0 ? end : 0;
            if (byte == '(' || byte == '[' || byte == '{') brackets++;
            if ((byte == ')' || byte == ']' || byte == '}') && brackets-- == 0) return 0;
        }
        if (!scanner_may_read(scanner, (end ? end : skip_line(text, at)) - at)) return 0;
        at = end;
    }
    return 0;
}

size_t skip_template(const Scanner *scanner, size_t at) {
    size_t end = skip_template_text(scanner->text, at + 1);
    while (end && scanner->text.ptr[end - 1] == '{') {
        end = skip_braces(scanner, end - 1, scanner->depth);
        if (end) end = skip_template_text(scanner->text, end);
    }
    return end;
}

// The offset after one token of a type, or after a comment.
static size_t skip_type_token(const Scanner *scanner, size_t at) {
    Str text = scanner->text;
    char byte = text.ptr[at];
    if (is_word_byte(byte) && !wide_space_length(text, at)) return skip_word(text, at);
    if (byte == '"' || byte == '\'') return skip_string(text, at);
    if (byte == '`') return skip_template(scanner, at);
    if (byte == '/') return skip_comment(text, at) == at ? 0 : skip_comment(text, at);
    if (byte == '=' && text_at(text, at + 1) == '>') return at + 2;
    return byte_is_one_of(byte, "*%^!@~\\") ? 0 : skip_blanks(text, at + 1);
}

size_t skip_annotation_text(const Scanner *scanner, size_t at) {
    enum { DEEPEST = 64 };
    static const char closers[128] = {['('] = ')', ['['] = ']', ['{'] = '}', ['<'] = '>'};
    Str text = scanner->text;
    char open[DEEPEST];
    size_t depth = 0;
    bool is_whole = false; // the type could end here
    bool starts_line = false;
    for (size_t end; at < text.len; at = end) {
        char byte = text.ptr[at];
        end = skip_type_token(scanner, at);
        if (!scanner_may_read(scanner, (end ? end : skip_line(text, at)) - at) || !end) return 0;
        if ((uint8_t)byte <= ' ' || byte == '/') {
            starts_line |= byte == '\n' || (byte == '/' && memchr(text.ptr + at, '\n', end - at));
            continue;
        }
        bool is_arrow = byte == '=' && text_at(text, at + 1) == '>';
        if (depth == 0 && byte == '=' && !is_arrow) return is_whole ? at : 0;
        // A declaration without a value ends here, and the next `=` is another statement's.
        bool ends_with_line = is_whole && starts_line && !byte_is_one_of(byte, "|&?:=.");
        if (depth == 0 && (ends_with_line || byte == ';' || byte == ',')) return 0;
        bool is_closer = byte_is_one_of(byte, ")]}>");
        if (is_closer && (depth == 0 || open[--depth] != byte)) return 0;
        if ((uint8_t)byte < COUNT_OF(closers) && closers[(uint8_t)byte]) {
            if (depth == DEEPEST) return 0;
            open[depth++] = closers[(uint8_t)byte];
        }
        if (depth == 0 && is_word_byte(byte) && is_call(text, at, end)) return 0;
        is_whole = is_closer || byte_is_one_of(byte, "\"'`") ||
                   (is_word_byte(byte) && !str_is(str_slice(text, at, end), "extends"));
        starts_line = false;
    }
    return 0;
}

// From a tag's `<` to after its `>`. `last` gets the first byte of the token before that.
static size_t skip_jsx_tag(const Scanner *scanner, size_t at, size_t depth, char *last) {
    Str text = scanner->text;
    size_t name = skip_blanks(text, at + 1);
    size_t name_end = skip_word(text, name);
    if (name_end == name && text_at(text, name_end) != '>') return 0;
    at = text_at(text, name_end) == '<' ? skip_type_arguments(scanner, name_end) : name_end;
    while (at > 0 && at < text.len) {
        char byte = text.ptr[at];
        size_t end = skip_comment(text, at);
        if (end == at) {
            if (byte == '>') return at + 1;
            if ((uint8_t)byte > ' ') *last = byte;
            if (byte == '{')
                end = skip_braces(scanner, at, depth + 1);
            else if (byte == '"' || byte == '\'')
                end = skip_quoted(text, at);
            else if (byte == '<')
                end = skip_jsx(scanner, at, depth + 1);
            else
                end = is_word_byte(byte) || strchr(" \t\r\n=-:./", byte) ? at + 1 : 0;
            if (end && (byte == '"' || byte == '\'')) scanner_add_token(scanner, at, end);
        }
        if (byte != '{' && !scanner_may_read(scanner, end ? end - at : 1)) return 0;
        at = end;
    }
    return 0;
}

size_t skip_jsx(const Scanner *scanner, size_t at, size_t depth) {
    Str text = scanner->text;
    if (depth >= NESTING_LIMIT) return 0;
    char last = '<';
    at = skip_jsx_tag(scanner, at, depth, &last);
    if (last == '/') return at;
    while (at > 0 && at < text.len && scanner_may_read(scanner, 1)) {
        char byte = text.ptr[at];
        if (byte == '<' && text_at(text, skip_blanks(text, at + 1)) == '/') {
            size_t end = str_find(text, S(">"), at);
            return end == STR_NOT_FOUND ? 0 : end + 1;
        }
        if (byte == '<')
            at = skip_jsx(scanner, at, depth + 1);
        else if (byte == '{')
            at = skip_braces(scanner, at, depth + 1);
        else
            at = byte == '}' || (byte == '>' && text.ptr[at - 1] == '=') ? 0 : at + 1;
    }
    return 0;
}
