#include "base/check_testing.h"
#include "base/percent.h"

static void encodes_all_but_the_kept(void **state) {
    StrBuf url = {.arena = *state};
    percent_add_file_url(&url, S("C:/a b/\xC3\xA9%\0"), "/:");
    assert_str(state, strbuf_str(&url), "file:///C:/a%20b/%C3%A9%25%00");
}

static void decodes_only_whole_escapes(void **state) {
    assert_str(state, percent_decode(*state, S("a%20%c3%A9%2g%%4")), "a \xC3\xA9%2g%%4");
    assert_str(state, percent_decode(*state, S("%41")), "A");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(encodes_all_but_the_kept),
        arena_test(decodes_only_whole_escapes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
