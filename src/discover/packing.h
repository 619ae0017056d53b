// The compact binary form of the cache. Only the build that wrote it reads it.
#pragma once

#include "discover/tree.h"

void pack_number(StrBuf *out, uint64_t number);
void pack_digest(StrBuf *out, uint64_t digest);
void pack_text(StrBuf *out, Str text);
// Leaves out the start that the text shares with the one before it.
void pack_text_after(StrBuf *out, Str text, Str before);
// Its tests and problems, but neither its path nor its project.
void pack_tree(StrBuf *out, const TestFile *file);

// Past the end, or after anything that makes no sense, it gives zeros and empty texts.
typedef struct {
    Str rest;
    bool has_failed;
} Unpacker;

uint64_t unpack_number(Unpacker *in);
// A number of items that follow, each of at least one byte.
size_t unpack_count(Unpacker *in);
uint64_t unpack_digest(Unpacker *in);
// Borrowed from the packed bytes.
Str unpack_text(Unpacker *in);
Str unpack_text_after(Unpacker *in, Arena *out, Str before);
// The file with its tests and problems, which borrow from it; the file itself if it is not packed.
const TestFile *unpack_tree(Arena *out, const TestFile *packed);
