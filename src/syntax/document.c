#include "syntax/document.h"

#include "syntax/scanner.h"
#include "syntax/shortcut/shortcut.h"

Document *document_new(Arena *arena, Parser *parser, Str path, Str text, bool parses_fully) {
    Document *document =
        arena_copy(arena, (Document){arena, parser, text, dialect_of(path),
                                     .parses_fully = parses_fully, .work_left = PARSE_BUDGET});
    document->prescan = prescan_text(arena, text, document->dialect);
    document->root =
        (Node){.kind = NODE_BLOCK, .end = (uint32_t)text.len, .block = &document->prescan.root};
    return document;
}

// One attempt to parse part of a document.
typedef struct {
    Document *document;
    Arena scratch;
    Excerpt excerpt;
} Attempt;

static void start_excerpt(Attempt *attempt) {
    arena_reset(&attempt->scratch);
    attempt->excerpt = (Excerpt){
        .file = attempt->document->text,
        .text.arena = attempt->document->arena,
        .scratch = &attempt->scratch,
    };
}

static Parsed parse_excerpt(Attempt *attempt) {
    Document *document = attempt->document;
    Parsed parsed = parser_parse(document->parser, document->arena, &attempt->excerpt,
                                 document->dialect, &document->work_left);
    if (!parsed.has_error || parsed.was_abandoned || document->dialect != DIALECT_JAVASCRIPT)
        return parsed;
    // Flow's annotations are close enough to TypeScript's.
    Parsed typed = parser_parse(document->parser, document->arena, &attempt->excerpt, DIALECT_TSX,
                                &document->work_left);
    return typed.has_error ? parsed : typed;
}

static Parsed parse_range(Attempt *attempt, const Block *block, uint32_t start, uint32_t end,
                          size_t first_edit) {
    Parsed parsed;
    do {
        size_t next_edit = first_edit;
        start_excerpt(attempt);
        excerpt_add_range(&attempt->excerpt, block, start, end, &next_edit);
        parsed = parse_excerpt(attempt);
    } while (parsed.must_retry);
    return parsed;
}

// The offset after `name.name('title'`, or 0 if the statement does not start like that.
static size_t skip_call_head(Str text, size_t at) {
    do at = skip_word(text, at + 1);
    while (text_at(text, at) == '.');
    if (text_at(text, at++) != '(') return 0;
    while (at < text.len && (unsigned char)text.ptr[at] <= ' ') at++;
    return text_at(text, at) == '"' || text_at(text, at) == '\'' ? skip_string(text, at) : 0;
}

// Reads a broken `name('title' … { … } …` as the call that it surely is meant to be.
static Node *parse_as_call(Attempt *attempt, uint32_t start) {
    uint32_t head_end = (uint32_t)skip_call_head(attempt->document->text, start);
    Piece body = {0};
    for (size_t i = 0; i < attempt->excerpt.pieces.count; i++) {
        if (attempt->excerpt.pieces.items[i].block) body = attempt->excerpt.pieces.items[i];
    }
    if (head_end == 0 || !body.block) return NULL;
    start_excerpt(attempt);
    excerpt_copy(&attempt->excerpt, start, head_end);
    excerpt_add_edit(&attempt->excerpt, (Edit){head_end, head_end, ",()=>", NULL});
    excerpt_add_edit(&attempt->excerpt, (Edit){body.start, body.end, "{}", body.block});
    excerpt_add_edit(&attempt->excerpt, (Edit){body.end, body.end, ")", NULL});
    return parse_excerpt(attempt).statements;
}

static Node **end_of(Node **list) {
    while (*list) list = &(*list)->next;
    return list;
}

// Keeps the blocks that the parser lost while recovering, as they may hold intact tests.
static void add_lost_blocks(Attempt *attempt, Node **tail) {
    for (size_t i = 0; i < attempt->excerpt.pieces.count; i++) {
        Piece piece = attempt->excerpt.pieces.items[i];
        if (!piece.block || piece.is_claimed) continue;
        Node *pair = arena_new_array(attempt->document->arena, Node, 2);
        pair[0] =
            (Node){.kind = NODE_BROKEN, .start = piece.start, .end = piece.end, .first = &pair[1]};
        pair[1] = (Node){
            .kind = NODE_BLOCK, .start = piece.start, .end = piece.end, .block = piece.block};
        *tail = pair;
        tail = &pair->next;
    }
}

static bool declares_only_types(Str statement) {
    static const char *const words[] = {"type", "interface", "declare", "opaque", NULL};
    Str first = str_cut(&statement, ' ');
    if (str_is(first, "export") || str_is(first, "import")) first = str_cut(&statement, ' ');
    Str name = str_cut(&statement, ' ');
    bool is_named =
        name.len > 0 && (is_word_byte(name.ptr[0]) || name.ptr[0] == '{' || name.ptr[0] == '*');
    return is_named && str_is_any(first, words) &&
           !str_is_any(name, (const char *const[]){"from", "in", "instanceof", NULL});
}

static void note_flaw(Document *document, Flaw flaw) {
    // Once brackets were mended, further errors are mostly echoes of that one.
    if (flaw.message && !document->prescan.is_mended &&
        document->prescan.flaws.count < MOST_FLAWS) {
        array_push(document->arena, &document->prescan.flaws, flaw);
    }
}

// `*next_edit` moves past the edits of the range.
static Shortcut try_shortcut(const Document *document, const Block *block, uint32_t start,
                             uint32_t end, size_t *next_edit) {
    size_t first = *next_edit;
    while (*next_edit < block->edits.count && block->edits.items[*next_edit].end <= end)
        ++*next_edit;
    size_t count = *next_edit - first;
    return shortcut_parse(document->arena, (Str){document->text.ptr, end}, start, document->dialect,
                          count ? block->edits.items + first : NULL, count);
}

static Node *parse_statement(Attempt *attempt, const Block *block, uint32_t start, uint32_t end,
                             size_t *next_edit) {
    size_t first_edit = *next_edit;
    Shortcut shortcut = try_shortcut(attempt->document, block, start, end, next_edit);
    if (shortcut.is_taken) return shortcut.statements;
    Parsed parsed = parse_range(attempt, block, start, end, first_edit);
    if (parsed.has_error && declares_only_types(str_slice(attempt->document->text, start, end)))
        return NULL;
    note_flaw(attempt->document, parsed.flaw);
    if (!parsed.has_error || !parsed.flaw.message) return parsed.statements;
    add_lost_blocks(attempt, end_of(&parsed.statements));
    Node *call = parse_as_call(attempt, start);
    return call ? call : parsed.statements;
}

// tree-sitter's own recovery can swallow the statements around an error, so each is parsed alone.
static Node *parse_each_statement(Attempt *attempt, const Block *block) {
    Node *statements = NULL;
    Node **tail = &statements;
    uint32_t start = block->start;
    size_t next_edit = 0;
    for (size_t i = 0; i <= block->statements.count; i++) {
        uint32_t end = i < block->statements.count ? block->statements.items[i] : block->end;
        *tail = parse_statement(attempt, block, start, end, &next_edit);
        tail = end_of(tail);
        start = end;
    }
    return statements;
}

// A label on a line of its own seems to be a whole statement.
static bool ends_with_label(Str statement) {
    char after_word = text_at(statement, skip_blanks(statement, skip_word(statement, 0)));
    return after_word == ':' || str_ends_with(str_trim(statement), S(":"));
}

// Returns the statements that have a shortcut, and adds the others to the excerpt.
static Node *take_shortcuts(Attempt *attempt, const Block *block) {
    Node *taken = NULL;
    Node **tail = &taken;
    uint32_t copied = block->start;
    size_t next_edit = 0;
    size_t next_tried_edit = 0;
    bool is_labeled = false;
    for (uint32_t i = 0, start = block->start, end; i <= block->statements.count;
         i++, start = end) {
        end = i < block->statements.count ? block->statements.items[i] : block->end;
        Str text = str_slice(attempt->document->text, start, end);
        Shortcut shortcut = try_shortcut(attempt->document, block, start, end, &next_tried_edit);
        if (is_labeled) shortcut = (Shortcut){0};
        is_labeled = !shortcut.is_taken && ends_with_label(text);
        if (!shortcut.is_taken) continue;
        *tail = shortcut.statements;
        tail = end_of(tail);
        if (copied < start) {
            excerpt_add_range(&attempt->excerpt, block, copied, start, &next_edit);
            excerpt_add_edit(&attempt->excerpt, (Edit){start, start, ";", NULL});
        }
        copied = end;
    }
    if (copied < block->end)
        excerpt_add_range(&attempt->excerpt, block, copied, block->end, &next_edit);
    return taken;
}

static Node *merge_in_order(Node *a, Node *b) {
    Node *merged = NULL;
    Node **tail = &merged;
    while (a && b) {
        Node **earlier = a->start <= b->start ? &a : &b;
        *tail = *earlier;
        tail = &(*tail)->next;
        *earlier = *tail;
    }
    *tail = a ? a : b;
    return merged;
}

static Node *parse_block(Attempt *attempt, const Block *block) {
    Document *document = attempt->document;
    // Brackets that seem not to match may be the pre-scan's mistake, so the grammar tries too.
    if (block == &document->prescan.root &&
        (document->parses_fully || document->prescan.is_mended)) {
        start_excerpt(attempt);
        excerpt_copy(&attempt->excerpt, block->start, block->end);
        Parsed whole = parse_excerpt(attempt);
        if (!whole.has_error && !whole.flaw.message && !whole.is_misread) {
            document->prescan.flaws.count = 0;
            return whole.statements;
        }
    }
    start_excerpt(attempt);
    Node *taken = take_shortcuts(attempt, block);
    Parsed parsed = parse_excerpt(attempt);
    if (parsed.must_retry) return parse_block(attempt, block);
    if (parsed.has_error) return parse_each_statement(attempt, block);
    note_flaw(document, parsed.flaw);
    return merge_in_order(parsed.statements, taken);
}

const Node *document_statements(Document *document, const Node *block) {
    if (!block->block) return block->first;
    Attempt attempt = {.document = document};
    // The node is the document's own; it is const only to its readers.
    Node *parsed = (Node *)block;
    parsed->first = parse_block(&attempt, block->block);
    parsed->block = NULL;
    arena_free(&attempt.scratch);
    return parsed->first;
}

Lines *document_lines(Document *document) {
    if (document->lines.starts.count == 0)
        document->lines = lines_of(document->arena, document->text);
    return &document->lines;
}

size_t document_first_mention(const Document *document, uint32_t offset) {
    const Prescan *prescan = &document->prescan;
    return count_before(prescan->mentions.items, prescan->mentions.count, sizeof(Mention), offset);
}

bool document_calls_regex(const Document *document, Mention method) {
    size_t at = method.start - 2;
    while (byte_is_one_of(text_at(document->text, at), "dgimsuvy")) at--;
    return text_at(document->text, at) == '/' && text_at(document->text, at - 1) != '*';
}

void node_bound_names(Arena *out, const Node *pattern, StrList *names) {
    if (!pattern) return;
    switch (pattern->kind) {
    case NODE_IDENTIFIER: array_push(out, names, pattern->text); break;
    case NODE_PAIR: node_bound_names(out, node_child(pattern, FIELD_VALUE), names); break;
    case NODE_DEFAULT:
    case NODE_PARAMETER:
    case NODE_SPREAD: node_bound_names(out, pattern->first, names); break;
    case NODE_DECLARATION:
    case NODE_GROUP:
    case NODE_ARRAY_PATTERN:
    case NODE_OBJECT_PATTERN:
        for (const Node *part = pattern->first; part; part = part->next)
            node_bound_names(out, part, names);
        break;
    default: node_bound_names(out, node_child(pattern, FIELD_NAME), names);
    }
}
