#include "engine/narrowing.h"

#include "base/check_testing.h"

static unsigned bits_of(PositionList positions) {
    unsigned bits = 0;
    for (size_t i = 0; i < positions.count; i++) bits |= 1U << positions.items[i];
    return bits;
}

UNIT_TEST(finds_every_set_of_items_that_is_needed) {
    for (size_t count = 1; count <= 7; count++) {
        for (unsigned needed = 1; needed < 1U << count; needed++) {
            Narrowing narrowing = narrowing_new(*state, count);
            while (!narrowing_is_done(&narrowing))
                narrowing_take(&narrowing,
                               (bits_of(narrowing_trial(&narrowing)) & needed) == needed);
            assert_int_equal(bits_of(narrowing.kept), needed);
        }
    }
}
