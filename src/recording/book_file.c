// The file has a checksum, its own name, and then the questions, the inputs, the sets of inputs and
// the recordings. Each part refers to the one before it by number.
#include "recording/book_file.h"

#include "base/embedded.h"
#include "base/pack.h"
#include "base/path.h"
#include "os/cache.h"
#include "os/files.h"

// A file that is gone may be on another branch, so its recordings are kept for a while.
enum { DAYS_KEPT = 30 };

typedef Array(void *) Items;

uint64_t book_file_version(void) {
    return build_digest;
}

uint64_t book_file_day(void) {
    return (uint64_t)files_now() / 1000000000 / ((uint64_t)24 * 3600);
}

static void *item_at(Unpacker *in, Items items, uint64_t number) {
    if (number < items.count && !in->has_failed) return items.items[number];
    unpack_fail(in);
    return NULL;
}

static Items read_questions(Book *book, Unpacker *in) {
    Items questions = {0};
    Str key = {0};
    for (size_t left = unpack_count(in); left > 0 && !in->has_failed; left--) {
        key = unpack_text_after(in, book->arena, key);
        if (key.len == 0 || key.ptr[0] < 'a' || key.ptr[0] >= 'a' + ASK_COUNT) unpack_fail(in);
        if (in->has_failed) break;
        Question *question = arena_copy(
            book->arena, (Question){.ask = (Ask)(key.ptr[0] - 'a'), .subject = str_skip(key, 1)});
        if (question->ask == ASK_TEXT) {
            question->known.stamp = unpack_digest(in);
            question->known.answer = unpack_digest(in);
        }
        map_put(book->arena, &book->questions, key, question);
        array_push(book->arena, &questions, question);
    }
    return questions;
}

static Items read_inputs(Book *book, Unpacker *in, Items questions) {
    Items inputs = {0};
    for (size_t left = unpack_count(in); left > 0; left--) {
        Question *question = item_at(in, questions, unpack_number(in));
        if (!question) break;
        question->inputs =
            arena_copy(book->arena, (Input){question, unpack_digest(in), .next = question->inputs});
        array_push(book->arena, &inputs, question->inputs);
    }
    return inputs;
}

static Items read_sets(Book *book, Unpacker *in, Items inputs) {
    Items sets = {0};
    for (size_t left = unpack_count(in); left > 0 && !in->has_failed; left--) {
        InputSet *set = arena_new(book->arena, InputSet);
        set->inputs.count = set->inputs.capacity = unpack_count(in);
        set->inputs.items = arena_new_array(book->arena, Input *, set->inputs.count);
        for (size_t i = 0; i < set->inputs.count; i++)
            set->inputs.items[i] = item_at(in, inputs, unpack_number(in));
        array_push(book->arena, &sets, set);
    }
    return sets;
}

static void read_recordings(Book *book, Unpacker *in, Items sets) {
    for (size_t left = unpack_count(in); left > 0 && !in->has_failed; left--) {
        RecordingList *list =
            map_add(book->arena, &book->files, unpack_text(in), sizeof(RecordingList));
        Recording *recording = arena_new(book->arena, Recording);
        for (size_t i = 0; i < COUNT_OF(recording->sets); i++)
            recording->sets[i] = item_at(in, sets, unpack_number(in));
        recording->gap = unpack_text(in);
        recording->flaw = unpack_text(in);
        recording->has_failed = unpack_number(in) != 0;
        recording->results = unpack_text(in);
        recording->place = unpack_digest(in);
        recording->day = unpack_number(in);
        array_push(book->arena, list, recording);
    }
}

void book_file_read(Book *book) {
    Unpacker in = unpack_sealed(cache_read(book->arena, book->path));
    if (!str_eq(unpack_text(&in), path_name(book->path))) return;
    Items questions = read_questions(book, &in);
    Items inputs = read_inputs(book, &in, questions);
    read_recordings(book, &in, read_sets(book, &in, inputs));
    if (in.has_failed) book->questions = book->files = (Map){0};
}

// One part of the file.
typedef struct {
    StrBuf text;
    uint32_t count;
} Part;

typedef struct {
    Arena *arena;
    Part questions, inputs, sets, recordings;
    Str last_key;
} Writer;

static uint32_t write_question(Writer *writer, Question *question) {
    if (question->saved_as) return question->saved_as - 1;
    StrBuf *text = &writer->questions.text;
    Str key = ask_key(writer->arena, question->ask, question->subject);
    pack_text_after(text, key, writer->last_key);
    writer->last_key = key;
    if (question->ask == ASK_TEXT) {
        pack_digest(text, question->known.stamp);
        pack_digest(text, question->known.answer);
    }
    question->saved_as = ++writer->questions.count;
    return question->saved_as - 1;
}

static uint32_t write_input(Writer *writer, Input *input) {
    if (input->saved_as) return input->saved_as - 1;
    pack_number(&writer->inputs.text, write_question(writer, input->question));
    pack_digest(&writer->inputs.text, input->answer);
    input->saved_as = ++writer->inputs.count;
    return input->saved_as - 1;
}

static uint32_t write_set(Writer *writer, InputSet *set) {
    if (set->saved_as) return set->saved_as - 1;
    pack_number(&writer->sets.text, set->inputs.count);
    for (size_t i = 0; i < set->inputs.count; i++)
        pack_number(&writer->sets.text, write_input(writer, set->inputs.items[i]));
    set->saved_as = ++writer->sets.count;
    return set->saved_as - 1;
}

static void write_recording(Writer *writer, Str name, const Recording *recording) {
    StrBuf *text = &writer->recordings.text;
    pack_text(text, name);
    for (size_t i = 0; i < COUNT_OF(recording->sets); i++)
        pack_number(text, write_set(writer, recording->sets[i]));
    pack_text(text, recording->gap);
    pack_text(text, recording->flaw);
    pack_number(text, recording->has_failed);
    pack_text(text, recording->results);
    pack_digest(text, recording->place);
    pack_number(text, recording->day);
    writer->recordings.count++;
}

static bool is_worth_keeping(const Book *book, Arena *scratch, Str name, const Recording *old) {
    return old->day + DAYS_KEPT > book_file_day() ||
           file_facts(path_resolve(scratch, book->present->root, name)).exists;
}

void book_file_write(Book *book) {
    ScopedArena scratch = {0};
    Part empty = {.text.arena = &scratch};
    Writer writer = {&scratch, empty, empty, empty, .recordings = empty};
    StrList names = map_keys(&scratch, &book->files);
    for (size_t i = 0; i < names.count; i++) {
        const RecordingList *list = map_get(&book->files, names.items[i]);
        for (size_t j = 0; j < list->count; j++) {
            if (is_worth_keeping(book, &scratch, names.items[i], list->items[j]))
                write_recording(&writer, names.items[i], list->items[j]);
        }
    }
    StrBuf text = {.arena = &scratch};
    pack_begin_sealed(&text);
    pack_text(&text, path_name(book->path));
    const Part *parts[] = {&writer.questions, &writer.inputs, &writer.sets, &writer.recordings};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        pack_number(&text, parts[i]->count);
        strbuf_add(&text, strbuf_str(&parts[i]->text));
    }
    (void)cache_write(book->path, pack_seal(&text));
}
