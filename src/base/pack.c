#include "base/pack.h"

void pack_number(StrBuf *out, uint64_t number) {
    char digits[PACK_LONGEST_NUMBER];
    size_t count = 0;
    for (; number >= PACK_MORE_DIGITS; number >>= PACK_DIGIT_BITS)
        digits[count++] = (char)(number | PACK_MORE_DIGITS);
    digits[count++] = (char)number;
    strbuf_add(out, (Str){digits, count});
}

void pack_digest(StrBuf *out, uint64_t digest) {
    strbuf_add(out, (Str){(const char *)&digest, sizeof(digest)});
}

// With a NUL, so that an unpacked text is as good as a copy.
void pack_text(StrBuf *out, Str text) {
    pack_number(out, text.len);
    strbuf_add(out, text);
    strbuf_add_byte(out, '\0');
}

void pack_text_after(StrBuf *out, Str text, Str before) {
    size_t shared = 0;
    while (shared < text.len && shared < before.len && text.ptr[shared] == before.ptr[shared])
        shared++;
    pack_number(out, shared);
    pack_text(out, str_skip(text, shared));
}

void pack_begin_sealed(StrBuf *out) {
    pack_digest(out, 0);
}

Str pack_seal(StrBuf *out) {
    uint64_t checksum = str_hash(str_skip(strbuf_str(out), sizeof(checksum)));
    memcpy(out->ptr, &checksum, sizeof(checksum));
    return strbuf_str(out);
}

Unpacker unpack_sealed(Str sealed) {
    Unpacker in = {.rest = sealed};
    uint64_t checksum = unpack_digest(&in);
    if (checksum != str_hash(in.rest)) unpack_fail(&in);
    return in;
}

void unpack_fail(Unpacker *in) {
    *in = (Unpacker){S(""), .has_failed = true};
}

static Str take(Unpacker *in, size_t count) {
    Str taken = {in->rest.ptr, count};
    in->rest = (Str){in->rest.ptr + count, in->rest.len - count};
    return taken;
}

size_t unpack_count(Unpacker *in) {
    uint64_t count = unpack_number(in);
    if (count <= in->rest.len) return (size_t)count;
    unpack_fail(in);
    return 0;
}

uint64_t unpack_digest(Unpacker *in) {
    uint64_t digest = 0;
    if (in->rest.len < sizeof(digest))
        unpack_fail(in);
    else
        memcpy(&digest, take(in, sizeof(digest)).ptr, sizeof(digest));
    return digest;
}

Str unpack_text(Unpacker *in) {
    uint64_t len = unpack_number(in);
    if (len < in->rest.len) return (Str){take(in, len + 1).ptr, len};
    unpack_fail(in);
    return S("");
}

Str unpack_text_after(Unpacker *in, Arena *out, Str before) {
    Str shared = str_slice(before, 0, unpack_number(in));
    return str_concat(out, shared, unpack_text(in));
}
