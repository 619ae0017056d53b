// Tracks which bytes of a script's words came from env files, so that they are never shown.
// Bytes are known by their address: a slice stays tracked, but a copy must be made here.
#pragma once

#include "base/str.h"

typedef struct {
    Str name; // of the variable
    const char *start;
    size_t len;
} SecretSpan;

typedef struct {
    Arena *arena; // holds every text that has a span
    Array(SecretSpan) spans;
} Secrets;

// A StrBuf that remembers the secrets in what is added to it.
typedef struct {
    Secrets *secrets;
    StrBuf text;
    struct TrackedPart *last;
} TrackedText;

void tracked_add(TrackedText *tracked, Str piece);
Str tracked_finish(const TrackedText *tracked);

// A tracked copy of the value of a variable from an env file.
Str secrets_keep(Secrets *secrets, Str name, Str value);
Str secrets_join(Secrets *secrets, Str first, Str separator, Str second);
bool secrets_are_in(const Secrets *secrets, Str text);
// The text with a reference (see base/shell.h) in place of each secret.
Str secrets_mask(const Secrets *secrets, Str text);
// The same with `${NAME}`, for a message.
Str secrets_hide(const Secrets *secrets, Str text);
