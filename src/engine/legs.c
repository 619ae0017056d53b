#include "engine/legs.h"

#include "base/path.h"

#include <stdlib.h>

// The suites of one package share a place.
static int compare_places(const Turn *a, const Turn *b) {
    if (a->outer != b->outer) return a->outer < b->outer ? -1 : 1;
    if (a->place != b->place) return a->place < b->place ? -1 : 1;
    return str_compare(a->lone, b->lone);
}

static int compare_launches(const void *a, const void *b) {
    return compare_places(&(*(const Launch *const *)a)->turn, &(*(const Launch *const *)b)->turn);
}

// The launches of the outermost script that hands over to packages, in its order.
static LaunchList in_turn(Arena *out, LaunchList launches) {
    Str script = {0};
    for (size_t i = 0; i < launches.count; i++) {
        Str home = launches.items[i]->turn.script;
        if (home.len && !str_eq(home, launches.items[i]->package) &&
            (!script.len || home.len < script.len))
            script = home;
    }
    LaunchList own = {0};
    for (size_t i = 0; script.len && i < launches.count; i++) {
        if (str_eq(launches.items[i]->turn.script, script))
            array_push(out, &own, launches.items[i]);
    }
    array_sort(own, compare_launches);
    return own;
}

// `seen` has the steps of the earlier launches, and gains those of this one.
static bool prepares(Arena *out, const Launch *launch, StepList *seen) {
    bool has_own = launch->script && (launch->script->has_steps || launch->script->is_test);
    for (size_t i = 0; i < launch->steps.count; i++) {
        const Step *step = &launch->steps.items[i];
        if (!step->is_of_script || step->only_for_folder.len || steps_contain(*seen, step))
            continue;
        array_push(out, seen, *step);
        has_own = true;
    }
    return has_own;
}

// A script in its shell runs after the direct starts of its leg, so one that prepares ends it.
Leg *legs_find(Arena *out, LaunchList launches) {
    launches = in_turn(out, launches);
    Leg *first = NULL;
    Leg *last = NULL;
    StepList seen = {0};
    bool is_closed = true;
    for (size_t i = 0; i < launches.count;) {
        const Turn *turn = &launches.items[i]->turn;
        bool opens = is_closed;
        is_closed = false;
        for (; i < launches.count && compare_places(turn, &launches.items[i]->turn) == 0; i++) {
            bool has_own = prepares(out, launches.items[i], &seen);
            opens |= has_own;
            is_closed |= has_own && launches.items[i]->script;
        }
        if (!opens) continue;
        Leg *leg = arena_copy(out, (Leg){*turn, .number = last ? last->number + 1 : 0});
        if (last) last->next = leg;
        if (!first) first = leg;
        last = leg;
    }
    return first == last ? NULL : first;
}

Leg *leg_of(const Leg *legs, const Launch *launch) {
    bool has_turn = str_eq(launch->turn.script, legs->first.script);
    while (legs->next && (!has_turn || compare_places(&launch->turn, &legs->next->first) >= 0))
        legs = legs->next;
    return (Leg *)legs;
}

void leg_add_path(Arena *out, Leg *leg, Str path) {
    if (path.len && !path_is_inside_any(path, leg->paths)) array_push(out, &leg->paths, path);
}

PickList leg_picks(Arena *out, const Leg *leg, PickList picks) {
    PickList kept = {0};
    for (size_t i = 0; i < picks.count; i++) {
        Pick pick = picks.items[i];
        if (path_is_inside_any(pick.path, leg->paths)) {
            array_push(out, &kept, pick);
            continue;
        }
        for (size_t j = 0; j < leg->paths.count; j++) {
            Str path = leg->paths.items[j];
            if (path_is_inside(path, pick.path))
                array_push(out, &kept, (Pick){.path = path, .label = path});
        }
    }
    return kept;
}
