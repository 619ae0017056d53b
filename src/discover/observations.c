// The file holds a checksum of the rest, the version, the observed tests and the observed files.
#include "discover/observations.h"

#include "discover/inputs.h"
#include "discover/packing.h"
#include "os/cache.h"
#include "os/files.h"
#include "project/observed.h"

#include <inttypes.h>

enum { FORMAT_VERSION = 1 };

static Map unpack_observations(Unpacker *in, Arena *out) {
    Map map = {0};
    for (size_t left = unpack_count(in); left > 0; left--) {
        Observation *observation = arena_new(out, Observation);
        observation->key = unpack_text(in);
        observation->digest = unpack_digest(in);
        observation->inputs = unpack_text(in);
        observation->body = unpack_text(in);
        map_put(out, &map, observation->key, observation);
    }
    return map;
}

Observations observations_load(Arena *out, Str cache_folder, Str root) {
    if (cache_folder.len == 0) return (Observations){0};
    Observations store = {cache_folder, .path = str_format(out, "%.*s/observed/%016" PRIx64 "-%d",
                                                           STR_ARG(cache_folder), str_hash(root),
                                                           FORMAT_VERSION)};
    store.revision = observations_revision(&store);
    if (store.revision == 0) return store;
    Unpacker in = unpack_sealed(cache_read(out, store.path));
    if (in.has_failed) return store;
    store.tests = unpack_observations(&in, out);
    store.files = unpack_observations(&in, out);
    return store;
}

int64_t observations_revision(const Observations *store) {
    if (store->path.len == 0) return 0;
    FileFacts facts = file_facts(store->path);
    return facts.exists ? facts.changed_at ^ (int64_t)facts.size : 0;
}

static void pack_observations(StrBuf *out, const Map *map) {
    pack_number(out, map->count);
    for (size_t i = 0; i < map->capacity; i++) {
        if (!map->slots[i].hash) continue;
        const Observation *observation = map->slots[i].value;
        pack_text(out, observation->key);
        pack_digest(out, observation->digest);
        pack_text(out, observation->inputs);
        pack_text(out, observation->body);
    }
}

void observations_save(const Observations *store, const Host *host) {
    Arena scratch = {0};
    StrBuf text = {.arena = &scratch};
    pack_begin_sealed(&text);
    pack_observations(&text, &store->tests);
    pack_observations(&text, &store->files);
    if (cache_write(store->path, pack_seal(&text)) && store->revision == 0)
        cache_trim(host, store->cache_folder);
    arena_free(&scratch);
}

uint64_t observed_tests_digest(const Host *host, const TestFile *file) {
    Arena scratch = {0};
    Version version = file->project->launch.version;
    Str framework = str_format(&scratch, "%s %d.%d.%d", file->project->framework->name,
                               version.major, version.minor, version.patch);
    Str text = str_without_bom(host->read_file(host, &scratch, file->path).text);
    uint64_t digest = hash_combine(str_hash(framework), str_hash(text));
    arena_free(&scratch);
    return digest;
}

Str observed_tests_pack(Arena *out, ObservedTestList tests) {
    StrBuf body = {.arena = out};
    for (size_t i = 0; i < tests.count; i++) {
        const ObservedTest *test = &tests.items[i];
        pack_text_after(&body, test->id, i ? tests.items[i - 1].id : S(""));
        pack_number(&body, test->line);
        pack_number(&body, test->ranges.count);
        for (size_t j = 0; j < test->ranges.count; j++) pack_range(&body, test->ranges.items[j]);
    }
    return strbuf_str(&body);
}

ObservedTestList observed_tests_of(Arena *out, const Observations *store, const Host *host,
                                   const TestFile *file) {
    ObservedTestList tests = {0};
    const Observation *observation = map_get(&store->tests, file->path);
    if (!observation || observation->digest != observed_tests_digest(host, file) ||
        !inputs_hold(observation->inputs))
        return tests;
    Str id = {0};
    for (Unpacker in = {.rest = observation->body}; in.rest.len > 0;) {
        id = unpack_text_after(&in, out, id);
        ObservedTest test = {id, .line = (uint32_t)unpack_number(&in)};
        for (size_t left = unpack_count(&in); left > 0; left--) {
            array_push(out, &test.ranges, (Range){0});
            unpack_range(&in, &array_last(&test.ranges));
        }
        array_push(out, &tests, test);
    }
    return tests;
}

Str observed_files_pack(Arena *out, StrList paths) {
    StrBuf body = {.arena = out};
    for (size_t i = 0; i < paths.count; i++)
        pack_text_after(&body, paths.items[i], i ? paths.items[i - 1] : S(""));
    return strbuf_str(&body);
}

StrList observed_files_of(Arena *out, const Observation *observation) {
    StrList paths = {0};
    for (Unpacker in = {.rest = observation->body}; in.rest.len > 0;)
        array_push(out, &paths,
                   unpack_text_after(&in, out, paths.count ? array_last(&paths) : S("")));
    return paths;
}

void observed_files_add(const Observations *store, const Host *host, Workspace *workspace) {
    Arena scratch = {0};
    for (size_t i = 0; i < store->files.capacity; i++) {
        if (!store->files.slots[i].hash) continue;
        const Observation *observation = store->files.slots[i].value;
        // A host that records its questions learns from these that the workspace rests on them.
        StrList inputs = inputs_paths(&scratch, observation->inputs);
        for (size_t j = 0; j < inputs.count; j++) (void)host->kind_of(host, inputs.items[j]);
        if (inputs_hold(observation->inputs))
            workspace_add_observed(workspace, observation->key,
                                   observed_files_of(&scratch, observation));
    }
    arena_free(&scratch);
}

uint64_t observed_files_digest(const Observations *store) {
    uint64_t sum = 0;
    for (size_t i = 0; i < store->files.capacity; i++) {
        if (!store->files.slots[i].hash) continue;
        const Observation *observation = store->files.slots[i].value;
        sum += hash_combine(str_hash(observation->inputs), str_hash(observation->body));
    }
    return sum;
}
