#include "frameworks/bun/bunfig.h"

#include "base/json.h"

enum { DEEPEST = 16 };

typedef struct {
    Arena *out;
    Str rest;
    Str wanted; // a dotted key
    BunfigValue found;
} Scanner;

static bool take(Scanner *scanner, Str text) {
    if (!str_starts_with(scanner->rest, text)) return false;
    scanner->rest = str_skip(scanner->rest, text.len);
    return true;
}

static void skip_comment(Scanner *scanner) {
    while (scanner->rest.len && scanner->rest.ptr[0] != '\n' && scanner->rest.ptr[0] != '\r')
        scanner->rest = str_skip(scanner->rest, 1);
}

// Skips white space, comments and commas. False at the end of the text.
static bool skip_gaps(Scanner *scanner) {
    while (scanner->rest.len) {
        if (scanner->rest.ptr[0] == '#')
            skip_comment(scanner);
        else if (strchr(" \t\r\n,", scanner->rest.ptr[0]))
            scanner->rest = str_skip(scanner->rest, 1);
        else
            return true;
    }
    return false;
}

static bool is_at_string(const Scanner *scanner) {
    return str_starts_with(scanner->rest, S("\"")) || str_starts_with(scanner->rest, S("'"));
}

static Str read_string(Scanner *scanner) {
    Str text = scanner->rest;
    bool is_long = str_starts_with(text, S("\"\"\"")) || str_starts_with(text, S("'''"));
    Str quote = str_slice(text, 0, is_long ? 3 : 1);
    bool has_escapes = quote.ptr[0] == '"';
    size_t end = quote.len;
    while (end < text.len && !str_starts_with(str_skip(text, end), quote))
        end += has_escapes && text.ptr[end] == '\\' ? 2 : 1;
    scanner->rest = str_skip(text, end + quote.len);
    Str inside = str_slice(text, quote.len, end);
    if (!has_escapes || is_long) return inside;
    return json_string(json_parse(scanner->out, str_slice(text, 0, end + 1), JSON_STRICT).root);
}

// Takes at least one byte.
static Str read_word(Scanner *scanner) {
    if (is_at_string(scanner)) return read_string(scanner);
    size_t end = 1;
    while (end < scanner->rest.len && !strchr(" \t\r\n,.=[]{}#", scanner->rest.ptr[end])) end++;
    Str word = str_slice(scanner->rest, 0, end);
    scanner->rest = str_skip(scanner->rest, end);
    return word;
}

static Str read_key(Scanner *scanner, Str table) {
    Str key = table;
    do {
        skip_gaps(scanner);
        Str word = read_word(scanner);
        key = key.len ? str_format(scanner->out, "%.*s.%.*s", STR_ARG(key), STR_ARG(word)) : word;
        skip_gaps(scanner);
    } while (take(scanner, S(".")));
    scanner->found.has_table |= str_is(key, "test") || str_starts_with(key, S("test."));
    return key;
}

static void read_pair(Scanner *scanner, Str table, int depth);

static void read_value(Scanner *scanner, Str key, int depth) {
    if (is_at_string(scanner)) {
        Str value = read_string(scanner);
        if (str_eq(key, scanner->wanted)) array_push(scanner->out, &scanner->found.values, value);
    } else if (depth < DEEPEST && take(scanner, S("["))) {
        while (skip_gaps(scanner) && !take(scanner, S("]"))) read_value(scanner, key, depth + 1);
    } else if (depth < DEEPEST && take(scanner, S("{"))) {
        while (skip_gaps(scanner) && !take(scanner, S("}"))) read_pair(scanner, key, depth + 1);
    } else {
        do {
            read_word(scanner);
        } while (take(scanner, S(".")));
    }
}

static void read_pair(Scanner *scanner, Str table, int depth) {
    Str key = read_key(scanner, table);
    if (take(scanner, S("=")) && skip_gaps(scanner)) read_value(scanner, key, depth);
}

BunfigValue bunfig_test_value(Arena *out, Str text, Str key) {
    Scanner scanner = {out, text, .wanted = str_concat(out, S("test."), key)};
    Str table = S("");
    while (skip_gaps(&scanner)) {
        if (take(&scanner, S("[[")) || take(&scanner, S("["))) {
            table = read_key(&scanner, S(""));
            while (take(&scanner, S("]"))) continue;
        } else {
            read_pair(&scanner, table, 0);
        }
    }
    return scanner.found;
}
