#include "server/function_lenses.h"

#include "coverage/callers.h"
#include "os/text.h"
#include "server/folders.h"
#include "server/stored_coverage.h"
#include "server/verdicts.h"
#include "server/wire.h"

typedef struct {
    size_t tests;
    size_t failing;
} TestCounts;

// A measured text of the source.
typedef struct {
    SourceFunctions source;
    uint32_t *indexes; // for each present function, the one of its name here, or NO_FUNCTION
} MeasuredText;

typedef struct {
    Arena *arena;
    const Host *host; // with the client's unsaved texts
    Str path;
    SourceFunctions source;
    StrList names; // one for each function
    TestCounts *counts;
    const LoadedStore *store;
    Map measured; // MeasuredText, by the bytes of its version
    Map failed;   // the bytes of the keys of the failed tests
    Map inputs;   // the present versions of the paths that the store's state does not follow
    bool has_calls;
    bool is_stale;
} Counter;

// A name that survives edits: those of the functions around it, its own, and a number for twins.
static StrList lasting_names(Arena *out, const SourceFunctions *source) {
    StrList names = {0};
    Map twins = {0};
    for (size_t i = 0; i < source->list.count; i++) {
        const SourceFunction *function = &source->list.items[i];
        Str outer = function->parent < names.count ? names.items[function->parent] : S("");
        Str name = str_format(out, "%llx %.*s", (unsigned long long)str_hash(outer),
                              STR_ARG(function->name));
        size_t *earlier = map_add(out, &twins, name, sizeof(size_t));
        array_push(out, &names, str_format(out, "%.*s %zu", STR_ARG(name), (*earlier)++));
    }
    return names;
}

static const MeasuredText *measured_text(Counter *counter, TextVersion version) {
    Arena *arena = counter->arena;
    Str key = {(const char *)&version, sizeof(version)};
    MeasuredText *measured = map_add(arena, &counter->measured, key, sizeof(MeasuredText));
    if (measured->indexes) return measured;
    bool is_present = version == text_version(counter->source.text);
    counter->is_stale |= !is_present;
    measured->source =
        is_present
            ? counter->source
            : source_functions_of(arena, counter->path,
                                  coverage_store_text(arena, &counter->store->store, version));
    StrList names = lasting_names(arena, &measured->source);
    Map by_name = {0};
    for (size_t i = 0; i < names.count; i++)
        map_put(arena, &by_name, names.items[i], &names.items[i]);
    measured->indexes = arena_new_array(arena, uint32_t, counter->names.count + 1);
    for (size_t i = 0; i < counter->names.count; i++) {
        const Str *same = map_get(&by_name, counter->names.items[i]);
        measured->indexes[i] = same ? (uint32_t)(same - names.items) : NO_FUNCTION;
    }
    return measured;
}

static TextVersion version_now(void *context, Str path) {
    Counter *counter = context;
    const KnownFile *known = map_get(&counter->store->state.files, path);
    if (known) return known->present;
    TextVersion *version = map_get(&counter->inputs, path);
    if (version) return *version;
    version = map_add(counter->arena, &counter->inputs, path, sizeof(TextVersion));
    *version = input_version(counter->host, path);
    return *version;
}

static Str bytes_of(const uint64_t *key) {
    return (Str){(const char *)key, sizeof(*key)};
}

// Where single tests cannot be told apart, all those of the file count, as all of them would run.
static void count_file(Counter *counter, const StoredCalls *stored) {
    const TracedSource *traced = trace_source(&stored->trace, counter->path);
    if (!traced) return;
    counter->has_calls = true;
    counter->is_stale |=
        !trace_is_current(&stored->trace, (PresentVersions){counter, version_now}, counter->path);
    const MeasuredText *measured = measured_text(counter, traced->version);
    const PackedCalls *calls = &stored->calls;
    ScopedArena scratch = {0};
    const Reach *reaches = source_functions_reach(
        &scratch, &measured->source, calls_unpack_source(&scratch, calls, counter->path));
    bool *is_caller = arena_new_array(&scratch, bool, calls->callers.count + 1);
    for (size_t i = 0; i < counter->names.count; i++) {
        uint32_t index = measured->indexes[i];
        if (index == NO_FUNCTION || counter->source.list.items[i].name.len == 0) continue;
        memset(is_caller, 0, calls->callers.count * sizeof(bool));
        WholeReason whole = callers_mark(calls, &reaches[index], is_caller);
        for (size_t j = 0; j < calls->callers.count; j++) {
            if (!whole && !is_caller[j]) continue;
            counter->counts[i].tests++;
            counter->counts[i].failing +=
                map_get(&counter->failed, bytes_of(&calls->callers.items[j].key)) != NULL;
        }
    }
}

static void count_store(Counter *counter, const LoadedStore *store) {
    counter->store = store;
    for (size_t i = 0; i < store->calls.count; i++) count_file(counter, &store->calls.items[i]);
}

static Str title_of(const Counter *counter, TestCounts counts) {
    StrBuf title = {.arena = counter->arena};
    strbuf_format(&title, "%zu test%s", counts.tests, counts.tests == 1 ? "" : "s");
    if (counts.failing) strbuf_format(&title, ", %zu failing", counts.failing);
    if (counter->is_stale) strbuf_add(&title, S(" (stale)"));
    return strbuf_str(&title);
}

static void write_lens(JsonWriter *json, TextPosition start, Str title, Str uri, uint32_t line) {
    json_open_object(json, NULL);
    write_range(json, "range", start, start);
    json_open_object(json, "command");
    json_write_string(json, "title", title);
    json_write_string(json, "command", S("jtr.runRelated"));
    json_open_array(json, "arguments");
    json_open_object(json, NULL);
    json_write_string(json, "uri", uri);
    json_write_number(json, "line", line - 1);
    json_close_object(json);
    json_close_array(json);
    json_close_object(json);
    json_close_object(json);
}

// The first line, from 1, that stands for the function alone. It is 0 if the function has none.
static uint32_t own_line(Arena *scratch, const SourceFunctions *source, uint32_t index) {
    const SourceFunction *function = &source->list.items[index];
    uint32_t last = lines_position(&source->lines, function->end - 1).line;
    for (uint32_t line = lines_position(&source->lines, function->start).line; line <= last;
         line++) {
        IndexList owners = source_functions_at(scratch, source, line);
        bool is_own = owners.count > 0 && owners.items[0] == index;
        if (is_own && source->list.items[array_last(&owners)].end <= function->end) return line;
    }
    return 0;
}

Str function_lenses(const Server *server, Arena *arena, Str uri) {
    Counter counter = {arena, overlay_host(server->overlay),
                       .path = real_path_of_uri(server, arena, uri),
                       .failed = verdicts_failed_keys(server, arena)};
    Str text = host_read_text(counter.host, arena, counter.path).text;
    LoadedStoreList stores = stored_coverage_stores(server);
    for (size_t i = 0; i < stores.count; i++) {
        if (!map_get(&stores.items[i].state.files, counter.path)) continue;
        if (!counter.counts) {
            counter.source = source_functions_of(arena, counter.path, text);
            counter.names = lasting_names(arena, &counter.source);
            counter.counts = arena_new_array(arena, TestCounts, counter.names.count + 1);
        }
        count_store(&counter, &stores.items[i]);
    }
    StrBuf lenses = {.arena = arena};
    JsonWriter json = {.out = &lenses};
    json_open_array(&json, NULL);
    for (uint32_t i = 0; counter.has_calls && i < counter.names.count; i++) {
        const SourceFunction *function = &counter.source.list.items[i];
        uint32_t line = function->name.len > 0 ? own_line(arena, &counter.source, i) : 0;
        if (line)
            write_lens(&json, text_position(text, function->definition, server->client.encoding),
                       title_of(&counter, counter.counts[i]), uri, line);
    }
    json_close_array(&json);
    return strbuf_str(&lenses);
}
