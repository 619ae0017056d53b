#include "server/run_feed.h"

#include "base/display.h"
#include "run/names.h"
#include "tree/test_index.h"

enum { BATCH_SIZE = 64 << 10 };

void run_feed_flush(RunFeed *feed) {
    Str batch = strbuf_str(&feed->batch);
    if (batch.len > 0 && feed->run_id.len > 0) {
        StrBuf params = {.arena = &feed->arena};
        strbuf_format(&params, "{\"runId\":%.*s,\"events\":[", STR_ARG(feed->run_id));
        strbuf_add(&params, str_slice(batch, 0, batch.len - 1));
        strbuf_add(&params, S("]}"));
        rpc_notify(&feed->server->rpc, "jtr/runEvents", strbuf_str(&params));
    } else if (batch.len > 0) {
        Str text = str_slice(batch, 0, batch.len - str_ends_with(batch, S("\n")));
        lsp_log(feed->server, MESSAGE_LOG, display_without_colours(&feed->arena, text));
    }
    arena_free(&feed->arena);
    feed->batch = (StrBuf){0};
}

static void add(RunFeed *feed, Str text, Str ending) {
    feed->batch.arena = &feed->arena;
    strbuf_add(&feed->batch, text);
    strbuf_add(&feed->batch, ending);
    if (feed->batch.len >= BATCH_SIZE)
        run_feed_flush(feed);
    else
        server_flush_soon(feed->server);
}

void run_feed_add_json(RunFeed *feed, Str event) {
    if (feed->run_id.len > 0) add(feed, event, S(","));
}

static Str queued_json(const Spelling *spelling, Arena *scratch, const Event *event) {
    JsonWriter *json = object_begin(scratch);
    json_write_string(json, "event", S("queued"));
    json_write_string(json, "uri", spelling_uri(spelling, scratch, event->path));
    json_write_strings(json, "ids", event->ids);
    return object_end(json);
}

static const TestNode *find_child(TestList nodes, Str title, bool is_dynamic) {
    for (size_t i = 0; i < nodes.count; i++) {
        const TestNode *node = nodes.items[i];
        if (node->is_dynamic == is_dynamic && test_title_fits(node, title)) return node;
    }
    return NULL;
}

void write_unlisted(JsonWriter *json, Arena *scratch, const TestFile *file, const Event *event) {
    StrList titles = event->titles;
    const TestNode *parent = NULL;
    TestList nodes = file->tests;
    for (const TestNode *next;
         titles.count > 1 && (next = find_child(nodes, titles.items[0], false));) {
        parent = next;
        nodes = next->children;
        titles = (StrList){titles.items + 1, titles.count - 1, 0};
    }
    const TestNode *model = titles.count > 0 ? find_child(nodes, titles.items[0], true) : NULL;
    json_open_object(json, "unlisted");
    if (parent) json_write_string(json, "parentId", parent->id);
    json_write_strings(json, "titles", titles);
    TestId id = {0};
    StrList suite_ids = {0};
    if (test_id_parse(scratch, event->id, &id) && id.titles.count == event->titles.count) {
        for (size_t depth = id.titles.count - titles.count + 1; depth < id.titles.count; depth++) {
            TestId suite = {id.file, {id.titles.items, depth, depth}, .kind = KIND_SUITE};
            array_push(scratch, &suite_ids, test_id_format(scratch, suite));
        }
    }
    if (suite_ids.count > 0) json_write_strings(json, "suiteIds", suite_ids);
    if (model) json_write_string(json, "templateId", model->id);
    json_close_object(json);
}

static JsonWriter *open_event(const Spelling *spelling, Arena *out, const Event *event) {
    Wire wire = lsp_wire(object_begin(out), out, spelling);
    wire_event_members(&wire, event);
    if (event->kind == EVENT_END)
        json_write_number(wire.json, "errors", (double)event->totals.errors);
    return wire.json;
}

Str run_feed_json(const RunFeed *feed, Arena *out, const Event *event) {
    return object_end(open_event(&feed->spelling, out, event));
}

static void add_to_log(RunFeed *feed, Arena *scratch, const Event *event) {
    if (event->kind == EVENT_OUTPUT) add(feed, event->text, S(""));
    if (event->kind == EVENT_PICKED) add(feed, event->path, S(": "));
    if (event->kind == EVENT_ERROR || event->kind == EVENT_NOTICE || event->kind == EVENT_PICKED ||
        event->kind == EVENT_COLD)
        add(feed, event->text, S("\n"));
    if (event->kind == EVENT_STEP_END)
        add(feed, event->text,
            str_format(scratch, ": %s in %.0f ms\n", status_name(event->status),
                       event->duration_ms));
    if (event->kind != EVENT_RESULT) return;
    add(feed, str_from(status_name(event->status)), S(": "));
    add(feed, str_join(scratch, event->titles, S(" > ")), S("\n"));
    for (size_t i = 0; i < event->failures.count; i++)
        add(feed, event->failures.items[i].message, S("\n"));
}

Str run_event_json(Arena *scratch, const Spelling *spelling, const Event *event, Catalog *catalog) {
    if (event->kind == EVENT_QUEUED) return queued_json(spelling, scratch, event);
    if (!wire_has_event(event)) return S("");
    JsonWriter *json = open_event(spelling, scratch, event);
    if (event->is_setup_error) json_write_boolean(json, "setup", true);
    bool is_of_test =
        event->kind == EVENT_STARTED || event->kind == EVENT_ATTEMPT || event->kind == EVENT_RESULT;
    const CatalogFile *file = is_of_test ? catalog_file(catalog, event->path) : NULL;
    if (file && !map_get(&file->nodes, event->id) && !test_is_observed(file->file, event->id))
        write_unlisted(json, scratch, test_file_shown(file->file), event);
    return object_end(json);
}

void run_feed_add(RunFeed *feed, Arena *scratch, const Event *event, Catalog *catalog) {
    if (feed->run_id.len == 0) {
        add_to_log(feed, scratch, event);
        return;
    }
    Str json = run_event_json(scratch, &feed->spelling, event, catalog);
    if (json.len) add(feed, json, S(","));
}

Str totals_summary(Arena *out, const RunTotals *totals) {
    static const TestStatus order[] = {STATUS_FAILED, STATUS_ERRORED, STATUS_CANCELLED,
                                       STATUS_PASSED, STATUS_SKIPPED, STATUS_TODO};
    StrList parts = {0};
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        size_t count = totals->by_status[order[i]];
        if (count > 0)
            array_push(out, &parts, str_format(out, "%zu %s", count, status_name(order[i])));
    }
    if (totals->errors > 0)
        array_push(out, &parts,
                   str_format(out, "%zu error%s outside of tests", totals->errors,
                              totals->errors == 1 ? "" : "s"));
    return parts.count > 0 ? str_join(out, parts, S(", ")) : S("No test ran");
}
