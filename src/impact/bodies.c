#include "impact/bodies.h"

#include "impact/references.h"
#include "syntax/document.h"

typedef struct {
    Document *document;
    Array(const Node *) functions; // the outermost ones, in order
} Draft;

static void find_functions(Draft *draft, const Node *node) {
    if (node_is_function(node) && node_child(node, FIELD_BODY)) {
        array_push(draft->document->arena, &draft->functions, node);
        return;
    }
    for (node = document_statements(draft->document, node); node; node = node->next)
        find_functions(draft, node);
}

// Imports, mocks and these comments take effect whether or not the function around them runs.
static bool has_same_references(Arena *arena, Str path, Str before, Str after) {
    static const char *const comments[] = {"istanbul ignore", "c8 ignore", "v8 ignore",
                                           "coverage ignore", "@jsx",      NULL};
    References old = references_scan(arena, path, before);
    References fresh = references_scan(arena, path, after);
    if (old.list.count != fresh.list.count || fresh.computed_line || old.has_hoisted_call ||
        fresh.has_hoisted_call)
        return false;
    for (size_t i = 0; i < fresh.list.count; i++) {
        if (!str_eq(old.list.items[i].text, fresh.list.items[i].text)) return false;
    }
    return !str_contains_any(after, comments);
}

static Str text_between(const Draft *draft, uint32_t start, uint32_t end) {
    return str_slice(draft->document->text, start, end);
}

static bool differs_only_in_bodies(Str path, const Draft *before, const Draft *after) {
    if (before->functions.count != after->functions.count) return false;
    uint32_t old_at = 0;
    uint32_t new_at = 0;
    for (size_t i = 0; i < after->functions.count; i++) {
        const Node *old = node_child(before->functions.items[i], FIELD_BODY);
        const Node *fresh = node_child(after->functions.items[i], FIELD_BODY);
        if (old->start < old_at || fresh->start < new_at ||
            !str_eq(text_between(before, old_at, old->start),
                    text_between(after, new_at, fresh->start)))
            return false;
        Str old_text = text_between(before, old->start, old->end);
        Str new_text = text_between(after, fresh->start, fresh->end);
        if (!str_eq(old_text, new_text) &&
            !(has_same_references(after->document->arena, path, old_text, new_text) &&
              !function_has_early_error(after->document, after->functions.items[i])))
            return false;
        old_at = old->end;
        new_at = fresh->end;
    }
    return str_eq(text_between(before, old_at, UINT32_MAX),
                  text_between(after, new_at, UINT32_MAX));
}

static bool is_flawless(const Draft *draft) {
    return !draft->document->prescan.flaws.count && !draft->document->prescan.is_mended;
}

bool edit_is_in_bodies(Str path, Str before, Str after) {
    if (str_eq(before, after)) return false;
    ScopedArena arena = {0};
    Parser *parser = parser_new();
    Draft drafts[2];
    for (size_t i = 0; i < COUNT_OF(drafts); i++) {
        drafts[i] = (Draft){document_new(&arena, parser, path, i ? after : before, false), {0}};
        find_functions(&drafts[i], &drafts[i].document->root);
    }
    // Blocks are parsed, and their flaws found, as they are looked at.
    bool is_in_bodies = differs_only_in_bodies(path, &drafts[0], &drafts[1]) &&
                        is_flawless(&drafts[0]) && is_flawless(&drafts[1]);
    parser_delete(parser);
    return is_in_bodies;
}
