// An id is `file::title::title`, then `::` for a suite, then `#2` from the second twin on. Bytes
// that would be ambiguous, and control characters, are written as %XX.
#include "tree/id.h"

#include "base/bytes.h"
#include "base/map.h"
#include "base/number.h"
#include "base/percent.h"
#include "base/utf8.h"

static bool needs_escape(Str part, size_t at) {
    unsigned char byte = (unsigned char)part.ptr[at];
    if (byte == ':') return at == 0 || at + 1 == part.len || part.ptr[at + 1] == ':';
    return byte < ' ' || byte == 0x7F || byte == '%' || byte == '#';
}

static Matches may_need_escape(Bytes bytes) {
    return ~bytes_between(bytes, ' ', '~') | (bytes == ':') | (bytes == '%') | (bytes == '#');
}

static void add_part(StrBuf *id, Str part) {
    // An empty title must not read as the mark of a suite.
    if (part.len == 0) strbuf_add_byte(id, '%');
    bool is_text = utf8_is_valid(part);
    size_t copied = 0;
    for (size_t at = 0; (at = bytes_find(part, at, may_need_escape)) < part.len; at++) {
        if (!needs_escape(part, at) && (is_text || (unsigned char)part.ptr[at] < 0x80)) continue;
        strbuf_add(id, str_slice(part, copied, at));
        percent_encode(id, str_slice(part, at, at + 1), "");
        copied = at + 1;
    }
    strbuf_add(id, str_skip(part, copied));
}

static void add_twin(StrBuf *id, uint32_t twin) {
    if (twin > 0) strbuf_format(id, "#%u", twin + 1);
}

Str test_id_format(Arena *out, TestId id) {
    StrBuf text = {.arena = out};
    add_part(&text, id.file);
    for (size_t i = 0; i < id.titles.count; i++) {
        strbuf_add(&text, S("::"));
        add_part(&text, id.titles.items[i]);
    }
    if (id.kind == KIND_SUITE) strbuf_add(&text, S("::"));
    add_twin(&text, id.twin);
    return strbuf_str(&text);
}

static Str read_part(Arena *out, Str text) {
    StrBuf part = {.arena = out};
    for (size_t at = 0; at < text.len; at++) {
        if (text.ptr[at] != '%') {
            strbuf_add_byte(&part, text.ptr[at]);
            continue;
        }
        double code = number_parse_int(str_slice(text, at + 1, at + 3), 16);
        if (code >= 0) strbuf_add_byte(&part, (char)(int)code);
        at += 2;
    }
    return strbuf_str(&part);
}

bool test_id_parse(Arena *out, Str text, TestId *id) {
    *id = (TestId){0};
    Str twin = text;
    Str rest = str_cut(&twin, '#');
    double place = twin.len ? number_from_text(twin) : 1;
    if (!(place >= 1 && place <= UINT32_MAX)) return false;
    id->twin = (uint32_t)place - 1;
    if (str_ends_with(rest, S("::"))) {
        id->kind = KIND_SUITE;
        rest.len -= 2;
    }
    for (size_t start = 0, end = 0; end != STR_NOT_FOUND; start = end + 2) {
        end = str_find(rest, S("::"), start);
        Str part = read_part(out, str_slice(rest, start, end));
        if (start == 0)
            id->file = part;
        else
            array_push(out, &id->titles, part);
    }
    return id->titles.count > 0 && id->file.len > 0 && str_eq(test_id_format(out, *id), text);
}

typedef struct {
    Arena *out;
    Arena scratch;
    StrBuf path;
    Map twins;
} Numbering;

static void assign_all(Numbering *numbering, TestList tests) {
    StrBuf *path = &numbering->path;
    size_t parent_length = path->len;
    for (size_t i = 0; i < tests.count; i++) {
        TestNode *node = tests.items[i];
        strbuf_add(path, S("::"));
        add_part(path, node->title);
        size_t own_length = path->len;
        if (node->kind == KIND_SUITE) strbuf_add(path, S("::"));
        uint32_t *seen = map_get(&numbering->twins, strbuf_str(path));
        if (seen) add_twin(path, ++*seen);
        node->id = str_copy(numbering->out, strbuf_str(path));
        if (!seen)
            map_put(&numbering->scratch, &numbering->twins, node->id,
                    arena_new(&numbering->scratch, uint32_t));
        path->len = own_length;
        assign_all(numbering, node->children);
        path->len = parent_length;
    }
}

void test_id_assign(Arena *out, Str file, TestList tests) {
    Numbering numbering = {.out = out};
    numbering.path.arena = &numbering.scratch;
    add_part(&numbering.path, file);
    assign_all(&numbering, tests);
    arena_free(&numbering.scratch);
}
