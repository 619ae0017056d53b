#include "engine/narrowing.h"

Narrowing narrowing_new(Arena *arena, size_t count) {
    Narrowing narrowing = {arena, .parts = 2};
    for (size_t i = 0; i < count; i++) array_push(arena, &narrowing.kept, i);
    return narrowing;
}

bool narrowing_is_done(const Narrowing *narrowing) {
    return narrowing->parts > narrowing->kept.count;
}

PositionList narrowing_trial(const Narrowing *narrowing) {
    PositionList trial = {0};
    PositionList kept = narrowing->kept;
    for (size_t i = 0; i < kept.count; i++) {
        bool is_in_part = i * narrowing->parts / kept.count == narrowing->next % narrowing->parts;
        if (is_in_part == (narrowing->next < narrowing->parts))
            array_push(narrowing->arena, &trial, kept.items[i]);
    }
    return trial;
}

void narrowing_take(Narrowing *narrowing, bool has_effect) {
    size_t parts = narrowing->parts;
    if (has_effect) {
        narrowing->kept = narrowing_trial(narrowing);
        narrowing->parts = narrowing->next < parts ? 2 : parts - 1;
        narrowing->next = 0;
        return;
    }
    // Of two parts, each is the list without the other.
    if (++narrowing->next < (parts == 2 ? 2 : parts * 2)) return;
    size_t count = narrowing->kept.count;
    narrowing->parts = parts < count && parts * 2 > count ? count : parts * 2;
    narrowing->next = 0;
}
