#include "frameworks/bun/bunfig.h"

#include "base/json.h"
#include "syntax/allocator.h"

#include <tree_sitter/api.h>

const TSLanguage *tree_sitter_toml(void);

enum { DEEPEST = 32, LARGEST = 64 << 10 };

typedef Array(uint32_t) Offsets;

typedef struct {
    Arena *out;
    Str text;
    TSTreeCursor cursor;
    Bunfig bunfig;
} Reader;

static bool is_kind(TSNode node, const char *kind) {
    return strcmp(ts_node_type(node), kind) == 0;
}

static Str text_of(const Reader *reader, TSNode node) {
    return str_slice(reader->text, ts_node_start_byte(node), ts_node_end_byte(node));
}

static Str unquote(Arena *out, Str text) {
    if (str_starts_with(text, S("'''")) || str_starts_with(text, S("\"\"\"")))
        return str_slice(text, 3, text.len - 3);
    if (str_starts_with(text, S("'"))) return str_slice(text, 1, text.len - 1);
    return str_starts_with(text, S("\"")) ? json_string(json_parse(out, text, JSON_STRICT).root)
                                          : text;
}

// Bun goes beyond TOML 1.0: inline tables may span lines, and keys may start with `@`.
static void check(Reader *reader, TSNode node, TSNode parent) {
    if (reader->bunfig.error.code || !(ts_node_is_error(node) || ts_node_is_missing(node))) return;
    Str text = str_trim(text_of(reader, node));
    if (ts_node_is_error(node) && (is_kind(parent, "inline_table") || str_is(text, "@"))) return;
    TSPoint start = ts_node_start_point(node);
    reader->bunfig.error = (Error){ERROR_SYNTAX,
                                   S("this is not TOML; check its quotes, brackets and `=`"),
                                   {.line = start.row + 1, .column = start.column + 1}};
}

static void add_string(Reader *reader, Str key, Str value) {
    StrList *list = map_get(&reader->bunfig.strings, key);
    if (!list)
        map_put(reader->out, &reader->bunfig.strings, key, list = arena_new(reader->out, StrList));
    array_push(reader->out, list, value);
}

// Reads the children of the cursor's node. Each key among them extends `key`, which is returned.
static Str read_children(Reader *reader, Str key, int depth) {
    TSNode parent = ts_tree_cursor_current_node(&reader->cursor);
    if (depth > DEEPEST || !ts_tree_cursor_goto_first_child(&reader->cursor)) return key;
    do {
        TSNode node = ts_tree_cursor_current_node(&reader->cursor);
        check(reader, node, parent);
        if (is_kind(node, "bare_key") || is_kind(node, "quoted_key")) {
            Str name = unquote(reader->out, text_of(reader, node));
            key =
                key.len ? str_format(reader->out, "%.*s.%.*s", STR_ARG(key), STR_ARG(name)) : name;
            reader->bunfig.has_test |= str_is(key, "test");
            Offsets *places = map_add(reader->out, &reader->bunfig.places, key, sizeof(Offsets));
            array_push(reader->out, places, ts_node_start_byte(node) + is_kind(node, "quoted_key"));
        } else if (!ts_node_is_error(node)) {
            if (is_kind(node, "string"))
                add_string(reader, key, unquote(reader->out, text_of(reader, node)));
            Str longer = read_children(reader, key, depth + 1);
            if (is_kind(node, "dotted_key")) key = longer;
        }
    } while (ts_tree_cursor_goto_next_sibling(&reader->cursor));
    ts_tree_cursor_goto_parent(&reader->cursor);
    return key;
}

Bunfig bunfig_parse(Arena *out, Str text) {
    if (text.len > LARGEST)
        return (Bunfig){
            .error = {ERROR_TOO_LARGE, .message = S("it is over 64 KiB, so jtr does not read it")}};
    char *lines = (char *)str_copy(out, text).ptr; // to Bun, a lone CR ends a line too
    for (size_t i = 0; i < text.len; i++) {
        if (lines[i] == '\r' && lines[i + 1] != '\n') lines[i] = '\n';
    }
    Arena scratch = {0};
    tree_sitter_use_arena(&scratch);
    TSParser *parser = ts_parser_new();
    ts_parser_set_language(parser, tree_sitter_toml());
    TSNode root =
        ts_tree_root_node(ts_parser_parse_string(parser, NULL, lines, (uint32_t)text.len));
    Reader reader = {out, {lines, text.len}, .cursor = ts_tree_cursor_new(root)};
    check(&reader, root, root);
    read_children(&reader, S(""), 0);
    tree_sitter_use_arena(NULL);
    arena_free(&scratch);
    return reader.bunfig;
}

StrList bunfig_strings(const Bunfig *bunfig, const char *key) {
    const StrList *list = map_get(&bunfig->strings, str_from(key));
    return list ? *list : (StrList){0};
}

Str bunfig_without(Arena *out, const Bunfig *bunfig, Str text, Str keys) {
    char *copy = (char *)str_copy(out, text).ptr;
    while (keys.len > 0) {
        const Offsets *places = map_get(&bunfig->places, str_cut(&keys, ' '));
        for (size_t i = 0; places && i < places->count; i++) copy[places->items[i]] = '_';
    }
    return (Str){copy, text.len};
}
