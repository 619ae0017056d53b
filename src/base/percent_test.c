#include "base/check_testing.h"
#include "base/percent.h"

UNIT_TEST(encodes_all_but_the_kept) {
    StrBuf url = {.arena = *state};
    percent_add_file_url(&url, S("C:/a b/\xC3\xA9%\0"), "/:");
    assert_str(state, strbuf_str(&url), "file:///C:/a%20b/%C3%A9%25%00");
}

UNIT_TEST(decodes_only_whole_escapes) {
    assert_str(state, percent_decode(*state, S("a%20%c3%A9%2g%%4")), "a \xC3\xA9%2g%%4");
    assert_str(state, percent_decode(*state, S("%41")), "A");
}
