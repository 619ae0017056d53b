#include "server/lenses.h"

#include "server/documents.h"
#include "server/function_lenses.h"
#include "server/stored_coverage.h"
#include "server/symbols.h"
#include "server/wire.h"
#include "tree/test_index.h"

#include <stdlib.h>

enum { MOST_ROW_ACTIONS = 50 };

const ActionNames action_names[ACTION_COUNT] = {
    [ACTION_RUN] = {"run", "Run", "jtr.run"},
    [ACTION_DEBUG] = {"debug", "Debug", "jtr.debug"},
    [ACTION_UPDATE_SNAPSHOTS] = {"updateSnapshots", "Update snapshots", "jtr.updateSnapshots"},
    [ACTION_COVERAGE] = {"coverage", "Coverage", "jtr.coverage"},
    [ACTION_WATCH] = {"watch", "Watch", "jtr.watch"},
};

typedef struct {
    const Server *server;
    Arena *arena;
    JsonWriter *json;
    Str uri;
} Offer;

// A command's arguments: one Target, of the whole file if there are no nodes.
static Str arguments_for(const Offer *offer, TestList nodes) {
    StrBuf text = {.arena = offer->arena};
    JsonWriter json = {.out = &text};
    json_open_array(&json, NULL);
    json_open_object(&json, NULL);
    json_write_string(&json, "uri", offer->uri);
    if (nodes.count > 0) {
        json_open_array(&json, "ids");
        for (size_t i = 0; i < nodes.count; i++) json_write_string(&json, NULL, nodes.items[i]->id);
        json_close_array(&json);
    }
    if (nodes.count > 1) {
        json_open_array(&json, "titles");
        for (size_t i = 0; i < nodes.count; i++)
            json_write_string(&json, NULL, nodes.items[i]->title);
        json_close_array(&json);
    }
    json_close_object(&json);
    json_close_array(&json);
    return strbuf_str(&text);
}

static Str title_for(const Offer *offer, Action action, Str ending) {
    return str_concat(offer->arena, str_from(action_names[action].title), ending);
}

static void write_command(const Offer *offer, const char *key, Action action, Str title,
                          Str arguments) {
    json_open_object(offer->json, key);
    json_write_string(offer->json, "title", title);
    json_write_string(offer->json, "command", str_from(action_names[action].command));
    json_write_raw(offer->json, "arguments", arguments);
    json_close_object(offer->json);
}

static Str ending_for(Action action, TestList nodes) {
    return nodes.count > 1 && action <= ACTION_DEBUG ? S(" all") : S("");
}

static void write_lenses(const Offer *offer, Range range, TestList nodes) {
    TextPosition start = range_start(range, offer->server->client.encoding);
    StrBuf range_text = {.arena = offer->arena};
    write_range(&(JsonWriter){.out = &range_text}, NULL, start, start);
    Str arguments = arguments_for(offer, nodes);
    for (Action action = 0; action < ACTION_COUNT; action++) {
        if (!offer->server->settings.has_lens[action]) continue;
        json_open_object(offer->json, NULL);
        json_write_raw(offer->json, "range", strbuf_str(&range_text));
        write_command(offer, "command", action, title_for(offer, action, ending_for(action, nodes)),
                      arguments);
        json_close_object(offer->json);
    }
}

// A place in the source that stands for a node.
typedef struct {
    Range range;
    size_t order;
    TestNode *node;
} Anchor;

typedef Array(Anchor) AnchorList;

static bool is_same_place(Range a, Range b) {
    return a.line == b.line && a.column == b.column;
}

// Rows that share a line would get a string of lenses that cannot be told apart.
static bool row_has_own_line(TestList siblings, size_t index) {
    const TestNode *node = siblings.items[index];
    uint32_t line = node->row.line;
    return line && line != node->range.line &&
           (index == 0 || siblings.items[index - 1]->row.line != line) &&
           (index + 1 == siblings.count || siblings.items[index + 1]->row.line != line);
}

static void add_anchors(Arena *out, AnchorList *anchors, TestList nodes, const TestNode *parent) {
    for (size_t i = 0; i < nodes.count; i++) {
        TestNode *node = nodes.items[i];
        // What a helper declares inside its own suite has the place of the call, as that suite
        // does.
        if (node->range.line && !(parent && is_same_place(node->range, parent->range)))
            array_push(out, anchors, (Anchor){node->range, anchors->count, node});
        if (node->caller.line)
            array_push(out, anchors, (Anchor){node->caller, anchors->count, node});
        if (row_has_own_line(nodes, i))
            array_push(out, anchors, (Anchor){node->row, anchors->count, node});
        add_anchors(out, anchors, node->children, node);
    }
}

static int compare_anchors(const void *a, const void *b) {
    const Anchor *left = a;
    const Anchor *right = b;
    if (left->range.line != right->range.line) return left->range.line < right->range.line ? -1 : 1;
    if (left->range.column != right->range.column)
        return left->range.column < right->range.column ? -1 : 1;
    return left->order < right->order ? -1 : 1;
}

// NULL when there is nothing to offer.
static const TestFile *begin_offer(Request *request, Offer *offer) {
    *offer = (Offer){request->server, request->arena, request->result, param_document(request)};
    json_open_array(offer->json, NULL);
    if (request->code || !server_of(request)->client.is_trusted) return NULL;
    return documents_tests(request->server, request->arena, offer->uri);
}

void handle_code_lens(Request *request) {
    Offer offer;
    const TestFile *file = begin_offer(request, &offer);
    const Server *server = request->server;
    if (!file && !request->code && server->client.is_trusted &&
        server->settings.has_function_lenses) {
        stored_coverage_answer_with_calls(request, function_lenses, offer.uri);
        return;
    }
    AnchorList anchors = {0};
    if (file) add_anchors(request->arena, &anchors, file->tests, NULL);
    if (anchors.count > 1) qsort(anchors.items, anchors.count, sizeof(Anchor), compare_anchors);
    TestList nodes = {0};
    for (size_t i = 0; i < anchors.count; i++) {
        Range range = anchors.items[i].range;
        array_push(request->arena, &nodes, anchors.items[i].node);
        if (i + 1 < anchors.count && is_same_place(anchors.items[i + 1].range, range)) continue;
        write_lenses(&offer, range, nodes);
        nodes.count = 0;
    }
    json_close_array(offer.json);
}

static void write_action(const Offer *offer, Action action, Str ending, TestList nodes) {
    Str title = title_for(offer, action, ending);
    bool is_literal = offer->server->client.has_action_literals;
    if (is_literal) {
        json_open_object(offer->json, NULL);
        json_write_string(offer->json, "title", title);
    }
    write_command(offer, is_literal ? "command" : NULL, action, title, arguments_for(offer, nodes));
    if (is_literal) json_close_object(offer->json);
}

static void write_actions(const Offer *offer, TestList nodes) {
    const bool *is_on = offer->server->settings.has_lens;
    for (Action action = 0; action < ACTION_COUNT && nodes.count > 0; action++) {
        if (is_on[action]) write_action(offer, action, ending_for(action, nodes), nodes);
    }
    for (Action action = ACTION_RUN; action <= ACTION_DEBUG && nodes.count > 1; action++) {
        for (size_t i = 0; is_on[action] && i < nodes.count && i < MOST_ROW_ACTIONS; i++) {
            Str title = symbol_name(offer->arena, nodes.items[i]);
            write_action(offer, action, str_concat(offer->arena, S(": "), title),
                         (TestList){&nodes.items[i], 1, 1});
        }
    }
    if (is_on[ACTION_RUN]) write_action(offer, ACTION_RUN, S(" file"), (TestList){0});
}

void handle_code_action(Request *request) {
    const Json *range = param_required(request, request->params, "range", JSON_OBJECT);
    TextPosition start = param_position(request, range, "start");
    // These actions are of no kind, so they are none of those that an editor runs on saving.
    StrList kinds = param_strings(request, json_get(request->params, "context"), "only");
    Offer offer;
    const TestFile *file = begin_offer(request, &offer);
    if (file && (kinds.count == 0 || strlist_contains(kinds, S(""))))
        write_actions(&offer, tests_at_line(request->arena, file, start.line + 1));
    json_close_array(offer.json);
}
