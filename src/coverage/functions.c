#include "coverage/functions.h"

#include "base/path.h"
#include "eval/resolve.h"
#include "syntax/document.h"

// The walk is recursive, and may run on a worker's stack.
enum { DEEPEST_NODE = 2000 };

typedef struct {
    Arena *out;
    Document *document;
    SourceFunctions functions;
} Finder;

// What a function in this place would be called.
typedef struct {
    Str name;
    uint32_t start;
} Naming;

static Str name_of(const Finder *finder, const Node *node) {
    if (!node) return S("");
    if (node->kind == NODE_MEMBER) {
        for (node = node->first; node && node->next;) node = node->next;
    }
    return node ? str_slice(finder->document->text, node->start, node->end) : S("");
}

static Str own_name(const Finder *finder, const Node *node) {
    const Node *name = node_child(node, FIELD_NAME);
    return name_of(finder, name ? name : node_child(node, FIELD_KEY));
}

// At the top level a name also passes through calls, as in `const Button = memo(() => {})`.
static Naming naming_of(const Finder *finder, const Node *node, const Node *child, Naming outer,
                        bool is_top) {
    bool is_value = !child->next;
    Naming none = {.start = child->start};
    uint32_t start = node->start;
    switch (node->kind) {
    case NODE_EXPORT:
        return (Naming){node->flags & FLAG_DEFAULT ? S("default") : S(""), node->start};
    case NODE_DECLARATION: return child == node->first ? (Naming){.start = outer.start} : none;
    case NODE_DECLARATOR: start = outer.start; break;
    case NODE_CALL: return is_top && child->field == FIELD_ARGUMENTS ? outer : none;
    case NODE_GROUP: return node->field == FIELD_ARGUMENTS && is_top ? outer : none;
    case NODE_FIELD: return is_value ? (Naming){own_name(finder, node), start} : none;
    case NODE_PAIR:
    case NODE_ASSIGN: break;
    default: return none;
    }
    return is_value ? (Naming){name_of(finder, node->first), start} : none;
}

static uint32_t first_code_of(const Finder *finder, const Node *function, const Node *body) {
    const Node *parameters = node_child(function, FIELD_PARAMETERS);
    if (parameters ? parameters->first : node_child(function, FIELD_PARAMETER)) return 0;
    const Node *first =
        body->kind == NODE_BLOCK ? document_statements(finder->document, body) : body;
    Str text = finder->document->text;
    uint32_t at = first ? first->start : 0;
    while (first && at < text.len && byte_is_one_of(text.ptr[at], "( \t\r\n")) at++;
    return at;
}

static void find_functions(Finder *finder, const Node *node, Naming naming, uint32_t parent,
                           size_t depth) {
    SourceFunctions *functions = &finder->functions;
    if (depth > DEEPEST_NODE) {
        functions->is_sound = false;
        return;
    }
    const Node *body = node_is_function(node) ? node_child(node, FIELD_BODY) : NULL;
    if (body) {
        Str name = own_name(finder, node);
        if (name.len == 0) name = naming.name;
        uint32_t definition = name.len > 0 ? naming.start : node->start;
        array_push(finder->out, &functions->list,
                   (SourceFunction){node->start, body->start, node->end, definition,
                                    first_code_of(finder, node, body), parent, name});
        parent = (uint32_t)functions->list.count - 1;
    }
    for (const Node *child = document_statements(finder->document, node); child;
         child = child->next)
        find_functions(finder, child, naming_of(finder, node, child, naming, parent == NO_FUNCTION),
                       parent, depth + 1);
}

SourceFunctions source_functions_of(Arena *out, Str path, Str text) {
    Finder finder = {out, .functions = {text, lines_of(out, text), .is_sound = true}};
    finder.functions.hides_code = text_hides_code(text);
    if (!extension_is_script(path_extension(path))) {
        finder.functions.is_sound = false;
        return finder.functions;
    }
    ScopedArena scratch = {0};
    Parser *parser = parser_new();
    finder.document = document_new(&scratch, parser, path, text, false);
    find_functions(&finder, &finder.document->root, (Naming){0}, NO_FUNCTION, 0);
    const Prescan *prescan = &finder.document->prescan;
    finder.functions.is_sound &= prescan->flaws.count == 0 && !prescan->is_mended;
    parser_delete(parser);
    return finder.functions;
}

typedef struct {
    uint32_t start;
    uint32_t end;
} Span;

// Without its indentation. It is empty for a line past the end.
static Span span_of_line(const SourceFunctions *functions, uint32_t line) {
    const Lines *lines = &functions->lines;
    uint32_t last = (uint32_t)functions->text.len;
    Span span = {line - 1 < lines->starts.count ? lines->starts.items[line - 1] : last,
                 line < lines->starts.count ? lines->starts.items[line] : last};
    while (span.start < span.end && byte_is_one_of(functions->text.ptr[span.start], " \t"))
        span.start++;
    return span;
}

static bool fills_line(const SourceFunctions *functions, const SourceFunction *function,
                       Span line) {
    Str rest = str_slice(functions->text, function->end, line.end);
    while (rest.len > 0 && byte_is_one_of(rest.ptr[0], " \t\r\n,;)")) rest = str_skip(rest, 1);
    return function->definition <= line.start && (rest.len == 0 || str_starts_with(rest, S("//")));
}

// In `return items.map((item) => item.price)` the line is also the outer function's, whose tests
// need not reach the callback.
IndexList source_functions_at(Arena *out, const SourceFunctions *functions, uint32_t line) {
    Span span = span_of_line(functions, line);
    IndexList found = {0};
    bool is_top_level = false;
    for (uint32_t i = 0; i < functions->list.count; i++) {
        const SourceFunction *function = &functions->list.items[i];
        if (function->definition >= span.end || function->end <= span.start) continue;
        if (fills_line(functions, function, span)) {
            bool is_inside_last = found.count > 0 && array_last(&found) == function->parent;
            if (is_inside_last) found.count = 0;
        } else if (function->parent == NO_FUNCTION && function->name.len == 0) {
            is_top_level = true;
        }
        array_push(out, &found, i);
    }
    return is_top_level ? (IndexList){0} : found;
}

static uint32_t offset_of(const SourceFunctions *functions, FunctionStart start) {
    const Lines *lines = &functions->lines;
    Str text = functions->text;
    if (start.line - 1 >= lines->starts.count) return (uint32_t)text.len;
    uint32_t at = lines->starts.items[start.line - 1];
    for (uint32_t units = 0; units < start.column && at < text.len && text.ptr[at] != '\n';) {
        units += (uint8_t)text.ptr[at++] >= 0xF0 ? 2 : 1;
        while (at < text.len && ((uint8_t)text.ptr[at] & 0xC0) == 0x80) at++;
    }
    return at;
}

static void credit(Arena *out, Reach *reach, const CalledFunction *called) {
    reach->is_measured = true;
    reach->has_run |= called->has_run;
    reach->ran_outside |= called->ran_outside;
    array_append(out, &reach->callers, called->callers);
}

// A source map may put a function's start a little early, and one inside JSX is not in the list.
// So a place in no function's head counts for the function around it, and for the next on its line.
static void credit_place(Arena *out, const SourceFunctions *functions, Reach *reaches,
                         const CalledFunction *called) {
    const SourceFunction *list = functions->list.items;
    uint32_t at = offset_of(functions, called->start);
    size_t next = count_before(list, functions->list.count, sizeof(SourceFunction), (size_t)at + 1);
    uint32_t around = next > 0 ? (uint32_t)next - 1 : NO_FUNCTION;
    while (around != NO_FUNCTION && list[around].end <= at) around = list[around].parent;
    if (around != NO_FUNCTION) credit(out, &reaches[around], called);
    // A source map gives a function without parameters the place of its first code.
    for (uint32_t inner = around; inner != NO_FUNCTION; inner = list[inner].parent) {
        uint32_t outer = list[inner].parent;
        if (outer == NO_FUNCTION || list[outer].first_code < list[inner].start) break;
        credit(out, &reaches[outer], called);
    }
    if (around != NO_FUNCTION && at <= list[around].body) return;
    if (next < functions->list.count &&
        list[next].definition < span_of_line(functions, called->start.line).end)
        credit(out, &reaches[next], called);
}

Reach *source_functions_reach(Arena *out, const SourceFunctions *functions,
                              CalledFunctionList called) {
    Reach *reaches = arena_new_array(out, Reach, functions->list.count + 1);
    for (size_t i = 0; i < called.count; i++)
        credit_place(out, functions, reaches, &called.items[i]);
    // V8 lists nothing inside a function that never ran.
    for (size_t i = 0; i < functions->list.count; i++) {
        uint32_t parent = functions->list.items[i].parent;
        reaches[i].is_measured |=
            !functions->hides_code ||
            (parent != NO_FUNCTION && reaches[parent].is_measured && !reaches[parent].has_run);
    }
    return reaches;
}
