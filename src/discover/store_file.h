// A file of the cache folder that belongs to one workspace and one build of jtr.
#pragma once

#include "base/pack.h"
#include "os/host.h"

typedef struct {
    Str cache_folder;
    Str root;
    Str path;
    size_t size; // when it was found
} StoreFile;

// `store` is a subfolder that os/cache_trim.c knows.
StoreFile store_file_find(Arena *out, Str cache_folder, const char *store, Str root);
// What follows the header. Nothing if the file is missing, damaged or someone else's.
Unpacker store_file_read(Arena *out, StoreFile file);
// Adds the header to an empty text.
void store_file_begin(StrBuf *text, StoreFile file);
void store_file_write(const Host *host, StoreFile file, StrBuf *text);
