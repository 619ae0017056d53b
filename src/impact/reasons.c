// Puts into words why a test file was picked.
#include "base/path.h"
#include "impact/decision.h"

enum { LONGEST_CHAIN = 6 };

Str decision_name(const Decision *decision, const Entry *entry) {
    return path_relative(decision->arena, decision->disk.root, entry->path);
}

void decision_pick(const Subject *subject, const Change *change, Str reason) {
    if (!subject->pick->file)
        *subject->pick = (Affected){subject->file, change->file->path, reason};
}

Vertex *subject_reached(const Decision *decision, const Subject *subject) {
    const Graph *graph = &decision->graph;
    if (graph_has_visited(graph, subject->vertex)) return subject->vertex;
    return graph_has_visited(graph, subject->context->setup) ? subject->context->setup : NULL;
}

static const char *verb_for(const Vertex *vertex) {
    switch (vertex->kind) {
    case VERTEX_TEXT: return "names";
    case VERTEX_FOLDER: return "lists";
    case VERTEX_PACKAGE: return "may run code from";
    default: return "imports";
    }
}

static Str name_of(const Decision *decision, const Vertex *vertex) {
    Str name = decision_name(decision, vertex->entry);
    if (!str_is(name, ".")) return name;
    return vertex->kind == VERTEX_PACKAGE ? S("the root package") : S("the root folder");
}

Route route_from(const Decision *decision, const Subject *subject, Vertex *first) {
    StrBuf words = {.arena = decision->arena};
    if (first == subject->context->setup) {
        first = first->toward;
        strbuf_format(&words, "its %s is %.*s", first->kind == VERTEX_CONFIG ? "config" : "set-up",
                      STR_ARG(name_of(decision, first)));
    }
    const char *last_verb = NULL;
    Vertex *at = first;
    for (size_t steps = 0; at->toward; steps++) {
        if (at->unresolved.len && at->toward->kind == VERTEX_PACKAGE) {
            strbuf_format(&words, "%shas the unresolved import '%.*s' and so may need %.*s",
                          words.len ? ", which " : "", STR_ARG(at->unresolved),
                          STR_ARG(name_of(decision, at->toward)));
            at = at->toward;
            last_verb = NULL;
            continue;
        }
        at = at->toward;
        const char *verb = verb_for(at);
        if (verb != last_verb)
            strbuf_format(&words, "%s%s ", words.len ? ", which " : "", verb);
        else if (steps <= LONGEST_CHAIN - 2 || !at->toward)
            strbuf_add_c(&words, " → ");
        else if (steps == LONGEST_CHAIN - 1)
            strbuf_add_c(&words, " → …");
        if (verb != last_verb || steps <= LONGEST_CHAIN - 2 || !at->toward)
            strbuf_add(&words, name_of(decision, at));
        last_verb = verb;
    }
    return (Route){at, strbuf_str(&words)};
}

Str route_with_clause(const Decision *decision, Route route, Str clause) {
    return str_format(decision->arena, "%.*s%s %.*s", STR_ARG(route.words),
                      route.words.len ? ", which" : "it", STR_ARG(clause));
}
