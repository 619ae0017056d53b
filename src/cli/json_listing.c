// With a filled cache, this is the largest part of a listing. So all cores make pieces of the text,
// and the one that finishes the next piece in line writes it.
#include "cli/json_listing.h"

#include "cli/json_lines.h"
#include "discover/packing.h"
#include "os/thread.h"

#include <stdatomic.h>

enum { FILES_PER_PIECE = 16, USUAL_PIECE_SIZE = 96 << 10 };

typedef struct {
    Arena arena;
    Str text; // `ptr` is NULL until it is finished
} Piece;

typedef struct {
    Cli *cli;
    TestFileList files;
    Piece *pieces;
    size_t piece_count;
    atomic_size_t next_to_make;
    Mutex *lock; // for the output, the pieces' texts, and what follows
    size_t next_to_write;
} Listing;

static Str make_piece(const Listing *listing, Arena *scratch, size_t number) {
    Arena *arena = &listing->pieces[number].arena;
    StrBuf text = {arena, arena_alloc_raw(arena, USUAL_PIECE_SIZE), .capacity = USUAL_PIECE_SIZE};
    size_t first = number * FILES_PER_PIECE;
    for (size_t i = first; i < first + FILES_PER_PIECE && i < listing->files.count; i++) {
        json_add_file(&text, scratch, listing->cli->cwd,
                      unpack_tree(scratch, listing->files.items[i]));
        arena_reset(scratch);
    }
    return strbuf_str(&text);
}

// False once nothing more can be written.
static bool finish_piece(Listing *listing, size_t number, Str text) {
    Output *out = &listing->cli->out;
    mutex_lock(listing->lock);
    listing->pieces[number].text = text;
    for (; listing->next_to_write < listing->piece_count; listing->next_to_write++) {
        Piece *piece = &listing->pieces[listing->next_to_write];
        if (!piece->text.ptr) break;
        if (out->state == STREAM_OPEN) out->state = terminal_write(out->stream, piece->text);
        arena_free(&piece->arena);
    }
    bool is_open = out->state == STREAM_OPEN;
    mutex_unlock(listing->lock);
    return is_open;
}

static void work(void *context, size_t worker) {
    (void)worker;
    Listing *listing = context;
    ScopedArena scratch = {0};
    for (size_t at; (at = atomic_fetch_add(&listing->next_to_make, 1)) < listing->piece_count;) {
        if (!finish_piece(listing, at, make_piece(listing, &scratch, at))) break;
    }
}

void json_print_files(Cli *cli, TestFileList files) {
    size_t count = (files.count + FILES_PER_PIECE - 1) / FILES_PER_PIECE;
    Listing listing = {cli, files, arena_new_array(cli->arena, Piece, count), count,
                       .lock = mutex_new()};
    os_run_workers(size_min(count, os_core_count()), work, &listing);
    mutex_delete(listing.lock);
}
