// Picks test files, and puts into words why.
#include "base/path.h"
#include "impact/decision.h"

enum { LONGEST_CHAIN = 6 };

Str decision_name(const Decision *decision, const Entry *entry) {
    return path_relative(decision->arena, decision->disk.root, entry->path);
}

void decision_pick(const Subject *subject, const Change *change, Str reason) {
    if (!subject->pick->file)
        *subject->pick = (Affected){subject->file, change->file->path, reason,
                                    .is_unsure = subject->pick->is_unsure};
}

Vertex *subject_reached(const Decision *decision, const Subject *subject) {
    const Graph *graph = &decision->graph;
    if (graph_has_visited(graph, subject->vertex)) return subject->vertex;
    return graph_has_visited(graph, subject->context->setup) ? subject->context->setup : NULL;
}

static const char *verb_for(const Vertex *vertex) {
    switch (vertex->kind) {
    case VERTEX_TEXT: return "names";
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
    if (first == subject->context->setup && first->toward) {
        first = first->toward;
        const char *role = first->kind == VERTEX_CONFIG  ? "its config is"
                           : first->kind == VERTEX_TYPES ? "it sees the global types of"
                                                         : "its set-up is";
        strbuf_format(&words, "%s %.*s", role, STR_ARG(name_of(decision, first)));
    }
    const char *last_verb = NULL;
    Vertex *at = first;
    for (size_t steps = 0; at->toward; steps++) {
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

void decision_pick_by_rule(Decision *decision, Rule rule) {
    Graph *graph = &decision->graph;
    VertexList starts = {0};
    for (size_t i = 0; i < graph->vertices.count; i++) {
        Vertex *vertex = graph->vertices.items[i];
        if (vertex->entry && rule.change_for(decision, vertex, rule.facts))
            array_push(decision->arena, &starts, vertex);
    }
    graph_walk(graph, decision->arena, starts, true);
    for (const Subject *subject = decision->subjects; starts.count && subject->file; subject++) {
        Vertex *first = subject->pick->file ? NULL : subject_reached(decision, subject);
        if (!first) continue;
        Route route = route_from(decision, subject, first);
        Change *change = rule.change_for(decision, route.end, rule.facts);
        change->is_referenced |= rule.explains;
        Str clause = str_format(decision->arena, "%s %.*s", rule.verb,
                                STR_ARG(decision_name(decision, change->file)));
        decision_pick(subject, change, route_with_clause(decision, route, clause));
    }
}
