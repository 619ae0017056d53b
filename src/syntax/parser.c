#include "syntax/parser.h"

#include "syntax/allocator.h"
#include "syntax/grammar.h"
#include "syntax/tokens.h"

#include <stdatomic.h>

struct Parser {
    Arena arena;
    Arena scratch; // all that tree-sitter allocates during one parse
    Grammar grammars[DIALECT_COUNT];
};

// tree-sitter's allocator hooks take no context.
static _Thread_local Arena *tree_arena;

enum { HEADER_SIZE = 16, PIECE_SIZE = 1024, MOST_WORK = 96 << 20 };
enum { RECOVERY_WEIGHT = 7, MOST_WEIGHTED = 4 << 20 };

static void *tree_realloc(void *block, size_t size) {
    char *header = block ? (char *)block - HEADER_SIZE : NULL;
    size_t old_size = 0;
    if (header) memcpy(&old_size, header, sizeof old_size);
    if (header && size <= old_size) return block;
    header = arena_grow(tree_arena, header, old_size + HEADER_SIZE, size + HEADER_SIZE);
    memcpy(header, &size, sizeof size);
    return header + HEADER_SIZE;
}

static void *tree_malloc(size_t size) {
    return tree_realloc(NULL, size);
}

static void *tree_calloc(size_t count, size_t size) {
    return memset(tree_malloc(count * size), 0, count * size);
}

static void tree_free(void *block) {
    (void)block;
}

void tree_sitter_use_arena(Arena *arena) {
    tree_arena = arena;
    static atomic_flag lock = ATOMIC_FLAG_INIT;
    static bool is_installed;
    while (atomic_flag_test_and_set(&lock)) continue;
    if (!is_installed) ts_set_allocator(tree_malloc, tree_calloc, tree_realloc, tree_free);
    is_installed = true;
    atomic_flag_clear(&lock);
}

Parser *parser_new(void) {
    Arena arena = {0};
    Parser *parser = arena_new(&arena, Parser);
    parser->arena = arena;
    return parser;
}

void parser_delete(Parser *parser) {
    Arena arena = parser->arena;
    arena_free(&parser->scratch);
    arena_free(&arena);
}

typedef struct {
    Arena *out;
    Excerpt *excerpt;
    const Grammar *grammar;
    TSTreeCursor cursor;
    Parsed parsed;
} Copier;

static Str text_between(const Copier *copier, uint32_t start, uint32_t end) {
    return str_slice(strbuf_str(&copier->excerpt->text), start, end);
}

static Str text_of(const Copier *copier, TSNode node) {
    return text_between(copier, ts_node_start_byte(node), ts_node_end_byte(node));
}

static Node *new_node(Copier *copier, NodeKind kind, uint32_t start, uint32_t end) {
    Node *node = arena_new(copier->out, Node);
    node->kind = (uint8_t)kind;
    node->start = excerpt_start_in_file(copier->excerpt, start);
    node->end = excerpt_end_in_file(copier->excerpt, end);
    return node;
}

static Node *new_string(Copier *copier, uint32_t start, uint32_t end) {
    Node *node = new_node(copier, NODE_STRING, start, end);
    node->text = literal_unescape(copier->out, text_between(copier, start, end));
    return node;
}

static void note_flaw(Copier *copier, TSNode at, const char *message) {
    if (copier->parsed.flaw.message) return;
    copier->parsed.flaw =
        (Flaw){excerpt_start_in_file(copier->excerpt, ts_node_start_byte(at)), message};
}

static Meaning meaning_of(Copier *copier, TSNode node) {
    TSSymbol symbol = ts_node_symbol(node);
    bool is_error = symbol >= copier->grammar->symbol_count;
    if (!is_error && !(copier->parsed.has_error && ts_node_is_missing(node)))
        return copier->grammar->symbols[symbol];
    note_flaw(copier, node,
              "syntax error, or syntax that jtr does not know; the rest is still read");
    if (is_error) return (Meaning){SHAPE_BRANCH, NODE_BROKEN, 0};
    return (Meaning){ts_node_is_named(node) ? SHAPE_LEAF : SHAPE_TOKEN, NODE_OPAQUE, 0};
}

static Node *copy_node(Copier *copier, TSNode source, Meaning meaning, size_t depth);

// The list of a node's children, while it is being built.
typedef struct {
    Node *parent;
    Node **tail;
    uint32_t text_start; // in a template: where the text after the last substitution starts
    bool after_comma;
} Children;

static void append(Children *children, Node *child) {
    *children->tail = child;
    children->tail = &child->next;
    children->after_comma = false;
}

static void copy_child(Copier *copier, Children *children, size_t depth) {
    Node *parent = children->parent;
    TSNode source = ts_tree_cursor_current_node(&copier->cursor);
    Meaning meaning = meaning_of(copier, source);
    parent->flags |= meaning.flag;
    if (meaning.shape == SHAPE_DROPPED) return;
    if (meaning.shape == SHAPE_COMMA) {
        bool is_array = parent->kind == NODE_ARRAY || parent->kind == NODE_ARRAY_PATTERN;
        uint32_t at = ts_node_start_byte(source);
        if (is_array && children->after_comma)
            append(children, new_node(copier, NODE_UNDEFINED, at, at + 1));
        children->after_comma = true;
        return;
    }
    bool has_operator = (parent->kind >= NODE_UNARY && parent->kind <= NODE_ASSIGN) ||
                        parent->kind == NODE_FOR_EACH;
    if (meaning.shape == SHAPE_TOKEN && !has_operator) return;
    uint8_t field = copier->grammar->fields[ts_tree_cursor_current_field_id(&copier->cursor)];
    if (meaning.shape == SHAPE_TOKEN) {
        if (field != FIELD_OPERATOR) return;
        parent->text = text_of(copier, source);
        uint32_t end = ts_node_end_byte(source);
        copier->parsed.is_misread |= str_is(text_between(copier, end - 1, end + 1), ">`");
        return;
    }
    if (parent->kind == NODE_TEMPLATE) {
        append(children, new_string(copier, children->text_start, ts_node_start_byte(source)));
        children->text_start = ts_node_end_byte(source);
    }
    Node *child = copy_node(copier, source, meaning, depth + 1);
    child->field = field;
    append(children, child);
}

// Returns whether the node is a block that the excerpt hides.
static bool claim_hidden_block(Copier *copier, Node *node, uint32_t start, uint32_t end) {
    if (end - start != 2) return false;
    Piece *piece = excerpt_piece(copier->excerpt, start);
    if (!piece->block || piece->at != start) return false;
    if (node->kind == NODE_BLOCK) {
        node->block = piece->block;
        piece->is_claimed = true;
    } else if (node->kind == NODE_GROUP || !copier->parsed.has_error) {
        piece->block->is_inline = true;
        copier->parsed.must_retry = true;
    }
    return true;
}

static void copy_children(Copier *copier, Node *node, uint32_t start, uint32_t end, size_t depth) {
    Children children = {
        .parent = node, .tail = &node->first, .text_start = start + 1, .after_comma = true};
    if (ts_tree_cursor_goto_first_child(&copier->cursor)) {
        do copy_child(copier, &children, depth);
        while (ts_tree_cursor_goto_next_sibling(&copier->cursor));
        ts_tree_cursor_goto_parent(&copier->cursor);
    }
    if (node->kind == NODE_TEMPLATE)
        append(&children, new_string(copier, children.text_start, end - 1));
}

static Node *copy_node(Copier *copier, TSNode source, Meaning meaning, size_t depth) {
    uint32_t start = ts_node_start_byte(source);
    uint32_t end = ts_node_end_byte(source);
    Node *node = new_node(copier, meaning.kind, start, end);
    if (meaning.shape == SHAPE_LEAF) {
        node->text = node->kind == NODE_STRING
                         ? literal_unescape(copier->out, text_between(copier, start + 1, end - 1))
                         : text_between(copier, start, end);
    } else if (depth > (size_t)NESTING_LIMIT * 3) {
        // One level of brackets can take three levels of nodes.
        note_flaw(copier, source, "nested more than 1,000 levels deep; this part is skipped");
        node->kind = NODE_OPAQUE;
    } else if (depth == 0 || meaning.shape == SHAPE_WRAPPER ||
               node->kind == NODE_EXPRESSION_STATEMENT ||
               !claim_hidden_block(copier, node, start, end)) {
        copy_children(copier, node, start, end, depth);
    }
    if (meaning.shape != SHAPE_WRAPPER || !node->first) return node;
    node->first->next = NULL;
    return node->first;
}

// Recovery from errors can take time and memory far beyond the text's size. Work is counted in the
// bytes that tree-sitter allocates and reads, so a file gives the same tree on every machine.
typedef struct {
    Str text;
    const Arena *arena;
    size_t bytes_read;
    size_t most_work;
} Meter;

static size_t work_of(const Meter *meter) {
    return meter->arena->used + meter->bytes_read;
}

static bool is_over_budget(TSParseState *state) {
    const Meter *meter = state->payload;
    return work_of(meter) > meter->most_work;
}

static const char *read_piece(void *context, uint32_t offset, TSPoint point, uint32_t *length) {
    (void)point;
    Meter *meter = context;
    bool may_read = work_of(meter) <= meter->most_work; // one token can take a whole file
    Str piece = str_slice(meter->text, offset, may_read ? (size_t)offset + PIECE_SIZE : 0);
    meter->bytes_read += piece.len;
    *length = (uint32_t)piece.len;
    return piece.ptr;
}

// NULL when it takes too much work.
static TSTree *parse_into(Arena *arena, const Grammar *grammar, Str text, size_t *work_left) {
    tree_sitter_use_arena(arena);
    TSParser *tree_sitter = ts_parser_new();
    ts_parser_set_language(tree_sitter, grammar->language);
    Meter meter = {text, arena, .most_work = *work_left < MOST_WORK ? *work_left : MOST_WORK};
    TSTree *tree = ts_parser_parse_with_options(
        tree_sitter, NULL, (TSInput){.payload = &meter, .read = read_piece},
        (TSParseOptions){.payload = &meter, .progress_callback = is_over_budget});
    size_t work = work_of(&meter);
    if (work > meter.most_work) tree = NULL;
    // Recovery is slower per byte, so it counts more, but one error cannot use up the budget.
    if (tree && ts_node_has_error(ts_tree_root_node(tree)))
        work += RECOVERY_WEIGHT * (work < MOST_WEIGHTED ? work : MOST_WEIGHTED);
    *work_left -= work < *work_left ? work : *work_left;
    return tree;
}

Parsed parser_parse(Parser *parser, Arena *out, Excerpt *excerpt, Dialect dialect,
                    size_t *work_left) {
    Str text = strbuf_str(&excerpt->text);
    if (str_trim(text).len == 0) return (Parsed){0};
    Grammar *grammar = &parser->grammars[dialect];
    if (!grammar->language) *grammar = grammar_load(&parser->arena, dialect);
    TSTree *tree = *work_left ? parse_into(&parser->scratch, grammar, text, work_left) : NULL;
    if (!tree) {
        arena_reset(&parser->scratch);
        Flaw flaw = {excerpt_start_in_file(excerpt, 0),
                     "too large or too damaged to parse; this part is skipped"};
        return (Parsed){.has_error = true, .flaw = flaw, .was_abandoned = true};
    }
    TSNode root = ts_tree_root_node(tree);
    Copier copier = {
        out, excerpt, grammar, ts_tree_cursor_new(root), {.has_error = ts_node_has_error(root)}};
    Node *program = copy_node(&copier, root, meaning_of(&copier, root), 0);
    copier.parsed.statements = program->kind == NODE_BLOCK ? program->first : program;
    arena_reset(&parser->scratch);
    return copier.parsed;
}
