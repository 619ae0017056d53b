#include "engine/verdict_file.h"

#include "base/pack.h"
#include "os/files.h"
#include "run/names.h"

typedef enum { ENTRY_PATH, ENTRY_VERDICT, ENTRY_BASIS, ENTRY_WHOLE_FAILED } EntryKind;

enum { IS_FLAKY = 1, IS_MASKED = 2, IS_SHUT_OUT = 4, IS_ADOPTED = 8 };

// Each entry starts so, which lets a reader find the next one after damage.
#define ENTRY_START S("\xFFjtr")

Event verdict_as_event(Str path, const Verdict *verdict) {
    return (Event){verdict->id.len ? EVENT_RESULT : EVENT_ERROR,
                   verdict->id,
                   path,
                   verdict->titles,
                   .line = verdict->line,
                   .project = verdict->project,
                   .text = verdict->failures.count > 0 ? verdict->failures.items[0].message : S(""),
                   .status = verdict->status,
                   .is_flaky = verdict->is_flaky,
                   .duration_ms = verdict->duration_ms,
                   .failures = verdict->failures,
                   .attachments = verdict->attachments};
}

static StrBuf begin_entry(Arena *scratch, EntryKind kind) {
    StrBuf body = {.arena = scratch};
    pack_number(&body, kind);
    return body;
}

static void end_entry(StrBuf *entries, const StrBuf *body) {
    strbuf_add(entries, ENTRY_START);
    pack_digest(entries, str_hash(strbuf_str(body)));
    pack_text(entries, strbuf_str(body));
}

void verdict_file_add_path(StrBuf *entries, Str path) {
    StrBuf body = begin_entry(entries->arena, ENTRY_PATH);
    pack_text(&body, path);
    end_entry(entries, &body);
}

static void pack_location(StrBuf *out, Location where) {
    pack_text(out, where.path);
    pack_number(out, where.line);
    pack_number(out, where.column);
}

static Location unpack_location(Unpacker *in) {
    Location where = {.path = unpack_text(in)};
    where.line = (uint32_t)unpack_number(in);
    where.column = (uint32_t)unpack_number(in);
    return where;
}

static void pack_failure(StrBuf *out, const Failure *failure) {
    pack_text(out, failure->message);
    pack_number(out, failure->has_values);
    pack_text(out, failure->expected);
    pack_text(out, failure->actual);
    pack_text(out, failure->step);
    pack_location(out, failure->where);
    pack_number(out, failure->stack.count);
    for (size_t i = 0; i < failure->stack.count; i++) {
        pack_text(out, failure->stack.items[i].function);
        pack_location(out, failure->stack.items[i].where);
    }
}

static Failure unpack_failure(Arena *out, Unpacker *in) {
    Failure failure = {.message = unpack_text(in)};
    failure.has_values = unpack_number(in);
    failure.expected = unpack_text(in);
    failure.actual = unpack_text(in);
    failure.step = unpack_text(in);
    failure.where = unpack_location(in);
    for (size_t left = unpack_count(in); left > 0; left--) {
        StackFrame frame = {.function = unpack_text(in)};
        frame.where = unpack_location(in);
        array_push(out, &failure.stack, frame);
    }
    return failure;
}

static void pack_attachment(StrBuf *out, const TestAttachment *attachment) {
    const Str parts[] = {attachment->name, attachment->content_type, attachment->path,
                         attachment->text, attachment->viewer,       attachment->folder};
    for (size_t i = 0; i < COUNT_OF(parts); i++) pack_text(out, parts[i]);
}

static TestAttachment unpack_attachment(Unpacker *in) {
    TestAttachment attachment = {0};
    Str *parts[] = {&attachment.name, &attachment.content_type, &attachment.path,
                    &attachment.text, &attachment.viewer,       &attachment.folder};
    for (size_t i = 0; i < COUNT_OF(parts); i++) *parts[i] = unpack_text(in);
    return attachment;
}

void verdict_file_add_verdict(StrBuf *entries, const Verdict *verdict) {
    StrBuf body = begin_entry(entries->arena, ENTRY_VERDICT);
    pack_digest(&body, (uint64_t)verdict->run);
    pack_digest(&body, verdict->text);
    pack_text(&body, verdict->id);
    pack_number(&body, verdict->titles.count);
    for (size_t i = 0; i < verdict->titles.count; i++) pack_text(&body, verdict->titles.items[i]);
    pack_text(&body, verdict->project);
    pack_number(&body, verdict->status);
    pack_number(&body, verdict->line);
    pack_number(&body, verdict->listing);
    bool has_duration = verdict->duration_ms > 0 && verdict->duration_ms < 1e12;
    pack_number(&body, has_duration ? (uint64_t)(verdict->duration_ms * 1000) : 0);
    pack_number(&body, (verdict->is_flaky ? IS_FLAKY : 0) | (verdict->is_masked ? IS_MASKED : 0) |
                           (verdict->is_shut_out ? IS_SHUT_OUT : 0) |
                           (verdict->is_adopted ? IS_ADOPTED : 0));
    pack_number(&body, verdict->failures.count);
    for (size_t i = 0; i < verdict->failures.count; i++)
        pack_failure(&body, &verdict->failures.items[i]);
    pack_number(&body, verdict->attachments.count);
    for (size_t i = 0; i < verdict->attachments.count; i++)
        pack_attachment(&body, &verdict->attachments.items[i]);
    pack_text(&body, verdict->output);
    end_entry(entries, &body);
}

static Verdict unpack_verdict(Arena *out, Unpacker *in) {
    Verdict verdict = {.run = (RunStamp)unpack_digest(in)};
    verdict.text = unpack_digest(in);
    verdict.id = unpack_text(in);
    for (size_t left = unpack_count(in); left > 0; left--)
        array_push(out, &verdict.titles, unpack_text(in));
    verdict.project = unpack_text(in);
    verdict.status = (TestStatus)(unpack_number(in) % STATUS_COUNT);
    verdict.line = (uint32_t)unpack_number(in);
    verdict.listing = (uint32_t)unpack_number(in);
    verdict.duration_ms = (double)unpack_number(in) / 1000;
    uint64_t flags = unpack_number(in);
    verdict.is_flaky = flags & IS_FLAKY;
    verdict.is_masked = flags & IS_MASKED;
    verdict.is_shut_out = flags & IS_SHUT_OUT;
    verdict.is_adopted = flags & IS_ADOPTED;
    for (size_t left = unpack_count(in); left > 0; left--)
        array_push(out, &verdict.failures, unpack_failure(out, in));
    for (size_t left = unpack_count(in); left > 0; left--)
        array_push(out, &verdict.attachments, unpack_attachment(in));
    verdict.output = unpack_text(in);
    return verdict;
}

void verdict_file_add_basis(StrBuf *entries, const Basis *basis) {
    StrBuf body = begin_entry(entries->arena, ENTRY_BASIS);
    pack_digest(&body, (uint64_t)basis->run);
    pack_number(&body, basis->kind);
    pack_number(&body, basis->is_awaited);
    pack_text(&body, basis->inputs);
    end_entry(entries, &body);
}

static Basis unpack_basis(Unpacker *in) {
    Basis basis = {.run = (RunStamp)unpack_digest(in)};
    basis.kind = (BasisKind)unpack_number(in);
    basis.is_awaited = unpack_number(in);
    basis.inputs = unpack_text(in);
    return basis;
}

// The errors follow the tests, which would otherwise clear them.
Str verdict_file_pack(Arena *out, const FileVerdicts *file) {
    StrBuf entries = {.arena = out};
    verdict_file_add_path(&entries, file->path);
    for (size_t i = 0; i < file->tests.count; i++)
        verdict_file_add_verdict(&entries, &file->tests.items[i]);
    for (size_t i = 0; i < file->errors.count; i++)
        verdict_file_add_verdict(&entries, &file->errors.items[i]);
    for (size_t i = 0; i < file->bases.count; i++)
        verdict_file_add_basis(&entries, &file->bases.items[i]);
    StrBuf body = begin_entry(out, ENTRY_WHOLE_FAILED);
    pack_digest(&body, (uint64_t)file->whole_failed);
    end_entry(&entries, &body);
    return strbuf_str(&entries);
}

// A later run has got past an error once it reports from inside the error's suite. A later error
// replaces only those of the same suite.
static bool clears(const Verdict *later, const Verdict *error) {
    if (later->run == error->run || later->titles.count < error->titles.count ||
        (later->id.len == 0 && later->titles.count > error->titles.count))
        return false;
    for (size_t i = 0; i < error->titles.count; i++) {
        if (!str_eq(later->titles.items[i], error->titles.items[i])) return false;
    }
    return true;
}

static void clear_errors(FileVerdicts *file, const Verdict *later) {
    size_t kept = 0;
    for (size_t i = 0; i < file->errors.count; i++) {
        if (!clears(later, &file->errors.items[i]))
            file->errors.items[kept++] = file->errors.items[i];
    }
    file->errors.count = kept;
}

// A failure stands where a script runs one test twice, and against a slower run that began before
// it and so may have older code. A time in the future is from before the clock was set back.
static bool displaces(const Verdict *later, const Verdict *earlier) {
    if (later->status == STATUS_CANCELLED) return false;
    return !status_is_failure(earlier->status) ||
           (!later->is_shut_out && (later->run > earlier->run || earlier->run > files_now()));
}

// `places` holds each test's position in the list, counted from 1.
static void apply_verdict(Arena *out, FileVerdicts *file, Map *places, Verdict verdict) {
    if (verdict.status != STATUS_CANCELLED) clear_errors(file, &verdict);
    if (verdict.id.len == 0) {
        array_push(out, &file->errors, verdict);
        file->whole_failed = verdict.run;
        return;
    }
    Str key = verdict.project.len
                  ? str_format(out, "%.*s\n%.*s", STR_ARG(verdict.id), STR_ARG(verdict.project))
                  : verdict.id;
    size_t *place = map_add(out, places, key, sizeof(size_t));
    if (*place > 0 && *place <= file->tests.count) {
        Verdict *earlier = &file->tests.items[*place - 1];
        earlier->spared_by = verdict.run;
        if (displaces(&verdict, earlier)) *earlier = verdict;
    } else if (verdict.status != STATUS_CANCELLED) {
        array_push(out, &file->tests, verdict);
        *place = file->tests.count;
    }
}

FileVerdicts verdict_file_unpack(Arena *out, Str entries) {
    FileVerdicts file = {0};
    Map places = {0};
    for (size_t at; (at = str_find(entries, ENTRY_START, 0)) != STR_NOT_FOUND;) {
        entries = str_skip(entries, at + ENTRY_START.len);
        Unpacker frame = {.rest = entries};
        uint64_t checksum = unpack_digest(&frame);
        Unpacker in = {.rest = unpack_text(&frame)};
        if (frame.has_failed || str_hash(in.rest) != checksum) continue;
        entries = frame.rest;
        uint64_t kind = unpack_number(&in);
        if (kind == ENTRY_PATH) file.path = unpack_text(&in);
        if (kind == ENTRY_VERDICT) apply_verdict(out, &file, &places, unpack_verdict(out, &in));
        if (kind == ENTRY_BASIS) array_push(out, &file.bases, unpack_basis(&in));
        if (kind == ENTRY_WHOLE_FAILED) file.whole_failed = (RunStamp)unpack_digest(&in);
    }
    return file;
}
