#include "run/reporters.h"

#include "base/embedded.h"
#include "base/path.h"
#include "os/cache.h"
#include "os/temporary.h"

#define SOURCE_FOLDER S("reporters/")

static uint64_t version_of_reporters(void) {
    uint64_t hash = 0;
    for (size_t i = 0; i < embedded_file_count; i++) {
        hash = hash_combine(hash, str_hash((Str){embedded_files[i].text, embedded_files[i].len}));
    }
    return hash;
}

static bool is_needed(Str name, const Framework *framework) {
    const char *base = framework->base ? framework->base->name : NULL;
    return str_is_any(str_cut(&name, '/'), (const char *const[]){framework->name, "shared",
                                                                 "record", "warm", base, NULL});
}

// Writes the files that are missing or damaged.
static bool fill(const Host *host, Str folder, const Framework *framework) {
    Arena scratch = {0};
    bool is_complete = true;
    for (size_t i = 0; i < embedded_file_count && is_complete; i++) {
        Str source = str_from(embedded_files[i].path);
        if (!str_starts_with(source, SOURCE_FOLDER)) continue;
        Str name = str_skip(source, SOURCE_FOLDER.len);
        if (!is_needed(name, framework)) continue;
        Str path = path_child(&scratch, folder, name);
        Str text = {embedded_files[i].text, embedded_files[i].len};
        is_complete =
            str_eq(host->read_file(host, &scratch, path).text, text) || cache_write(path, text);
    }
    arena_free(&scratch);
    return is_complete;
}

Str reporters_install(Arena *out, const System *system, Str private_folder,
                      const Framework *framework) {
    const Host *host = system->host;
    Str cache = system->cache_folder;
    Str folder = str_format(out, "%.*s/reporters-%016llx", STR_ARG(cache),
                            (unsigned long long)version_of_reporters());
    // Some module loaders read a path as a URL.
    bool is_plain = !str_contains(cache, S("#")) && !str_contains(cache, S("?")) &&
                    !str_contains(cache, S("%"));
    if (cache.len && is_plain && fill(host, folder, framework) && folder_is_private(out, folder)) {
        return host->real_path(host, out, folder);
    }
    folder = path_child(out, private_folder, S("reporters"));
    return fill(host, folder, framework) ? folder : S("");
}
