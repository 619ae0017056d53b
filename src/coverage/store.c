// A store has four folders. `traces`, `counts` and `calls` hold a file for each test file, named by
// a hash of its path; `texts` holds one for each version. Each file is replaced as a whole and
// makes sense alone: counts and calls repeat their trace. So processes need no lock, and the last
// writer wins.
#include "coverage/store.h"

#include "base/path.h"
#include "coverage/encoding.h"
#include "os/cache.h"
#include "os/files.h"
#include "os/writing.h"

#include <inttypes.h>

enum { FORMAT_VERSION = 6, NAME_LENGTH = 16, LARGEST_ENTRY = 64 << 20 };

// Texts are saved while a run is going, and its traces only at the end.
static const int64_t GRACE = 7200 * (int64_t)1000000000;

CoverageStore coverage_store_of(Arena *out, const System *system, Str root) {
    CoverageStore store = {system->host, .root = root};
    Str folder = system->cache_folder;
    if (folder.len > 0)
        store.folder = str_format(out, "%.*s/coverage/%016" PRIx64 "-%d", STR_ARG(folder),
                                  str_hash(root), FORMAT_VERSION);
    return store;
}

static Str name_of(Arena *out, uint64_t key) {
    return str_format(out, "%016" PRIx64, key);
}

// Empty for a store without a folder.
static Str path_of(Arena *out, const CoverageStore *store, const char *part, Str name) {
    if (store->folder.len == 0) return S("");
    return str_format(out, "%.*s/%s/%.*s", STR_ARG(store->folder), part, STR_ARG(name));
}

static FolderResult entries_of(Arena *out, const CoverageStore *store, const char *part) {
    return store->host->read_folder(store->host, out, path_of(out, store, part, S("")));
}

// Leaves out the temporary files of writes that are under way.
static StrList names_in(Arena *out, const CoverageStore *store, const char *part) {
    FolderResult folder = entries_of(out, store, part);
    StrList names = {0};
    for (size_t i = 0; i < folder.entries.count; i++) {
        Str name = folder.entries.items[i].name;
        if (name.len == NAME_LENGTH) array_push(out, &names, name);
    }
    return names;
}

static Unpacker read_entry(Arena *out, const CoverageStore *store, const char *part, Str name) {
    return unpack_sealed(file_read_large(out, path_of(out, store, part, name), LARGEST_ENTRY).text);
}

static bool read_trace(Arena *out, const CoverageStore *store, Str name, Trace *trace) {
    Unpacker in = read_entry(out, store, "traces", name);
    *trace = decode_trace(out, &in);
    return !in.has_failed && path_is_absolute(trace->test_path);
}

bool coverage_store_trace(Arena *out, const CoverageStore *store, Str test_path, Trace *trace) {
    return read_trace(out, store, name_of(out, str_hash(test_path)), trace) &&
           str_eq(trace->test_path, test_path);
}

bool coverage_store_calls(Arena *out, const CoverageStore *store, Str test_path,
                          StoredCalls *stored) {
    Unpacker in = read_entry(out, store, "calls", name_of(out, str_hash(test_path)));
    stored->trace = decode_trace(out, &in);
    stored->calls = calls_unpack(out, &in);
    return !in.has_failed && str_eq(stored->trace.test_path, test_path);
}

Str coverage_store_text(Arena *out, const CoverageStore *store, TextVersion version) {
    Str path = path_of(out, store, "texts", name_of(out, version));
    FileResult file = store->host->read_file(store->host, out, path);
    return !file.error.code && text_version(file.text) == version ? file.text : (Str){0};
}

Contribution coverage_store_read(Arena *out, const CoverageStore *store, Str name) {
    Unpacker in = read_entry(out, store, "counts", name);
    Contribution contribution = {.trace = decode_trace(out, &in)};
    contribution.saved_at = (int64_t)unpack_number(&in);
    contribution.counts = in.rest;
    return in.has_failed ? (Contribution){0} : contribution;
}

StrList coverage_store_names(Arena *out, const CoverageStore *store) {
    return names_in(out, store, "counts");
}

int64_t coverage_store_revision(const CoverageStore *store) {
    ScopedArena scratch = {0};
    int64_t counts = file_facts(path_of(&scratch, store, "counts", S(""))).changed_at;
    int64_t calls = file_facts(path_of(&scratch, store, "calls", S(""))).changed_at;
    return counts > calls ? counts : calls;
}

// An entry that cannot be replaced is removed, or it would be taken for the latest run's.
static void write_entry(Arena *scratch, Str path, Str bytes) {
    StrBuf text = {.arena = scratch};
    pack_begin_sealed(&text);
    strbuf_add(&text, bytes);
    if (text.len > LARGEST_ENTRY || !cache_write(path, pack_seal(&text))) file_remove(path);
}

void coverage_store_save(const CoverageStore *store, const Trace *trace, uint64_t tool,
                         Str counts) {
    if (store->folder.len == 0) return;
    ScopedArena scratch = {0};
    Str name = name_of(&scratch, trace->test_path.len > 0 ? str_hash(trace->test_path) : tool);
    StrBuf bytes = {.arena = &scratch};
    encode_trace(&bytes, trace);
    if (trace->test_path.len > 0)
        write_entry(&scratch, path_of(&scratch, store, "traces", name), strbuf_str(&bytes));
    pack_number(&bytes, (uint64_t)files_now());
    strbuf_add(&bytes, counts);
    write_entry(&scratch, path_of(&scratch, store, "counts", name), strbuf_str(&bytes));
}

void coverage_store_save_calls(const CoverageStore *store, const Trace *trace, const CallLog *log) {
    if (store->folder.len == 0) return;
    ScopedArena scratch = {0};
    Str path = path_of(&scratch, store, "calls", name_of(&scratch, str_hash(trace->test_path)));
    if (!log) {
        file_remove(path);
        return;
    }
    StrBuf bytes = {.arena = &scratch};
    encode_trace(&bytes, trace);
    call_log_pack(&bytes, log);
    write_entry(&scratch, path, strbuf_str(&bytes));
}

void coverage_store_save_text(const CoverageStore *store, Str text) {
    if (store->folder.len == 0) return;
    ScopedArena scratch = {0};
    TextVersion version = text_version(text);
    Str kept = coverage_store_text(&scratch, store, version);
    if (!kept.ptr || !str_eq(kept, text))
        (void)cache_write(path_of(&scratch, store, "texts", name_of(&scratch, version)), text);
}

void coverage_store_clear(const CoverageStore *store) {
    file_remove(store->folder);
}

// Also drops the temporary files of killed writers; without `needed`, only those.
static void drop_unneeded(Arena *scratch, const CoverageStore *store, const char *part,
                          const Map *needed, int64_t now) {
    FolderResult folder = entries_of(scratch, store, part);
    for (size_t i = 0; i < folder.entries.count; i++) {
        Str name = folder.entries.items[i].name;
        if (needed ? map_get(needed, name) != NULL : name.len == NAME_LENGTH) continue;
        Str path = path_of(scratch, store, part, name);
        if (file_facts(path).changed_at < now - GRACE) file_remove(path);
    }
}

static void note_version(Arena *arena, Map *needed, Arena *scratch, TextVersion version) {
    if (!map_get(needed, name_of(scratch, version)))
        map_add_key(arena, needed, name_of(arena, version));
}

void coverage_store_sweep(const CoverageStore *store, int64_t now) {
    if (store->folder.len == 0) return;
    ScopedArena arena = {0};
    ScopedArena scratch = {0};
    StrList names = names_in(&arena, store, "traces");
    Map needed = {0};
    for (size_t i = 0; i < names.count; i++, arena_reset(&scratch)) {
        Trace trace;
        if (!read_trace(&scratch, store, names.items[i], &trace) ||
            !file_facts(trace.test_path).exists) {
            file_remove(path_of(&scratch, store, "calls", names.items[i]));
            file_remove(path_of(&scratch, store, "counts", names.items[i]));
            file_remove(path_of(&scratch, store, "traces", names.items[i]));
            continue;
        }
        note_version(&arena, &needed, &scratch, trace.test_version);
        for (size_t j = 0; j < trace.sources.count; j++)
            note_version(&arena, &needed, &scratch, trace.sources.items[j].version);
    }
    drop_unneeded(&arena, store, "texts", &needed, now);
    drop_unneeded(&arena, store, "traces", NULL, now);
    drop_unneeded(&arena, store, "counts", NULL, now);
    drop_unneeded(&arena, store, "calls", NULL, now);
    cache_trim_if_due(store->host, path_parent(path_parent(store->folder)));
}
