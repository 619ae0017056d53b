#include "engine/verdict_inputs.h"

#include "base/pack.h"
#include "base/path.h"
#include "engine/observed_inputs.h"
#include "impact/impact.h"
#include "os/files.h"

// The digest of a file is odd, and that of a missing one is 0.
enum { ANSWER_UNKNOWN = 2 };

typedef struct {
    StrBuf packed;
    Str last_path;
} InputWriter;

static void add_input(InputWriter *writer, VerdictInput input) {
    pack_number(&writer->packed, input.ask);
    pack_text_after(&writer->packed, input.path, writer->last_path);
    pack_digest(&writer->packed, input.answer);
    writer->last_path = input.path;
}

VerdictInputList verdict_inputs_unpack(Arena *out, Str packed) {
    VerdictInputList inputs = {0};
    VerdictInput input = {0};
    for (Unpacker in = {.rest = packed}; in.rest.len > 0;) {
        input.ask = (Ask)unpack_number(&in);
        input.path = unpack_text_after(&in, out, input.path);
        input.answer = unpack_digest(&in);
        if (!in.has_failed && ask_has_path(input.ask)) array_push(out, &inputs, input);
    }
    return inputs;
}

Str verdict_inputs_move(Arena *out, Str packed, const VerdictStore *from, const VerdictStore *to) {
    Present before = {from->system, .root = from->root};
    Present after = {to->system, .root = to->root};
    VerdictInputList inputs = verdict_inputs_unpack(out, packed);
    InputWriter writer = {.packed.arena = out};
    for (size_t i = 0; i < inputs.count; i++) {
        VerdictInput input = inputs.items[i];
        if (input.ask != ASK_TEXT &&
            input.answer == present_answer(&before, NULL, input.ask, input.path, NULL))
            input.answer = present_answer(&after, NULL, input.ask, input.path, NULL);
        add_input(&writer, input);
    }
    present_free(&before);
    present_free(&after);
    return strbuf_str(&writer.packed);
}

typedef struct {
    const VerdictStore *store;
    RunStamp run;
    int64_t trusted_until;
    Present present;
} Tracer;

static uint64_t trusted_answer(Tracer *tracer, Str path) {
    uint64_t answer = present_answer(&tracer->present, NULL, ASK_TEXT, path, NULL);
    bool is_trusted =
        tracer->trusted_until == INT64_MAX || file_facts(path).changed_at <= tracer->trusted_until;
    return is_trusted ? answer : ANSWER_UNKNOWN;
}

static void take_needs(void *context, Str test_path, StrList paths) {
    Tracer *tracer = context;
    ScopedArena scratch = {0};
    InputWriter writer = {.packed.arena = &scratch};
    Map seen = {0};
    for (size_t i = 0; i <= paths.count; i++) {
        Str path = i == 0 ? test_path : paths.items[i - 1];
        if (map_add_key(&scratch, &seen, path))
            add_input(&writer, (VerdictInput){ASK_TEXT, path, trusted_answer(tracer, path)});
    }
    StrBuf entries = {.arena = &scratch};
    verdict_file_add_basis(&entries,
                           &(Basis){tracer->run, BASIS_IMPORTS, true, strbuf_str(&writer.packed)});
    verdict_store_append(tracer->store, test_path, strbuf_str(&entries));
}

void verdict_inputs_trace(const VerdictStore *store, const Search *search, TestFileList files,
                          RunStamp run, int64_t trusted_until) {
    if (files.count == 0 || store->folder.len == 0) return;
    Tracer tracer = {store, run, trusted_until, {store->system, .root = store->root}};
    impact_list_needs((ImpactQuery){search->host, search->workspace, files, .context = &tracer,
                                    .cache_folder = store->system->cache_folder},
                      take_needs);
    present_free(&tracer.present);
}

Str verdict_inputs_of_script(Arena *out, const VerdictStore *store, Str manifest, Str line,
                             RunStamp run) {
    const Host *host = store->system->host;
    Str folder = path_parent(manifest);
    StrList named = {0};
    array_push(out, &named, manifest);
    while (line.len > 0) {
        Str path = path_resolve(out, folder, str_cut(&line, ' '));
        // What the line writes to is no input.
        if (path_is_inside(path, store->root) && host->kind_of(host, path) == FILE_REGULAR &&
            file_facts(path).changed_at <= run)
            array_push(out, &named, path);
    }
    InputFinder finder = {out, host, sources_new(host, PARSE_ON_DEMAND), .root = store->root};
    StrList modules = input_finder_find(&finder, named, folder).modules;
    sources_delete(finder.sources);
    Tracer tracer = {store, run, INT64_MAX, {store->system, .root = store->root}};
    InputWriter writer = {.packed.arena = out};
    for (size_t i = 0; i < modules.count; i++) {
        Str path = modules.items[i];
        add_input(&writer, (VerdictInput){ASK_TEXT, path, trusted_answer(&tracer, path)});
    }
    present_free(&tracer.present);
    return strbuf_str(&writer.packed);
}

// Installed code and variables are nothing that a person edits. What a whole process has probed or
// listed is mostly its search for tests, which no single verdict rests on.
static bool is_editable(const Book *book, Ask ask, Str path, bool is_shared) {
    if (!path_is_inside(path, book->present->root) || path_is_installed(path)) return false;
    return ask == ASK_TEXT ||
           (!is_shared && (ask == ASK_KIND || ask == ASK_ENTRIES || ask == ASK_NAMESAKES));
}

Str verdict_inputs_of_recording(Arena *out, Book *book, Str path, const Recording *recording) {
    ScopedArena scratch = {0};
    InputWriter writer = {.packed.arena = &scratch};
    // A recording lacks the test file if the run has written snapshots into it.
    add_input(&writer,
              (VerdictInput){ASK_TEXT, path, book_input(book, &scratch, ASK_TEXT, path)->answer});
    for (size_t i = 0; i < COUNT_OF(recording->sets); i++) {
        for (size_t j = 0; j < recording->sets[i]->inputs.count; j++) {
            const Input *input = recording->sets[i]->inputs.items[j];
            Ask ask = input->question->ask;
            if (!ask_has_path(ask)) continue;
            Str subject = question_subject(book, &scratch, input->question);
            if (is_editable(book, ask, subject, i > 0))
                add_input(&writer, (VerdictInput){ask, subject, input->answer});
        }
    }
    return str_copy(out, strbuf_str(&writer.packed));
}

bool basis_counts(const FileVerdicts *file, const Basis *basis) {
    bool is_recorded = false;
    for (size_t i = 0; basis->kind == BASIS_IMPORTS && i < file->bases.count; i++) {
        const Basis *other = &file->bases.items[i];
        if (other->run != basis->run) continue;
        if (other->kind == BASIS_PART) return true;
        is_recorded |= other->kind == BASIS_RECORDED;
    }
    return !is_recorded;
}

VerdictInputList verdict_inputs_of(Arena *out, const FileVerdicts *file, const Verdict *verdict) {
    VerdictInputList inputs = {0};
    for (size_t i = 0; i < file->bases.count; i++) {
        const Basis *basis = &file->bases.items[i];
        if (basis->run != verdict->run || !basis_counts(file, basis)) continue;
        VerdictInputList more = verdict_inputs_unpack(out, basis->inputs);
        array_append(out, &inputs, more);
    }
    if (inputs.count == 0 && verdict->text)
        array_push(out, &inputs, (VerdictInput){ASK_TEXT, file->path, verdict->text});
    return inputs;
}
