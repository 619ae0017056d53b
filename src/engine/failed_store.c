#include "engine/failed_store.h"

#include "base/json.h"
#include "base/path.h"
#include "os/cache.h"
#include "plan/selection.h"

#include <inttypes.h>

enum { FORMAT_VERSION = 1 };

FailedStore failed_store_of(Arena *out, const System *system, Str root) {
    FailedStore store = {.system = system, .root = root};
    Str folder = system->cache_folder;
    if (folder.len > 0)
        store.path =
            str_format(out, "%.*s/failed/%016" PRIx64 ".json", STR_ARG(folder), str_hash(root));
    return store;
}

// The path is empty for an item that makes no sense.
static FailedEntry read_entry(Arena *out, const FailedStore *store, const Json *item) {
    FailedEntry entry = {
        .id = json_string(json_get(item, "id")),
    };
    double listing = json_number(json_get(item, "listing"), 0);
    if (listing > 0 && listing <= UINT32_MAX) entry.listing = (uint32_t)listing;
    Str file = json_string(json_get(item, "file"));
    Pick pick = {0};
    if (file.len > 0 && entry.id.len == 0) entry.path = path_resolve(out, store->root, file);
    if (entry.id.len > 0 && pick_from_id(out, store->root, entry.id, &pick)) entry.path = pick.path;
    return entry;
}

FailedList failed_store_read(Arena *out, const FailedStore *store) {
    FailedList entries = {0};
    const Host *host = store->system->host;
    if (store->path.len == 0) return entries;
    FileResult file = host->read_file(host, out, store->path);
    const Json *document = file.error.code ? NULL : json_parse(out, file.text, JSON_STRICT).root;
    const Json *items = json_get(document, "failed");
    if (json_number(json_get(document, "version"), 0) != FORMAT_VERSION || !items) return entries;
    for (size_t i = 0; i < items->count; i++) {
        FailedEntry entry = read_entry(out, store, &items->items[i]);
        if (entry.path.len > 0 && host->kind_of(host, entry.path) == FILE_REGULAR)
            array_push(out, &entries, entry);
    }
    return entries;
}

void failed_store_write(const FailedStore *store, FailedList entries) {
    if (store->path.len == 0) return;
    const Host *host = store->system->host;
    if (entries.count == 0 && host->kind_of(host, store->path) == FILE_ABSENT) return;
    Arena scratch = {0};
    StrBuf text = {.arena = &scratch};
    JsonWriter json = {.out = &text};
    json_open_object(&json, NULL);
    json_write_number(&json, "version", FORMAT_VERSION);
    json_write_string(&json, "root", store->root);
    json_open_array(&json, "failed");
    for (size_t i = 0; i < entries.count; i++) {
        FailedEntry entry = entries.items[i];
        json_open_object(&json, NULL);
        if (entry.id.len > 0)
            json_write_string(&json, "id", entry.id);
        else
            json_write_string(&json, "file", path_relative(&scratch, store->root, entry.path));
        if (entry.listing) json_write_number(&json, "listing", entry.listing);
        json_close_object(&json);
    }
    json_close_array(&json);
    json_close_object(&json);
    (void)cache_write(store->path, strbuf_str(&text));
    arena_free(&scratch);
}
