#include "recording/book.h"

#include "base/json.h"
#include "base/path.h"
#include "os/text.h"
#include "recording/book_file.h"

#include <inttypes.h>

static uint64_t with_words(Arena *scratch, Str root, uint64_t key, StrList words) {
    for (size_t i = 0; i < words.count; i++)
        key = hash_combine(key, str_hash(text_without_root(scratch, words.items[i], root)));
    return hash_combine(key, words.count);
}

// The package's name keeps unrelated projects with the same command out of each other's book.
static Str package_name(Arena *out, const Host *host, Str folder) {
    FileResult file = host_read_text(host, out, path_child(out, folder, S("package.json")));
    return json_string(json_get(json_parse(out, file.text, JSON_STRICT).root, "name"));
}

// The framework's entry is not part of the key, as its code is among the recorded inputs.
static uint64_t key_of(Shelf *shelf, const Project *project) {
    ScopedArena scratch = {0};
    const Launch *launch = &project->launch;
    const Host *host = shelf->present.system->host;
    Str parts[] = {str_from(project->framework->name), launch->cwd, launch->config,
                   path_name(launch->entry), package_name(&scratch, host, launch->cwd)};
    StrList lists[] = {{parts, COUNT_OF(parts), 0}, launch->runtime_args,
                       launch->entry_args,          launch->args,
                       launch->arguments,           shelf->extra_args};
    uint64_t key = hash_combine(book_file_version(), launch->coverage.preloader.len > 0);
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        key = with_words(&scratch, shelf->present.root, key, lists[i]);
    return hash_combine(
        key, present_answer(&shelf->present, project, ASK_PROGRAM, launch->runtime, NULL));
}

// Projects that differ only in their variables would overwrite each other in one file.
static Str free_path(Shelf *shelf, uint64_t key) {
    Arena *arena = &shelf->present.arena;
    for (;; key++) {
        Str path = str_format(arena, "%.*s/recordings/%016" PRIx64,
                              STR_ARG(shelf->present.system->cache_folder), key);
        if (!map_get(&shelf->by_path, path)) return path;
    }
}

Shelf shelf_new(const System *system, Workspace *workspace, StrList extra_args) {
    return (Shelf){{system, workspace, .root = workspace_root(workspace)},
                   .extra_args = extra_args};
}

Book *shelf_book(Shelf *shelf, const Project *project) {
    Arena *arena = &shelf->present.arena;
    Str identity = {(const char *)&project, sizeof(const Project *)};
    Book *book = map_add(arena, &shelf->books, identity, sizeof(Book));
    if (book->arena) return book;
    *book = (Book){&shelf->present,   project,
                   &project->launch,  arena,
                   shelf->extra_args, .path = free_path(shelf, key_of(shelf, project))};
    map_put(arena, &shelf->by_path, book->path, book);
    if (shelf->present.system->cache_folder.len) book_file_read(book);
    return book;
}

void shelf_save(Shelf *shelf) {
    for (size_t i = 0; shelf->present.system->cache_folder.len && i < shelf->books.capacity; i++) {
        Book *book = shelf->books.slots[i].value;
        if (shelf->books.slots[i].hash && book->has_changed) book_file_write(book);
    }
}

void shelf_free(Shelf *shelf) {
    present_free(&shelf->present);
}

static Str stored_path(const Book *book, Str path) {
    Str root = book->present->root;
    if (!path_is_inside(path, root) || path_is_root(root)) return path;
    return path.len == root.len ? S(".") : str_skip(path, root.len + 1);
}

RecordingList *book_recordings(Book *book, Str test_path) {
    return map_add(book->arena, &book->files, stored_path(book, test_path), sizeof(RecordingList));
}

static Str stored_key(const Book *book, Arena *out, Ask ask, Str subject) {
    return ask_key(out, ask, ask_has_path(ask) ? stored_path(book, subject) : subject);
}

Question *book_find(const Book *book, Arena *scratch, Ask ask, Str subject) {
    return map_get(&book->questions, stored_key(book, scratch, ask, subject));
}

Str question_subject(const Book *book, Arena *out, const Question *question) {
    if (!ask_has_path(question->ask) || path_is_absolute(question->subject))
        return question->subject;
    Str root = book->present->root;
    return str_is(question->subject, ".") ? root : path_child(out, root, question->subject);
}

static uint64_t answer_now(Book *book, Question *question) {
    if (question->is_answered) return question->answer;
    uint64_t stamp = question->known.stamp;
    question->answer = present_answer(book->present, book->project, question->ask,
                                      question_subject(book, book->arena, question),
                                      question->ask == ASK_TEXT ? &question->known : NULL);
    question->is_answered = true;
    book->has_changed |= question->known.stamp != stamp;
    return question->answer;
}

Input *book_input(Book *book, Arena *scratch, Ask ask, Str subject) {
    Str key = stored_key(book, scratch, ask, subject);
    Question *question = map_get(&book->questions, key);
    if (!question) {
        key = str_copy(book->arena, key);
        question = arena_copy(book->arena, (Question){.ask = ask, .subject = str_skip(key, 1)});
        map_put(book->arena, &book->questions, key, question);
    }
    uint64_t answer = answer_now(book, question);
    for (Input *input = question->inputs; input; input = input->next) {
        if (input->answer == answer) return input;
    }
    question->inputs = arena_copy(book->arena, (Input){question, answer, .next = question->inputs});
    return question->inputs;
}

bool input_holds_now(Book *book, const Input *input) {
    return answer_now(book, input->question) == input->answer;
}

const Input *recording_broken_input(Book *book, const Recording *recording) {
    for (size_t i = 0; i < COUNT_OF(recording->sets); i++) {
        InputSet *set = recording->sets[i];
        for (size_t j = 0; !set->is_checked && !set->broken && j < set->inputs.count; j++) {
            if (!input_holds_now(book, set->inputs.items[j])) set->broken = set->inputs.items[j];
        }
        set->is_checked = true;
        if (set->broken) return set->broken;
    }
    return NULL;
}
