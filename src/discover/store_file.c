// The header is a checksum of the rest, the build and the root.
#include "discover/store_file.h"

#include "base/embedded.h"
#include "os/cache.h"
#include "os/files.h"

#include <inttypes.h>

// The folder is trimmed each time that a file grows past a multiple of this.
enum { GROWTH_STEP = 256 << 10 };

// The build is in the name too, as an editor and a terminal may each have their own.
StoreFile store_file_find(Arena *out, Str cache_folder, const char *store, Str root) {
    Str path = str_format(out, "%.*s/%s/%016" PRIx64 "-%016" PRIx64, STR_ARG(cache_folder), store,
                          str_hash(root), build_digest);
    return (StoreFile){str_copy(out, cache_folder), str_copy(out, root), path,
                       file_facts(path).size};
}

Unpacker store_file_read(Arena *out, StoreFile file) {
    Unpacker in = unpack_sealed(cache_read(out, file.path));
    if (unpack_digest(&in) != build_digest || !str_eq(unpack_text(&in), file.root))
        unpack_fail(&in);
    return in;
}

void store_file_begin(StrBuf *text, StoreFile file) {
    pack_begin_sealed(text);
    pack_digest(text, build_digest);
    pack_text(text, file.root);
}

void store_file_write(const Host *host, StoreFile file, StrBuf *text) {
    bool has_grown = file.size == 0 || text->len / GROWTH_STEP > file.size / GROWTH_STEP;
    if (cache_write(file.path, pack_seal(text)) && has_grown) cache_trim(host, file.cache_folder);
}
