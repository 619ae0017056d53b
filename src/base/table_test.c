#include "base/check_testing.h"
#include "base/table.h"

UNIT_TEST(agrees_with_an_array_as_records_come_and_go) {
    enum { KEYS = 97, STEPS = 20000 };
    bool is_present[KEYS] = {0};
    size_t count = 0;
    Table table = {0};
    uint32_t random = 1;
    for (int step = 0; step < STEPS; step++) {
        random = random * 1664525 + 1013904223;
        size_t number = (random >> 16) % KEYS;
        Str key = str_format(*state, "key %zu", number);
        size_t *record = table_get(&table, key);
        assert_int_equal(record != NULL, is_present[number]);
        if (record) {
            assert_int_equal(*record, number);
            assert_true(str_eq(table_key(record), key));
            table_remove(&table, record);
        } else {
            *(size_t *)table_add(&table, key, sizeof(size_t)) = number;
        }
        is_present[number] = !is_present[number];
        count = is_present[number] ? count + 1 : count - 1;
    }
    assert_int_equal(table_records(*state, &table).count, count);
    table_free(&table);
    assert_null(table_get(&table, S("key 1")));
}
