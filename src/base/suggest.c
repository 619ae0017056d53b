#include "base/suggest.h"

enum { LONGEST_WORD = 32, SHORTEST_PREFIX = 3 };

// Insertions, deletions, replacements and swaps of neighbours.
static size_t edit_distance(Str a, Str b) {
    size_t cost[LONGEST_WORD + 1][LONGEST_WORD + 1] = {0};
    for (size_t i = 0; i <= a.len; i++) cost[i][0] = i;
    for (size_t j = 0; j <= b.len; j++) cost[0][j] = j;
    for (size_t i = 1; i <= a.len; i++) {
        for (size_t j = 1; j <= b.len; j++) {
            size_t best = size_min(cost[i - 1][j], cost[i][j - 1]) + 1;
            best = size_min(best, cost[i - 1][j - 1] +
                                      (ascii_lower(a.ptr[i - 1]) != ascii_lower(b.ptr[j - 1])));
            if (i > 1 && j > 1 && a.ptr[i - 1] == b.ptr[j - 2] && a.ptr[i - 2] == b.ptr[j - 1])
                best = size_min(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    }
    return cost[a.len][b.len];
}

void suggestion_consider(Suggestion *suggestion, const char *candidate) {
    Str typed = suggestion->typed;
    Str word = str_from(candidate);
    if (typed.len > LONGEST_WORD || word.len > LONGEST_WORD) return;
    size_t distance = edit_distance(typed, word);
    bool is_near = distance <= (word.len + 1) / 3 ||
                   (size_min(typed.len, word.len) >= SHORTEST_PREFIX &&
                    (str_starts_with(word, typed) || str_starts_with(typed, word)));
    if (!is_near || (suggestion->best && suggestion->distance <= distance)) return;
    suggestion->best = candidate;
    suggestion->distance = distance;
}
