#include "frameworks/node/events.h"

#include "base/check_testing.h"

#define EVENT(length, body) "\xff\x0f\0\0\0" length "\xff\x0f" body
#define PASS EVENT("\024", "o\"\004type\"\011test:pass")
#define FAIL EVENT("\024", "o\"\004type\"\011test:fail")
#define TODO EVENT("\032", "o\"\004type\"\011test:fail\"\004todo")

// However the bytes are cut into chunks.
static void check(Str bytes, Str output, bool has_failure) {
    for (size_t size = 1; size <= bytes.len; size++) {
        Arena arena = {0};
        OutputSieve sieve = node_event_sieve(&arena);
        StrBuf kept = {.arena = &arena};
        for (size_t at = 0; at < bytes.len; at += size) {
            Str chunk = str_slice(bytes, at, at + size < bytes.len ? at + size : bytes.len);
            while (chunk.len) strbuf_add(&kept, sieve.take(sieve.state, &chunk));
        }
        assert_true(str_eq(strbuf_str(&kept), output));
        assert_int_equal(sieve.failure(sieve.state).len > 0, has_failure);
        arena_free(&arena);
    }
}

static void takes_events_out(void **state) {
    (void)state;
    check(S("one" PASS TODO "two\n" PASS), S("onetwo\n"), false);
    check(S(FAIL "\xff" PASS "two"), S("\xfftwo"), true);
}

static void keeps_other_bytes(void **state) {
    (void)state;
    Str bytes = S("\xff\n\xff\xd8 \xff\x0f not an event\n");
    check(bytes, bytes, false);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(takes_events_out),
        cmocka_unit_test(keeps_other_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
