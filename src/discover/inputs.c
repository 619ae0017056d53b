#include "discover/inputs.h"

#include "base/pack.h"
#include "base/path.h"
#include "os/host.h"
#include "os/stamp.h"

typedef struct {
    Str path;
    bool is_folder;
    uint64_t stamp;
    uint64_t digest;
} Input;

static uint64_t digest_of(Input input) {
    const Host *disk = &host_system;
    Arena scratch = {0};
    uint64_t digest = input.is_folder ? folder_digest(disk->read_folder(disk, &scratch, input.path))
                                      : str_hash(disk->read_file(disk, &scratch, input.path).text);
    arena_free(&scratch);
    return digest;
}

Str inputs_pack(Arena *out, StrList paths) {
    StrBuf packed = {.arena = out};
    for (size_t i = 0; i < paths.count; i++) {
        Str path = paths.items[i];
        Input input = {path, .is_folder = host_system.kind_of(&host_system, path) == FILE_FOLDER};
        pack_text_after(&packed, path, i ? paths.items[i - 1] : S(""));
        pack_number(&packed, input.is_folder);
        // The stamp comes first: an edit during the reading then shows as a new stamp.
        pack_digest(&packed, file_stamp(path));
        pack_digest(&packed, digest_of(input));
    }
    return strbuf_str(&packed);
}

static bool next_input(Unpacker *in, Arena *out, Input *input) {
    if (in->rest.len == 0) return false;
    input->path = unpack_text_after(in, out, input->path);
    input->is_folder = unpack_number(in);
    input->stamp = unpack_digest(in);
    input->digest = unpack_digest(in);
    return !in->has_failed;
}

bool inputs_hold(Str packed) {
    Arena scratch = {0};
    Unpacker in = {.rest = packed};
    bool holds = true;
    for (Input input = {0}; holds && next_input(&in, &scratch, &input);)
        holds = (input.stamp != STAMP_NONE && input.stamp == file_stamp(input.path)) ||
                input.digest == digest_of(input);
    arena_free(&scratch);
    return holds && !in.has_failed;
}

StrList inputs_paths(Arena *out, Str packed) {
    StrList paths = {0};
    Unpacker in = {.rest = packed};
    for (Input input = {0}; next_input(&in, out, &input);)
        array_push(out, &paths, input.is_folder ? inputs_entries_of(out, input.path) : input.path);
    return paths;
}

Str inputs_entries_of(Arena *out, Str folder) {
    return path_child(out, folder, S("*"));
}
