// jsmn finds the tokens and counts each container's items. It accepts much that is not JSON, so the
// reader checks every token, and the text between tokens, as it builds the document.
#include "base/json.h"

#include "base/map.h"
#include "base/number.h"
#include "base/utf8.h"

#define JSMN_PARENT_LINKS
#define JSMN_STATIC
#include <jsmn.h>
#include <limits.h>
#include <math.h>

enum { NESTING_LIMIT = 1000, FEW_MEMBERS = 8 };

typedef struct {
    Arena *out;
    Arena scratch;
    Str text;
    JsonDialect dialect;
    Array(jsmntok_t) tokens;
    size_t next_token;
    size_t at;
    Error error;
} Reader;

static bool is_space(char byte) {
    return byte == ' ' || byte == '\n' || byte == '\t' || byte == '\r';
}

static size_t closing_quote(Str text, size_t at) {
    for (at++; at < text.len && text.ptr[at] != '"'; at++) at += text.ptr[at] == '\\';
    return at;
}

// Where the comment at `at` ends; `at` itself when there is none, or it is never closed.
static size_t comment_end(Str text, size_t at) {
    Str rest = str_skip(text, at);
    if (str_starts_with(rest, S("//"))) {
        while (at < text.len && text.ptr[at] != '\n' && text.ptr[at] != '\r') at++;
        return at;
    }
    size_t close = str_starts_with(rest, S("/*")) ? str_find(text, S("*/"), at + 2) : STR_NOT_FOUND;
    return close == STR_NOT_FOUND ? at : close + 2;
}

// Comments become spaces, so that every offset and line stays the same.
static Str blank_comments(Arena *out, Str text) {
    char *copy = arena_alloc_raw(out, text.len);
    if (text.len) memcpy(copy, text.ptr, text.len);
    for (size_t at = 0; at < text.len;) {
        if (text.ptr[at] != '/') {
            at = (text.ptr[at] == '"' ? closing_quote(text, at) : at) + 1;
            continue;
        }
        size_t end = comment_end(text, at);
        if (end == at) break;
        for (; at < end; at++) copy[at] = text.ptr[at] == '\n' ? '\n' : ' ';
    }
    return (Str){copy, text.len};
}

// Deep nesting, and colons out of place, cost jsmn quadratic time. It gets the text up to the first
// of them, which the reader then reports.
static size_t length_for_jsmn(Str text) {
    int depth = 0;
    char last = ',';
    bool after_key = false;
    for (size_t at = 0; at < text.len; at++) {
        char byte = text.ptr[at];
        if (is_space(byte)) continue;
        depth += (byte == '[' || byte == '{') - (byte == ']' || byte == '}');
        if (depth > NESTING_LIMIT || (byte == ':' && !after_key)) return at;
        after_key = byte == '"' && (last == '{' || last == ',');
        if (byte == '"') {
            if (!after_key && last != '[' && last != ':') return at;
            at = closing_quote(text, at);
        }
        last = byte;
    }
    return text.len;
}

// After an error the tokens stop short, and the reader finds out why.
static void tokenize(Reader *reader) {
    size_t length = length_for_jsmn(reader->text);
    jsmn_parser parser;
    jsmn_init(&parser);
    do {
        reader->tokens.items = array_make_room(&reader->scratch, reader->tokens.items,
                                               &reader->tokens.capacity, sizeof(jsmntok_t));
    } while (jsmn_parse(&parser, reader->text.ptr, length, reader->tokens.items,
                        (unsigned)reader->tokens.capacity) == JSMN_ERROR_NOMEM);
    reader->tokens.count = parser.toknext;
}

static bool fail_with(Reader *reader, ErrorCode code, Str message) {
    Location where = {.line = 1, .column = 1};
    for (size_t i = 0; i < reader->at; i++) {
        bool ends_line = reader->text.ptr[i] == '\n';
        where.line += ends_line;
        where.column = ends_line ? 1 : where.column + 1;
    }
    reader->error = (Error){code, message, where};
    return false;
}

static bool fail_expecting(Reader *reader, const char *wanted) {
    const char *ending = reader->at < reader->text.len ? "" : ", but the text ends";
    return fail_with(reader, ERROR_SYNTAX,
                     str_format(reader->out, "invalid JSON: expected %s%s", wanted, ending));
}

// The next byte that is not white space, or NUL at the end.
static char peek(Reader *reader) {
    while (reader->at < reader->text.len && is_space(reader->text.ptr[reader->at])) reader->at++;
    if (reader->at == reader->text.len) return '\0';
    return reader->text.ptr[reader->at];
}

static bool take(Reader *reader, char byte) {
    if (peek(reader) != byte) return false;
    reader->at++;
    return true;
}

static const jsmntok_t *take_token(Reader *reader, size_t start) {
    if (reader->next_token == reader->tokens.count) return NULL;
    const jsmntok_t *token = &reader->tokens.items[reader->next_token++];
    return (size_t)token->start == start ? token : NULL;
}

// jsmn has checked the escapes.
static Str unescape(Arena *out, Str raw) {
    static const char letters[] = "bfnrt";
    StrBuf text = {.arena = out};
    size_t at = 0;
    for (size_t slash; (slash = str_find(raw, S("\\"), at)) != STR_NOT_FOUND;) {
        strbuf_add(&text, str_slice(raw, at, slash));
        at = slash;
        int32_t code_point = utf16_read_escape(raw, &at);
        if (code_point < 0) {
            const char *letter = strchr(letters, raw.ptr[at + 1]);
            code_point = (uint8_t)(letter ? "\b\f\n\r\t"[letter - letters] : raw.ptr[at + 1]);
            at += 2;
        }
        utf8_add(&text, (uint32_t)code_point);
    }
    if (at == 0) return raw;
    strbuf_add(&text, str_skip(raw, at));
    return strbuf_str(&text);
}

static bool read_string(Reader *reader, Str *string) {
    const jsmntok_t *token = take_token(reader, reader->at + 1);
    if (!token) return fail_expecting(reader, "a closed string with valid escapes");
    Str raw = str_slice(reader->text, (size_t)token->start, (size_t)token->end);
    uint8_t all_bits = 0;
    for (size_t i = 0; i < raw.len; i++) {
        all_bits |= (uint8_t)raw.ptr[i];
        if ((uint8_t)raw.ptr[i] >= ' ') continue;
        reader->at += i + 1;
        return fail_expecting(reader, "an escape in place of a control character");
    }
    if (all_bits >= 0x80 && !utf8_is_valid(raw)) return fail_expecting(reader, "a UTF-8 string");
    *string = unescape(reader->out, raw);
    reader->at = (size_t)token->end + 1;
    return true;
}

static bool has_digit_at(Str text, size_t at) {
    return at < text.len && ascii_digit_value(text.ptr[at]) < 10;
}

// Rules out what JavaScript reads as a number and JSON does not.
static bool is_strict_number(Str word) {
    size_t first = word.len && word.ptr[0] == '-';
    if (!has_digit_at(word, first)) return false;
    if (word.ptr[first] == '0' && first + 1 < word.len && !strchr(".eE", word.ptr[first + 1]))
        return false;
    size_t point = str_find(word, S("."), 0);
    return point == STR_NOT_FOUND || has_digit_at(word, point + 1);
}

static bool read_word(Reader *reader, Json *value) {
    const jsmntok_t *token = take_token(reader, reader->at);
    if (!token) return fail_expecting(reader, "a value");
    Str word = str_slice(reader->text, reader->at, (size_t)token->end);
    if (is_strict_number(word)) {
        value->kind = JSON_NUMBER;
        value->number = number_from_text(word);
        if (isnan(value->number)) return fail_expecting(reader, "a number");
    } else if (str_is(word, "true") || str_is(word, "false")) {
        value->kind = JSON_BOOLEAN;
        value->boolean = word.ptr[0] == 't';
    } else if (!str_is(word, "null")) {
        return fail_expecting(reader, "a value");
    }
    reader->at += word.len;
    return true;
}

static Json *find_member(const Json *object, Str key) {
    for (size_t i = 0; i < object->count; i++) {
        if (str_eq(object->items[i].key, key)) return &object->items[i];
    }
    return NULL;
}

// As in JavaScript, a repeated key keeps its first place and takes its last value.
static void merge_repeated_keys(Arena *scratch, Json *object) {
    size_t count = object->count;
    Map seen = {0};
    object->count = 0;
    for (size_t i = 0; i < count; i++) {
        Str key = object->items[i].key;
        Json *slot = count > FEW_MEMBERS ? map_get(&seen, key) : find_member(object, key);
        if (!slot) slot = &object->items[object->count++];
        if (count > FEW_MEMBERS) map_put(scratch, &seen, key, slot);
        *slot = object->items[i];
    }
}

static bool read_key(Reader *reader, Str *key) {
    if (peek(reader) != '"') return fail_expecting(reader, "a key in double quotes");
    return read_string(reader, key) && (take(reader, ':') || fail_expecting(reader, "':'"));
}

static bool read_value(Reader *reader, Json *value, int depth);

static bool read_container(Reader *reader, Json *container, int depth) {
    if (depth > NESTING_LIMIT)
        return fail_with(reader, ERROR_TOO_LARGE, S("JSON is nested more than 1,000 levels deep"));
    const jsmntok_t *token = take_token(reader, reader->at);
    if (!token) return fail_expecting(reader, "a value");
    reader->at++;
    bool is_object = token->type == JSMN_OBJECT;
    char closer = is_object ? '}' : ']';
    container->kind = is_object ? JSON_OBJECT : JSON_ARRAY;
    container->items = arena_new_array(reader->out, Json, (size_t)token->size);
    for (bool may_close = true; !may_close || !take(reader, closer);) {
        peek(reader);
        Json item = {.offset = reader->at};
        if (is_object && !read_key(reader, &item.key)) return false;
        if (!read_value(reader, &item, depth)) return false;
        if (container->count == (size_t)token->size) return fail_expecting(reader, "a value");
        container->items[container->count++] = item;
        if (take(reader, closer)) break;
        if (!take(reader, ','))
            return fail_expecting(reader, is_object ? "',' or '}'" : "',' or ']'");
        may_close = reader->dialect == JSON_WITH_COMMENTS;
    }
    if (is_object) merge_repeated_keys(&reader->scratch, container);
    return true;
}

static bool read_value(Reader *reader, Json *value, int depth) {
    switch (peek(reader)) {
    case '{':
    case '[': return read_container(reader, value, depth + 1);
    case '"': value->kind = JSON_STRING; return read_string(reader, &value->string);
    default: return read_word(reader, value);
    }
}

JsonResult json_parse(Arena *out, Str text, JsonDialect dialect) {
    if (text.len > INT_MAX)
        return (JsonResult){.error = {.code = ERROR_TOO_LARGE, .message = S("JSON is over 2 GiB")}};
    if (str_starts_with(text, S("\xFF\xFE")) || str_starts_with(text, S("\xFE\xFF")))
        return (JsonResult){
            .error = {ERROR_SYNTAX, S("it is UTF-16; save it as UTF-8"), {.line = 1, .column = 1}}};
    Reader reader = {.out = out, .text = text, .dialect = dialect};
    if (dialect == JSON_WITH_COMMENTS) reader.text = blank_comments(out, reader.text);
    tokenize(&reader);
    peek(&reader);
    Json *root = arena_new(out, Json);
    root->offset = reader.at;
    if (read_value(&reader, root, 0)) {
        peek(&reader);
        if (reader.at < reader.text.len) fail_expecting(&reader, "nothing after the value");
    }
    arena_free(&reader.scratch);
    return (JsonResult){reader.error.code ? NULL : root, reader.error};
}

const Json *json_get(const Json *object, const char *key) {
    return json_get_str(object, str_from(key));
}

const Json *json_get_str(const Json *object, Str key) {
    return object && object->kind == JSON_OBJECT ? find_member(object, key) : NULL;
}

Str json_string(const Json *value) {
    return value && value->kind == JSON_STRING ? value->string : (Str){0};
}

double json_number(const Json *value, double fallback) {
    return value && value->kind == JSON_NUMBER ? value->number : fallback;
}

bool json_is_true(const Json *value) {
    return value && value->kind == JSON_BOOLEAN && value->boolean;
}

const Json *json_merge(Arena *out, const Json *base, const Json *over) {
    Array(Json) members = {0};
    for (size_t i = 0; base && base->kind == JSON_OBJECT && i < base->count; i++) {
        if (!json_get_str(over, base->items[i].key)) array_push(out, &members, base->items[i]);
    }
    for (size_t i = 0; over && over->kind == JSON_OBJECT && i < over->count; i++)
        array_push(out, &members, over->items[i]);
    return arena_copy(out, (Json){JSON_OBJECT, .items = members.items, .count = members.count});
}
