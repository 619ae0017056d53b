// An event is V8's header, a length of four bytes, and that many bytes which V8 serialized. Those
// begin with the header again.
#include "frameworks/node/events.h"

enum { MARK = 0xff, HEADER = 2, PREFIX = HEADER + 4, NEWEST_FORMAT = 0x1f };

typedef struct {
    unsigned char start[PREFIX + HEADER]; // of what may be an event
    size_t start_length;
    size_t missing; // bytes of the event that is being read
    StrBuf event;
    bool has_failure;
} Sieve;

static bool may_start_event(const Sieve *sieve) {
    size_t last = sieve->start_length - 1;
    if (last == 1) return sieve->start[1] <= NEWEST_FORMAT && sieve->start[1] != '\n';
    return last < PREFIX || sieve->start[last] == sieve->start[last - PREFIX];
}

// V8 writes a string as a quote, its length and its text.
static bool is_failure(Str event) {
    return str_starts_with(event, S("o\"\004type\"\011test:fail")) &&
           !str_contains(event, S("\"\004todo")) && !str_contains(event, S("\"\004skip"));
}

static void take_event(Sieve *sieve, Str *bytes) {
    Str part = str_slice(*bytes, 0, sieve->missing < bytes->len ? sieve->missing : bytes->len);
    *bytes = str_skip(*bytes, part.len);
    sieve->missing -= part.len;
    strbuf_add(&sieve->event, part);
    if (sieve->missing) return;
    sieve->has_failure |= is_failure(strbuf_str(&sieve->event));
    sieve->event.len = 0;
}

// Returns the bytes that were held back, if they turn out to be output.
static Str take_start(Sieve *sieve, Str *bytes) {
    sieve->start[sieve->start_length++] = (unsigned char)bytes->ptr[0];
    if (!may_start_event(sieve)) {
        Str held = {(const char *)sieve->start, sieve->start_length - 1};
        sieve->start_length = 0;
        return held;
    }
    *bytes = str_skip(*bytes, 1);
    if (sieve->start_length < sizeof sieve->start) return S("");
    size_t length = 0;
    for (size_t i = HEADER; i < PREFIX; i++) length = length << 8 | sieve->start[i];
    sieve->missing = length > HEADER ? length - HEADER : 0;
    sieve->start_length = 0;
    return S("");
}

static Str take(void *state, Str *bytes) {
    Sieve *sieve = state;
    if (sieve->missing) {
        take_event(sieve, bytes);
        return S("");
    }
    if (sieve->start_length || (unsigned char)bytes->ptr[0] == MARK)
        return take_start(sieve, bytes);
    const char *mark = memchr(bytes->ptr, MARK, bytes->len);
    Str text = str_slice(*bytes, 0, mark ? (size_t)(mark - bytes->ptr) : bytes->len);
    *bytes = str_skip(*bytes, text.len);
    return text;
}

// It counts only after exit code 0, which a failure of the file's own tests would have changed.
static Str failure(const void *state) {
    const Sieve *sieve = state;
    return sieve->has_failure ? S("passed on a failed test from a worker or a child process")
                              : S("");
}

OutputSieve node_event_sieve(Arena *arena) {
    Sieve *sieve = arena_new(arena, Sieve);
    sieve->event.arena = arena;
    return (OutputSieve){sieve, take, failure};
}
