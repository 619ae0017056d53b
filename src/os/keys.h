// Key presses from standard input: a terminal, which is put into raw mode, or a pipe.
#pragma once

#include <stdbool.h>
#include <uv.h>

enum {
    KEY_INTERRUPT = 3,
    KEY_END_OF_INPUT = 4,
    KEY_LINE_END = 30, // after other keys that a script sends, where it is not Enter
};

typedef struct Keys Keys;

// NULL when there is nothing to read keys from. An escape sequence gives no key.
Keys *keys_open(uv_loop_t *loop, void (*on_key)(void *context, char key), void *context);
bool keys_are_typed(const Keys *keys);
// Restores the terminal. The loop must run once more to release the rest.
void keys_close(Keys *keys);
