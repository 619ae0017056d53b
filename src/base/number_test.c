#include "base/check_testing.h"
#include "base/number.h"

#include <math.h>

UNIT_TEST(writes_the_shortest_digits) {
    static const struct {
        double number;
        const char *text;
    } cases[] = {
        {-0.0, "0"},
        {-42, "-42"},
        {0.1 + 0.2, "0.30000000000000004"},
        {123.456, "123.456"},
        {1e20, "100000000000000000000"},
        {1e21, "1e+21"},
        {1e-6, "0.000001"},
        {-1.5e-7, "-1.5e-7"},
        {5e-324, "5e-324"},
        {0x1p-44, "5.684341886080802e-14"},
        {0x1p64, "18446744073709552000"},
        {NAN, "NaN"},
        {-INFINITY, "-Infinity"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_str(state, number_to_text(*state, cases[i].number), cases[i].text);
}

UNIT_TEST(reads_in_three_ways) {
    // The text, then Number, parseFloat and parseInt of it.
    static const char *const cases[][4] = {
        {" ", "0", "NaN", "NaN"},
        {"\u00A0-7.5\n", "-7.5", "-7.5", "-7"},
        {"0x1f", "31", "0", "31"},
        {"-0x1f", "NaN", "0", "-31"},
        {"0b11", "3", "0", "0"},
        {"0x", "NaN", "0", "NaN"},
        {"1e3", "1000", "1000", "1"},
        {"1e+", "NaN", "1", "1"},
        {".5", "0.5", "0.5", "NaN"},
        {"5.", "5", "5", "5"},
        {".", "NaN", "NaN", "NaN"},
        {"12px", "NaN", "12", "12"},
        {"+Infinity", "Infinity", "Infinity", "NaN"},
        {"inf", "NaN", "NaN", "NaN"},
        {"0x2000000000000100001", "9.444732965739293e+21", "0", "9.444732965739293e+21"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Str text = str_from(cases[i][0]);
        assert_str(state, number_to_text(*state, number_from_text(text)), cases[i][1]);
        assert_str(state, number_to_text(*state, number_parse_float(text)), cases[i][2]);
        assert_str(state, number_to_text(*state, number_parse_int(text, 0)), cases[i][3]);
    }
    assert_true(number_parse_int(S("zZ"), 36) == 1295);
    assert_true(isnan(number_parse_int(S("1"), 37)));
}
