// Matches brackets for the pre-scan. When a file's brackets do not match, a second scan closes or
// drops those that the indentation contradicts, so half-typed code keeps its nesting.
#include "syntax/scanner.h"

static int compare_offsets(const void *a, const void *b) {
    uint32_t left = *(const uint32_t *)a;
    uint32_t right = *(const uint32_t *)b;
    return (left > right) - (left < right);
}

static bool is_suspect(const Scanner *scanner, uint32_t offset) {
    return scanner->is_mending && array_search(scanner->suspects, &offset, compare_offsets);
}

static void suspect(Scanner *scanner, const Bracket *bracket) {
    if (scanner->prescan && !scanner->is_mending)
        array_push(scanner->arena, &scanner->suspects, bracket->offset);
}

// Drops a part that is nested too deeply, counting brackets and nothing else.
__attribute__((cold, noinline)) static void skip_too_deep(Scanner *scanner) {
    size_t start = scanner->at - 1;
    for (size_t open = 1; open > 0 && scanner->at < scanner->text.len; scanner->at++) {
        char byte = scanner->text.ptr[scanner->at];
        open += byte == '(' || byte == '[' || byte == '{';
        open -= byte == ')' || byte == ']' || byte == '}';
    }
    scanner_edit(scanner, start, scanner->at, "($)");
    scanner_flaw(scanner, start, "nested more than 1,000 levels deep; this part is skipped");
    scanner->after = AFTER_VALUE;
}

void bracket_open(Scanner *scanner, char closer, After after, bool holds_statements) {
    if (scanner->depth >= NESTING_LIMIT) {
        scanner->has_failed |= !scanner->prescan;
        skip_too_deep(scanner);
        return;
    }
    uint32_t offset = (uint32_t)scanner->at - 1;
    Bracket *bracket = &scanner->stack[++scanner->depth];
    *bracket = (Bracket){
        .closer = closer,
        .after = after,
        .is_suspect = is_suspect(scanner, offset),
        .offset = offset,
        .indent = scanner->indent,
        .floor = scanner->floor < scanner->indent ? scanner->floor : scanner->indent,
        .outer = scanner->block,
    };
    if (holds_statements && scanner->prescan) {
        bracket->block = scanner->block = arena_new(scanner->arena, Block);
        bracket->block->start = offset + 1;
    }
}

// The closer spans `start` to `end`, which are equal when the file lacks it.
static void pop(Scanner *scanner, size_t start, size_t end) {
    const Bracket *bracket = &scanner->stack[scanner->depth--];
    scanner->after = bracket->after;
    scanner->floor = bracket->floor;
    scanner->block = bracket->outer;
    if (!bracket->block) return;
    bracket->block->end = (uint32_t)start;
    array_push(scanner->arena, &scanner->block->edits,
               (Edit){bracket->offset, (uint32_t)end, "{}", bracket->block});
}

static const char *closing_text(char closer) {
    if (closer == '`') return "}`";
    if (closer == '}') return "}";
    return closer == ')' ? ")" : "]";
}

__attribute__((cold)) static void close_unclosed(Scanner *scanner) {
    const Bracket *bracket = &scanner->stack[scanner->depth];
    size_t at = scanner->token_end;
    scanner->has_failed = true;
    suspect(scanner, bracket);
    if (!bracket->block) scanner_edit(scanner, at, at, closing_text(bracket->closer));
    scanner_flaw(scanner, bracket->offset, "syntax error: a bracket here is never closed");
    pop(scanner, at, at);
}

static bool closes(const Bracket *bracket, char closer) {
    return bracket->closer == closer || (bracket->closer == '`' && closer == '}');
}

// The depth of the bracket that a closer belongs to, or 0.
static size_t find_opener(const Scanner *scanner, char closer) {
    for (size_t depth = scanner->depth; depth > scanner->base; depth--) {
        const Bracket *bracket = &scanner->stack[depth];
        bool is_further_left = bracket->indent < scanner->indent;
        if (is_further_left && depth < scanner->depth) return 0;
        if (is_further_left && bracket->is_suspect && bracket->block) return 0;
        if (closes(bracket, closer)) return depth;
    }
    return 0;
}

char bracket_close(Scanner *scanner, char closer) {
    size_t depth = find_opener(scanner, closer);
    if (depth == 0) {
        scanner->has_failed = true;
        scanner_edit(scanner, scanner->at - 1, scanner->at, " ");
        scanner_flaw(scanner, scanner->at - 1, "syntax error: a bracket here closes nothing");
        return 0;
    }
    while (scanner->depth > depth) close_unclosed(scanner);
    const Bracket *bracket = &scanner->stack[depth];
    bool is_aligned = scanner->indent == bracket->indent || scanner->indent == bracket->floor;
    if (!is_aligned && (scanner->at_line_start || scanner->indent < bracket->floor))
        suspect(scanner, bracket);
    pop(scanner, scanner->at - 1, scanner->at);
    return bracket->closer;
}

void brackets_dedent(Scanner *scanner, bool at_closer) {
    while (scanner->depth > scanner->base) {
        const Bracket *bracket = &scanner->stack[scanner->depth];
        if (!bracket->is_suspect || scanner->indent + at_closer > bracket->floor) return;
        close_unclosed(scanner);
    }
}

void brackets_close_all(Scanner *scanner) {
    while (scanner->depth > scanner->base) close_unclosed(scanner);
    if (scanner->has_failed) array_sort(scanner->suspects, compare_offsets);
}
