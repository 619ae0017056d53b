// Console output, held until it is known whether to show it. As a rule only its ends are kept.
#pragma once

#include "base/page.h"

// The zero value is empty. It must not move once it holds text.
typedef struct {
    Arena arena;
    StrBuf head;
    StrBuf tail;
    size_t lost; // bytes between the two
    bool keeps_all;
} Capture;

void capture_add(Capture *capture, Str text);
// Leaves it empty.
void capture_free(Capture *capture);
void capture_show(const Capture *capture, Page *page, Arena *scratch, size_t indent);

static inline bool capture_is_empty(const Capture *capture) {
    return capture->head.len == 0;
}
