// The store's bytes. Numbers take seven bits to a byte, so counts stay small in memory too.
#pragma once

#include "coverage/merge.h"
#include "coverage/store.h"

typedef struct {
    Str rest;
    bool is_damaged; // all that is read from then on is empty
} Decoder;

void encode_number(StrBuf *out, uint64_t number);
uint64_t decode_number(Decoder *in);

void encode_trace(StrBuf *out, const Trace *trace);
// Paths borrow from the bytes.
Trace decode_trace(Arena *out, Decoder *in);

// Counts are any number of these, one after another.
void encode_counts(StrBuf *out, ToolId tool, const FileCoverage *file);
// False at the end, or at damage. Paths and names borrow from the bytes.
bool decode_counts(Arena *out, Decoder *in, ToolId *tool, FileCoverage *file);

// Puts a checksum before the bytes, and checks and removes it.
Str seal(Arena *out, Str bytes);
Decoder unseal(Str sealed);
