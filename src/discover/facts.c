#include "discover/facts.h"

#include "base/map.h"
#include "discover/reading.h"
#include "os/stamp.h"
#include "os/thread.h"

#include <stdatomic.h>
#include <stdlib.h>

// ASK_ALL stands for other facts, so that the files which share a thousand need only name one.
typedef enum { ASK_TEXT, ASK_ENTRIES, ASK_KIND, ASK_REAL_PATH, ASK_VARIABLE, ASK_ALL } Question;
typedef enum { UNCHECKED, HOLDS, BROKEN } Check;

typedef struct Fact Fact;
struct Fact {
    Str subject; // a path, or the name of a variable
    uint64_t answer;
    uint64_t stamp; // of a file, taken before it was read
    Fact *next;     // another new one about the same subject
    uint32_t number;
    uint32_t kept_as; // its number in the next book, plus 1
    Question question;
    FactList members; // of ASK_ALL; each has a lower number than this one
};

// A workspace has several old facts for each file, so they stay packed until they are checked.
typedef struct {
    uint32_t at; // in FactBook.packed
    _Atomic uint8_t checked;
} OldFact;

struct FactBook {
    const Host *host;
    Str packed;
    StrList prefixes; // of the subjects, each up to its last slash
    OldFact *old;
    size_t old_count;
    _Atomic uint64_t *new_stamps; // for each old fact
    uint32_t *old_kept_as;
    atomic_bool has_new_stamps;
    Mutex *lock; // for all that follows
    Arena arena;
    Array(Fact *) added; // numbered after the old ones
    Map by_subject;      // the latest of those added
    Array(const Fact *) kept;
};

FactBook *fact_book_new(const Host *host) {
    Arena arena = {0};
    FactBook *book = arena_new(&arena, FactBook);
    *book = (FactBook){.host = host, .lock = mutex_new(), .arena = arena};
    return book;
}

void fact_book_delete(FactBook *book) {
    if (!book) return;
    mutex_delete(book->lock);
    free((void *)book->new_stamps);
    free(book->old_kept_as);
    arena_free(&book->arena);
}

void fact_book_unpack(FactBook *book, Unpacker *in) {
    book->old_count = unpack_count(in);
    book->old = arena_new_array(&book->arena, OldFact, book->old_count);
    // Most scans never write to these two arrays, whose pages then take no memory.
    book->new_stamps = heap_alloc(book->old_count * sizeof(uint64_t));
    book->old_kept_as = heap_alloc(book->old_count * sizeof(uint32_t));
    book->packed = in->rest;
    for (size_t i = 0; i < book->old_count; i++) {
        book->old[i].at = (uint32_t)(book->packed.len - in->rest.len);
        unpack_text(in);
    }
    Str prefix = {0};
    for (size_t left = unpack_count(in); left > 0; left--) {
        prefix = unpack_text_after(in, &book->arena, prefix);
        array_push(&book->arena, &book->prefixes, prefix);
    }
}

static Fact old_fact(const FactBook *book, Arena *out, uint32_t number) {
    Unpacker in = {
        .rest = unpack_text(&(Unpacker){.rest = str_skip(book->packed, book->old[number].at)})};
    uint64_t prefix = unpack_number(&in);
    Fact fact = {.number = number, .question = (Question)unpack_number(&in)};
    fact.answer = unpack_number(&in);
    if (fact.question == ASK_TEXT) fact.stamp = unpack_digest(&in);
    while (fact.question == ASK_ALL && in.rest.len > 0 && !in.has_failed)
        array_push(out, &fact.members, (uint32_t)unpack_number(&in));
    fact.subject = str_concat(
        out, prefix < book->prefixes.count ? book->prefixes.items[prefix] : S(""), in.rest);
    return fact;
}

typedef struct {
    Arena *arena;
    StrList list;
    Map numbers;
} Prefixes;

static size_t prefix_number(Prefixes *prefixes, Str prefix) {
    size_t *number = map_get(&prefixes->numbers, prefix);
    if (number) return *number;
    number = arena_new(prefixes->arena, size_t);
    *number = prefixes->list.count;
    array_push(prefixes->arena, &prefixes->list, prefix);
    map_put(prefixes->arena, &prefixes->numbers, prefix, number);
    return *number;
}

static void pack_fact(StrBuf *out, Prefixes *prefixes, const Fact *fact) {
    size_t slash = str_find_last(fact->subject, '/');
    size_t name = slash == STR_NOT_FOUND ? 0 : slash + 1;
    pack_number(out, prefix_number(prefixes, str_slice(fact->subject, 0, name)));
    pack_number(out, fact->question);
    pack_number(out, fact->answer);
    if (fact->question == ASK_TEXT) pack_digest(out, fact->stamp);
    for (size_t i = 0; i < fact->members.count; i++) pack_number(out, fact->members.items[i]);
    strbuf_add(out, str_skip(fact->subject, name));
}

void fact_book_pack_kept(const FactBook *book, StrBuf *out) {
    Arena scratch = {0};
    Prefixes prefixes = {.arena = &scratch};
    StrBuf fact = {.arena = &scratch};
    pack_number(out, book->kept.count);
    for (size_t i = 0; i < book->kept.count; i++) {
        fact.len = 0;
        pack_fact(&fact, &prefixes, book->kept.items[i]);
        pack_text(out, strbuf_str(&fact));
    }
    pack_number(out, prefixes.list.count);
    for (size_t i = 0; i < prefixes.list.count; i++)
        pack_text_after(out, prefixes.list.items[i], i ? prefixes.list.items[i - 1] : S(""));
    arena_free(&scratch);
}

static uint64_t digest_of_file(FileResult file) {
    return file.error.code ? ~str_hash(file.error.message) : str_hash(file.text);
}

static uint64_t digest_of_value(Str value) {
    return value.ptr ? str_hash(value) | 1 : 0;
}

// A file that could not be read is tried again each time, as the cause may lie elsewhere.
static FileResult read_stamped(const Host *host, Arena *out, Str path, uint64_t *stamp) {
    FileResult file = host->read_file(host, out, path);
    if (file.error.code) *stamp = STAMP_NONE;
    return file;
}

static bool text_holds(FactBook *book, Arena *scratch, const Fact *fact) {
    uint64_t stamp = file_stamp(fact->subject);
    if (stamp != STAMP_NONE && stamp == fact->stamp) return true;
    if (digest_of_file(read_stamped(book->host, scratch, fact->subject, &stamp)) != fact->answer)
        return false;
    if (stamp != STAMP_NONE) {
        book->new_stamps[fact->number] = stamp;
        book->has_new_stamps = true;
    }
    return true;
}

static bool all_hold(FactBook *book, const Fact *group) {
    ScopedArena scratch = {0};
    for (size_t i = 0; i < group->members.count; i++) {
        uint32_t member = group->members.items[i];
        if (member >= group->number || !fact_holds(book, &scratch, member)) return false;
    }
    return true;
}

static bool check(FactBook *book, Arena *scratch, const Fact *fact) {
    const Host *host = book->host;
    Str subject = fact->subject;
    switch (fact->question) {
    case ASK_TEXT: return text_holds(book, scratch, fact);
    case ASK_ENTRIES:
        return folder_digest(host->read_folder(host, scratch, subject)) == fact->answer;
    case ASK_KIND: return host->kind_of(host, subject) == fact->answer;
    case ASK_REAL_PATH: return str_hash(host->real_path(host, scratch, subject)) == fact->answer;
    case ASK_VARIABLE:
        return digest_of_value(host->variable(host, scratch, subject)) == fact->answer;
    case ASK_ALL: return all_hold(book, fact);
    }
    return false;
}

bool fact_holds(FactBook *book, Arena *scratch, uint32_t fact) {
    if (fact >= book->old_count) return false;
    Check checked = book->old[fact].checked;
    if (checked == UNCHECKED) {
        Fact old = old_fact(book, scratch, fact);
        checked = check(book, scratch, &old) ? HOLDS : BROKEN;
        atomic_store_explicit(&book->old[fact].checked, checked, memory_order_relaxed);
        arena_reset(scratch);
    }
    return checked == HOLDS;
}

StrList fact_subjects(const FactBook *book, Arena *out, FactList facts) {
    StrList subjects = {0};
    Map groups = {0};
    while (facts.count > 0) {
        Fact fact = old_fact(book, out, facts.items[--facts.count]);
        if (fact.question != ASK_ALL)
            array_push(out, &subjects, fact.subject);
        else if (map_add_key(out, &groups, str_format(out, "%u", fact.number)))
            array_append(out, &facts, fact.members);
    }
    return subjects;
}

bool fact_book_has_new_stamps(const FactBook *book) {
    return book->has_new_stamps;
}

static Fact *find_added(const FactBook *book, Question question, Str subject, uint64_t answer) {
    Fact *fact = map_get(&book->by_subject, subject);
    while (fact && (fact->question != question || fact->answer != answer)) fact = fact->next;
    return fact;
}

static uint32_t keep(FactBook *book, Fact *fact) {
    if (!fact->kept_as) {
        for (size_t i = 0; i < fact->members.count; i++)
            fact->members.items[i] = fact_keep(book, fact->members.items[i]);
        array_push(&book->arena, &book->kept, fact);
        fact->kept_as = (uint32_t)book->kept.count;
    }
    return fact->kept_as;
}

static uint32_t keep_old(FactBook *book, uint32_t number) {
    Fact *old = arena_new(&book->arena, Fact);
    *old = old_fact(book, &book->arena, number);
    if (book->new_stamps[number] != STAMP_NONE) old->stamp = book->new_stamps[number];
    Fact *same = find_added(book, old->question, old->subject, old->answer);
    return keep(book, same ? same : old);
}

uint32_t fact_keep(FactBook *book, uint32_t fact) {
    if (fact >= book->old_count + book->added.count) return UINT32_MAX;
    if (fact >= book->old_count) return keep(book, book->added.items[fact - book->old_count]) - 1;
    if (!book->old_kept_as[fact]) book->old_kept_as[fact] = keep_old(book, fact);
    return book->old_kept_as[fact] - 1;
}

// Two answers to one question are both kept, so a tree that may rest on either never holds.
static void note(const Host *host, Question question, Str subject, uint64_t answer,
                 uint64_t stamp) {
    FactRecorder *recorder = (FactRecorder *)host;
    FactBook *book = recorder->book;
    mutex_lock(book->lock);
    Fact *fact = find_added(book, question, subject, answer);
    if (!fact) {
        Fact *next = map_get(&book->by_subject, subject);
        fact = arena_new(&book->arena, Fact);
        fact->subject = next ? next->subject : str_copy(&book->arena, subject);
        fact->answer = answer;
        fact->stamp = stamp;
        fact->next = next;
        fact->number = (uint32_t)(book->old_count + book->added.count);
        fact->question = question;
        array_push(&book->arena, &book->added, fact);
        map_put(&book->arena, &book->by_subject, fact->subject, fact);
    }
    mutex_unlock(book->lock);
    array_push(&recorder->arena, &recorder->asked, fact->number);
}

static const Host *below(const Host *host) {
    return ((const FactRecorder *)host)->book->host;
}

// The stamp comes first: an edit during the reading then shows as a new stamp.
static FileResult read_file(const Host *host, Arena *out, Str path) {
    uint64_t stamp = file_stamp(path);
    FileResult file = read_stamped(below(host), out, path, &stamp);
    note(host, ASK_TEXT, path, digest_of_file(file), stamp);
    return file;
}

static FolderResult read_folder(const Host *host, Arena *out, Str path) {
    FolderResult folder = below(host)->read_folder(below(host), out, path);
    note(host, ASK_ENTRIES, path, folder_digest(folder), STAMP_NONE);
    return folder;
}

static FileKind kind_of(const Host *host, Str path) {
    FileKind kind = below(host)->kind_of(below(host), path);
    note(host, ASK_KIND, path, kind, STAMP_NONE);
    return kind;
}

static Str real_path(const Host *host, Arena *out, Str path) {
    Str real = below(host)->real_path(below(host), out, path);
    note(host, ASK_REAL_PATH, path, str_hash(real), STAMP_NONE);
    return real;
}

static Str variable(const Host *host, Arena *out, Str name) {
    Str value = below(host)->variable(below(host), out, name);
    note(host, ASK_VARIABLE, name, digest_of_value(value), STAMP_NONE);
    return value;
}

FactRecorder fact_recorder_new(FactBook *book) {
    return (FactRecorder){{read_file, read_folder, kind_of, real_path, variable}, .book = book};
}

void fact_recorder_free(FactRecorder *recorder) {
    arena_free(&recorder->arena);
}

static void add_facts_about(const FactBook *book, Arena *out, StrList paths, PathSet *facts) {
    for (size_t i = 0; i < paths.count; i++) {
        for (const Fact *fact = map_get(&book->by_subject, paths.items[i]); fact; fact = fact->next)
            array_push(out, facts, fact->number);
    }
}

// One fact covers the reach, and each of its parts that had none yet.
static uint32_t fact_for_reach(FactBook *book, Arena *scratch, ImportReach *root) {
    if (root->fact) return root->fact - 1;
    uint32_t number = (uint32_t)(book->old_count + book->added.count);
    PathSet members = {0};
    ReachList due = {0};
    array_push(scratch, &due, root);
    while (due.count > 0) {
        ImportReach *reach = due.items[--due.count];
        if (reach->fact && reach->fact - 1 != number)
            array_push(scratch, &members, reach->fact - 1);
        if (reach->fact) continue;
        reach->fact = number + 1;
        add_facts_about(book, scratch, reach->paths, &members);
        array_append(scratch, &due, reach->parts);
    }
    path_set_sort(&members);
    Fact *group = arena_copy(&book->arena, (Fact){S(""), .number = number, .question = ASK_ALL});
    array_append(&book->arena, &group->members, members);
    array_push(&book->arena, &book->added, group);
    return number;
}

FactList fact_recorder_take(FactRecorder *recorder, Arena *out, Dependencies inputs) {
    PathSet facts = {0}; // for its sorting
    array_append(out, &facts, recorder->asked);
    recorder->asked.count = 0;
    FactBook *book = recorder->book;
    mutex_lock(book->lock);
    add_facts_about(book, out, inputs.paths, &facts);
    for (size_t i = 0; i < inputs.reaches.count; i++)
        array_push(out, &facts, fact_for_reach(book, out, inputs.reaches.items[i]));
    mutex_unlock(book->lock);
    path_set_sort(&facts);
    return (FactList){facts.items, facts.count, facts.capacity};
}
