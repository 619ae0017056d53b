// libFuzzer's way in. FUZZ_TARGET names the target, and differences go to FUZZ_DIFFERENCES.
#include "os/writing.h"
#include "targets.h"

#include <assert.h>
#include <stdlib.h>

enum { MOST_DIFFERENCES = 20000 };

static void save_difference(Arena *arena, Str input) {
    const char *folder = getenv("FUZZ_DIFFERENCES");
    assert(folder);
    Str path = str_format(arena, "%s/%u", folder, (unsigned)(str_hash(input) % MOST_DIFFERENCES));
    assert(!file_write(arena, path, input).code);
}

// NOLINTNEXTLINE(readability-identifier-naming)
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    const FuzzTarget *target = fuzz_targets;
    while (target->name && !str_is(str_from(getenv("FUZZ_TARGET")), target->name)) target++;
    assert(target->name);
    Arena arena = {0};
    Str input = {(const char *)bytes, size};
    if (!target->run(&arena, input)) save_difference(&arena, input);
    arena_free(&arena);
    return 0;
}
