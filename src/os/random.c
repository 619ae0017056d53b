#include "os/random.h"

#include <uv.h>

Str random_token(Arena *out) {
    uint64_t random = uv_hrtime();
    (void)uv_random(NULL, NULL, &random, sizeof(random), 0, NULL); // the clock will do otherwise
    return str_format(out, "%016llx", (unsigned long long)random);
}
