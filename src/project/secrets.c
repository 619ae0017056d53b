#include "project/secrets.h"

#include "base/shell.h"

typedef struct TrackedPart {
    SecretSpan source;
    size_t offset; // in the text
    struct TrackedPart *previous;
} TrackedPart;

// The part of the span that lies in the text; its length is 0 if there is none.
static SecretSpan overlap(SecretSpan span, Str text) {
    uintptr_t start = (uintptr_t)span.start;
    uintptr_t text_start = (uintptr_t)text.ptr;
    if (start >= text_start + text.len || text_start >= start + span.len) return (SecretSpan){0};
    size_t skipped = start < text_start ? text_start - start : 0;
    Str rest = str_skip(text, start + skipped - text_start);
    return (SecretSpan){span.name, rest.ptr, str_slice(rest, 0, span.len - skipped).len};
}

void tracked_add(TrackedText *tracked, Str piece) {
    for (size_t i = 0; i < tracked->secrets->spans.count; i++) {
        SecretSpan span = overlap(tracked->secrets->spans.items[i], piece);
        if (!span.len) continue;
        TrackedPart *last = tracked->last;
        if (last && last->source.name.ptr == span.name.ptr &&
            last->source.start + last->source.len == span.start) {
            last->source.len += span.len;
            continue;
        }
        tracked->last = arena_new(tracked->text.arena, TrackedPart);
        *tracked->last =
            (TrackedPart){span, tracked->text.len + (size_t)(span.start - piece.ptr), last};
    }
    strbuf_add(&tracked->text, piece);
}

static void add_spans(Secrets *secrets, const TrackedPart *part, Str text) {
    if (!part) return;
    add_spans(secrets, part->previous, text);
    array_push(secrets->arena, &secrets->spans,
               (SecretSpan){part->source.name, text.ptr + part->offset, part->source.len});
}

Str tracked_finish(const TrackedText *tracked) {
    Str text = strbuf_str(&tracked->text);
    if (tracked->last) text = str_copy(tracked->secrets->arena, text);
    add_spans(tracked->secrets, tracked->last, text);
    return text;
}

Str secrets_keep(Secrets *secrets, Str name, Str value) {
    value = str_copy(secrets->arena, value);
    array_push(secrets->arena, &secrets->spans,
               (SecretSpan){str_copy(secrets->arena, name), value.ptr, value.len});
    return value;
}

Str secrets_join(Secrets *secrets, Str first, Str separator, Str second) {
    TrackedText joined = {secrets, .text.arena = secrets->arena};
    tracked_add(&joined, first);
    tracked_add(&joined, separator);
    tracked_add(&joined, second);
    return tracked_finish(&joined);
}

bool secrets_are_in(const Secrets *secrets, Str text) {
    for (size_t i = 0; i < secrets->spans.count; i++) {
        if (overlap(secrets->spans.items[i], text).len) return true;
    }
    return false;
}

// The spans of one text are in order.
Str secrets_mask(const Secrets *secrets, Str text) {
    StrBuf masked = {.arena = secrets->arena};
    for (size_t i = 0; i < secrets->spans.count; i++) {
        SecretSpan span = overlap(secrets->spans.items[i], text);
        if (!span.len) continue;
        size_t before = (size_t)(span.start - text.ptr);
        strbuf_add(&masked, str_slice(text, 0, before));
        strbuf_add(&masked, reference_to(secrets->arena, span.name));
        text = str_skip(text, before + span.len);
    }
    return masked.len ? str_concat(secrets->arena, strbuf_str(&masked), text) : text;
}

Str secrets_hide(const Secrets *secrets, Str text) {
    return references_spell(secrets->arena, secrets_mask(secrets, text));
}
