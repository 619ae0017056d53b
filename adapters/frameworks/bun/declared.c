#include "frameworks/bun/declared.h"

#include "base/display.h"
#include "base/number.h"

// The fields of a declaration, and the bits of its flags.
enum { TITLE, PARENT, LINE, TWIN, FLAGS, FIELD_COUNT };
enum { IS_SUITE = 1, IS_IDLE = 2, IS_UNPICKED = 4, IS_ROW = 8 };

#define SEPARATOR S(" > ")

typedef struct {
    DeclaredList tests;
    size_t first_open; // those before it have their verdicts
} Namesakes;

static void add_name(Declarations *declarations, Map *map, Str name, Declared *test) {
    Namesakes *namesakes = map_add(&declarations->arena, map, name, sizeof(Namesakes));
    array_push(&declarations->arena, &namesakes->tests, test);
}

// Bun leaves out the suites that have no title.
static Str name_of(Arena *out, const Declared *parent, Str title, bool is_suite) {
    title = display_without_colours(out, title);
    if (!parent || !parent->name.len) return title;
    if (is_suite && !title.len) return parent->name;
    return str_join(out, (StrList){(Str[]){parent->name, title}, 2, 2}, SEPARATOR);
}

static void add(Declarations *declarations, const Json *fields) {
    Arena *arena = &declarations->arena;
    double outer = fields[PARENT].number;
    const Declared *parent = outer >= 0 && outer < (double)declarations->all.count
                                 ? declarations->all.items[(size_t)outer]
                                 : NULL;
    unsigned flags = (unsigned)fields[FLAGS].number;
    Str title = str_copy(arena, fields[TITLE].string);
    Declared *made = arena_new(arena, Declared);
    *made = (Declared){.key = declarations->all.count,
                       .name = name_of(arena, parent, title, flags & IS_SUITE),
                       .line = (uint32_t)fields[LINE].number,
                       .twin = (int64_t)fields[TWIN].number,
                       .is_suite = flags & IS_SUITE,
                       .is_predicted = (flags & IS_ROW) || (parent && parent->is_predicted),
                       .is_idle = flags & IS_IDLE,
                       .is_unpicked = flags & IS_UNPICKED};
    if (parent) array_append(arena, &made->titles, parent->titles);
    array_push(arena, &made->titles, title);
    array_push(arena, &declarations->all, made);
    if (made->is_suite) return;
    add_name(declarations, &declarations->by_name, made->name, made);
    if (!title.len)
        add_name(declarations, &declarations->by_name, str_concat(arena, made->name, UNNAMED),
                 made);
    for (size_t at = 0; (at = str_find(made->name, S("\n"), at)) != STR_NOT_FOUND; at++)
        add_name(declarations, &declarations->by_start, str_slice(made->name, 0, at), made);
}

void declarations_add(Declarations *declarations, const Json *list) {
    for (size_t i = 0; list && i < list->count; i++) {
        if (list->items[i].count == FIELD_COUNT) add(declarations, list->items[i].items);
    }
}

Declared *declarations_guess(Declarations *declarations, Str name) {
    Arena *arena = &declarations->arena;
    Declared *test = arena_new(arena, Declared);
    *test = (Declared){.name = str_copy(arena, name), .twin = -1};
    for (size_t at = 0, end = 0; end != STR_NOT_FOUND; at = end + SEPARATOR.len) {
        end = str_find(test->name, SEPARATOR, at);
        array_push(arena, &test->titles, str_slice(test->name, at, end));
    }
    return test;
}

Declared *declarations_at(const Declarations *declarations, Str key) {
    int64_t index = str_to_count(str_trim(key), INT32_MAX);
    return index >= 0 && (size_t)index < declarations->all.count ? declarations->all.items[index]
                                                                 : NULL;
}

StrList declarations_suite(const Declarations *declarations, Str name) {
    for (size_t i = 0; name.len && i < declarations->all.count; i++) {
        const Declared *suite = declarations->all.items[i];
        if (suite->is_suite && str_eq(suite->name, name)) return suite->titles;
    }
    return (StrList){0};
}

typedef enum { NO_FIT, AGAINST_MODE, BY_MODE, AGAINST_BODY, BY_START, BY_BODY } Fit;

static Fit fit_of(const Declared *test, VerdictKind kind) {
    if (test->verdict != VERDICT_NONE) return NO_FIT;
    bool is_idle = kind == VERDICT_SKIP || kind == VERDICT_TODO;
    if (test->body == BODY_UNSEEN) {
        if (kind == VERDICT_PASS) return NO_FIT;
        return test->is_idle == is_idle ? BY_MODE : AGAINST_MODE;
    }
    if (kind == VERDICT_SKIP) return NO_FIT;
    if (test->body == BODY_STARTED) return BY_START;
    return (test->body == BODY_SUCCEEDED) == (kind == VERDICT_PASS) ? BY_BODY : AGAINST_BODY;
}

typedef struct {
    Declared *test;
    Fit fit;
} Choice;

// Where two fit equally well, the one that was declared first runs first.
static Choice choose(const Map *map, Str name, VerdictKind kind, Choice best) {
    Namesakes *namesakes = map_get(map, name);
    if (!namesakes) return best;
    DeclaredList tests = namesakes->tests;
    while (namesakes->first_open < tests.count && tests.items[namesakes->first_open]->verdict)
        namesakes->first_open++;
    Fit most = kind == VERDICT_SKIP ? BY_MODE : BY_BODY;
    for (size_t i = namesakes->first_open; i < tests.count; i++) {
        Choice choice = {tests.items[i], fit_of(tests.items[i], kind)};
        if (choice.fit > best.fit ||
            (best.test && choice.fit == best.fit && choice.test->key < best.test->key))
            best = choice;
        if (choice.fit == most) break;
    }
    return best;
}

NameMatch declarations_match(Declarations *declarations, Verdict verdict) {
    Choice whole = choose(&declarations->by_name, verdict.name, verdict.kind, (Choice){0});
    // A title may itself end like a duration.
    if (verdict.text.len > verdict.name.len)
        whole = choose(&declarations->by_name, verdict.text, verdict.kind, whole);
    Choice best = choose(&declarations->by_start, verdict.text, verdict.kind, whole);
    return best.test == whole.test ? (NameMatch){whole.test, false} : (NameMatch){NULL, true};
}

const Declared *declarations_sole(const Declarations *declarations, Verdict verdict) {
    const Namesakes *named = map_get(&declarations->by_name, verdict.name);
    const Namesakes *whole =
        verdict.text.len > verdict.name.len ? map_get(&declarations->by_name, verdict.text) : NULL;
    if (!named || whole || named->tests.count > 1 || str_ends_with(verdict.name, UNNAMED) ||
        map_get(&declarations->by_start, verdict.text))
        return NULL;
    return named->tests.items[0]->verdict ? NULL : named->tests.items[0];
}

void declared_write(JsonWriter *json, const Declared *test) {
    json_write_strings(json, "titles", test->titles);
    if (test->twin < 0) return;
    StrBuf key = {.arena = json->out->arena};
    number_add(&key, (double)test->key);
    json_write_string(json, "key", strbuf_str(&key));
    json_write_number(json, "twin", (double)test->twin);
    json_write_number(json, "line", test->line);
}
