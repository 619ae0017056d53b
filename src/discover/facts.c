#include "discover/facts.h"

#include "base/map.h"
#include "base/path.h"
#include "discover/reading.h"
#include "os/stamp.h"
#include "os/thread.h"

#include <stdatomic.h>

typedef enum { ASK_TEXT, ASK_ENTRIES, ASK_KIND, ASK_REAL_PATH, ASK_VARIABLE } Question;
typedef enum { UNCHECKED, HOLDS, BROKEN } Standing;

typedef struct Fact Fact;
struct Fact {
    Str subject; // a path, or the name of a variable
    uint64_t answer;
    _Atomic uint64_t stamp; // of a file, taken before it was read
    Fact *next;             // another new one about the same subject
    uint32_t number;
    uint32_t kept_as; // its number in the next book, plus 1
    Question question;
    _Atomic Standing standing;
};

struct FactBook {
    const Host *host;
    Fact *old;
    size_t old_count;
    atomic_bool has_new_stamps;
    Mutex *lock; // for all that follows
    Arena arena;
    Array(Fact *) added; // numbered after the old ones
    Map by_subject;      // the latest of those added
    Map real_folders;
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
    Arena arena = book->arena;
    arena_free(&arena);
}

void fact_book_unpack(FactBook *book, Unpacker *in) {
    book->old_count = unpack_count(in);
    book->old = arena_new_array(&book->arena, Fact, book->old_count);
    Str subject = {0};
    for (size_t i = 0; i < book->old_count; i++) {
        Fact *fact = &book->old[i];
        fact->subject = subject = unpack_text_after(in, &book->arena, subject);
        fact->question = (Question)unpack_number(in);
        fact->answer = unpack_number(in);
        if (fact->question == ASK_TEXT) atomic_init(&fact->stamp, unpack_digest(in));
    }
}

void fact_book_pack_kept(const FactBook *book, StrBuf *out) {
    pack_number(out, book->kept.count);
    for (size_t i = 0; i < book->kept.count; i++) {
        const Fact *fact = book->kept.items[i];
        pack_text_after(out, fact->subject, i ? book->kept.items[i - 1]->subject : S(""));
        pack_number(out, fact->question);
        pack_number(out, fact->answer);
        if (fact->question == ASK_TEXT) pack_digest(out, fact->stamp);
    }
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

static bool text_holds(FactBook *book, Arena *scratch, Fact *fact) {
    uint64_t stamp = file_stamp(fact->subject);
    if (stamp != STAMP_NONE && stamp == fact->stamp) return true;
    if (digest_of_file(read_stamped(book->host, scratch, fact->subject, &stamp)) != fact->answer)
        return false;
    if (stamp != STAMP_NONE) {
        fact->stamp = stamp;
        book->has_new_stamps = true;
    }
    return true;
}

static Str real_folder(FactBook *book, Arena *scratch, Str folder) {
    mutex_lock(book->lock);
    Str *real = map_get(&book->real_folders, folder);
    mutex_unlock(book->lock);
    if (real) return *real;
    Str found = book->host->real_path(book->host, scratch, folder);
    mutex_lock(book->lock);
    real = arena_new(&book->arena, Str);
    *real = str_copy(&book->arena, found);
    map_put(&book->arena, &book->real_folders, folder, real);
    mutex_unlock(book->lock);
    return found;
}

// A real path costs a system call for each of its parts, so files share that of their folder.
static bool real_path_holds(FactBook *book, Arena *scratch, const Fact *fact) {
    Str path = fact->subject;
    if (file_is_plain(path)) {
        Str folder = real_folder(book, scratch, path_parent(path));
        if (str_hash(path_child(scratch, folder, path_name(path))) == fact->answer) return true;
    }
    return str_hash(book->host->real_path(book->host, scratch, path)) == fact->answer;
}

static bool check(FactBook *book, Arena *scratch, Fact *fact) {
    const Host *host = book->host;
    Str subject = fact->subject;
    switch (fact->question) {
    case ASK_TEXT: return text_holds(book, scratch, fact);
    case ASK_ENTRIES:
        return folder_digest(host->read_folder(host, scratch, subject)) == fact->answer;
    case ASK_KIND: return host->kind_of(host, subject) == fact->answer;
    case ASK_REAL_PATH: return real_path_holds(book, scratch, fact);
    case ASK_VARIABLE:
        return digest_of_value(host->variable(host, scratch, subject)) == fact->answer;
    }
    return false;
}

bool fact_holds(FactBook *book, uint32_t fact) {
    if (fact >= book->old_count) return false;
    Fact *old = &book->old[fact];
    Standing standing = old->standing;
    if (standing == UNCHECKED) {
        Arena scratch = {0};
        old->standing = standing = check(book, &scratch, old) ? HOLDS : BROKEN;
        arena_free(&scratch);
    }
    return standing == HOLDS;
}

Str fact_subject(const FactBook *book, uint32_t fact) {
    return book->old[fact].subject;
}

bool fact_book_has_new_stamps(const FactBook *book) {
    return book->has_new_stamps;
}

static Fact *find_added(const FactBook *book, Question question, Str subject, uint64_t answer) {
    Fact *fact = map_get(&book->by_subject, subject);
    while (fact && (fact->question != question || fact->answer != answer)) fact = fact->next;
    return fact;
}

uint32_t fact_keep(FactBook *book, uint32_t fact) {
    if (fact >= book->old_count + book->added.count) return UINT32_MAX;
    Fact *own =
        fact < book->old_count ? &book->old[fact] : book->added.items[fact - book->old_count];
    if (own->kept_as) return own->kept_as - 1;
    Fact *same = find_added(book, own->question, own->subject, own->answer);
    if (!same) same = own;
    if (!same->kept_as) {
        array_push(&book->arena, &book->kept, same);
        same->kept_as = (uint32_t)book->kept.count;
    }
    own->kept_as = same->kept_as;
    return own->kept_as - 1;
}

// Two answers to one question are both kept, so a tree that may rest on either never holds.
static void note(const Host *host, Question question, Str subject, uint64_t answer,
                 uint64_t stamp) {
    Witness *witness = (Witness *)host;
    FactBook *book = witness->book;
    mutex_lock(book->lock);
    Fact *fact = find_added(book, question, subject, answer);
    if (!fact) {
        Fact *next = map_get(&book->by_subject, subject);
        fact = arena_new(&book->arena, Fact);
        fact->subject = next ? next->subject : str_copy(&book->arena, subject);
        fact->answer = answer;
        atomic_init(&fact->stamp, stamp);
        fact->next = next;
        fact->number = (uint32_t)(book->old_count + book->added.count);
        fact->question = question;
        array_push(&book->arena, &book->added, fact);
        map_put(&book->arena, &book->by_subject, fact->subject, fact);
    }
    mutex_unlock(book->lock);
    array_push(&witness->arena, &witness->asked, fact->number);
}

static const Host *below(const Host *host) {
    return ((const Witness *)host)->book->host;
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

Witness witness_new(FactBook *book) {
    return (Witness){{read_file, read_folder, kind_of, real_path, variable}, .book = book};
}

void witness_free(Witness *witness) {
    arena_free(&witness->arena);
}

FactList witness_take(Witness *witness, Arena *out, StrList paths) {
    PathSet facts = {0}; // for its sorting
    for (size_t i = 0; i < witness->asked.count; i++)
        array_push(out, &facts, witness->asked.items[i]);
    witness->asked.count = 0;
    FactBook *book = witness->book;
    mutex_lock(book->lock);
    for (size_t i = 0; i < paths.count; i++) {
        for (const Fact *fact = map_get(&book->by_subject, paths.items[i]); fact; fact = fact->next)
            array_push(out, &facts, fact->number);
    }
    mutex_unlock(book->lock);
    path_set_sort(&facts);
    return (FactList){facts.items, facts.count, facts.capacity};
}
