#include "ci/junit.h"

#include "base/display.h"
#include "base/path.h"
#include "base/utf8.h"
#include "ci/failure_text.h"
#include "run/names.h"

#include <time.h>

enum {
    MOST_FAILURE_BYTES = 64 << 10,
    MOST_OUTPUT_OF_TEST = 32 << 10,
    MOST_OUTPUT_OF_RUN = 8 << 20,
};

typedef struct {
    size_t tests;
    size_t failures;
    size_t errors;
    size_t skipped;
    double duration_ms;
} Counts;

typedef struct {
    Counts counts;
    StrBuf cases;
    Map names; // how many cases have had each
    time_t started_at;
} Suite;

typedef struct {
    StrBuf text;
    bool is_cut;
} TestOutput;

// Jenkins's xUnit plugin refuses a report with an attribute that its schema lacks, while other
// readers want each test's file.
JunitReport *junit_new(Arena *arena, const Host *host, Str folder) {
    bool is_jenkins = host->variable(host, arena, S("JENKINS_HOME")).len > 0 ||
                      host->variable(host, arena, S("JENKINS_URL")).len > 0;
    return arena_copy(
        arena, (JunitReport){.arena = arena, .folder = folder, .keeps_to_schema = is_jenkins});
}

// What XML 1.0 cannot hold even as a reference becomes a visible escape.
static void add_escaped(StrBuf *xml, Str text, bool is_attribute) {
    for (size_t at = 0; at < text.len;) {
        uint32_t code = utf8_next(text, &at);
        bool is_space = code == '\n' || code == '\t';
        if (code == '&' || code == '<' || code == '>')
            strbuf_add_c(xml, code == '&' ? "&amp;" : code == '<' ? "&lt;" : "&gt;");
        else if (code == '\r' || (is_attribute && (is_space || code == '"')))
            strbuf_format(xml, "&#%u;", code);
        else if (code < ' ' && !is_space)
            strbuf_format(xml, "\\x%02x", code);
        else if (code == 0xFFFE || code == 0xFFFF)
            strbuf_format(xml, "\\u%x", code);
        else
            utf8_add(xml, code);
    }
}

static void add_attribute(StrBuf *xml, const char *name, Str value) {
    strbuf_format(xml, " %s=\"", name);
    add_escaped(xml, value, true);
    strbuf_add_byte(xml, '"');
}

static void add_time(StrBuf *xml, double duration_ms) {
    strbuf_format(xml, " time=\"%.3f\"", duration_ms > 0 ? duration_ms / 1000 : 0);
}

// In UTC, which the format implies and does not let it say.
static void add_timestamp(StrBuf *xml, time_t moment) {
    char text[32];
    const struct tm *parts = gmtime(&moment);
    if (parts && strftime(text, sizeof(text), "%Y-%m-%dT%H:%M:%S", parts))
        add_attribute(xml, "timestamp", str_from(text));
}

static void note_output(JunitReport *report, Map *outputs, Str key, Str text) {
    TestOutput *output = map_add(report->arena, outputs, key, sizeof(TestOutput));
    output->text.arena = report->arena;
    size_t room =
        report->output_bytes < MOST_OUTPUT_OF_RUN ? MOST_OUTPUT_OF_TEST - output->text.len : 0;
    Str kept = str_slice(text, 0, room);
    strbuf_add(&output->text, kept);
    report->output_bytes += kept.len;
    output->is_cut |= kept.len < text.len;
}

// `output` may be NULL. The attachments follow it.
static void add_output(Arena *scratch, StrBuf *xml, const char *indent, const TestOutput *output,
                       Str attachments) {
    if (!output && attachments.len == 0) return;
    strbuf_format(xml, "%s<system-out>", indent);
    if (output)
        add_escaped(xml, display_without_controls(scratch, strbuf_str(&output->text)), false);
    if (output && output->is_cut) strbuf_add_c(xml, "… " CUT_ADVICE);
    add_escaped(xml, attachments, false);
    strbuf_add_c(xml, "</system-out>\n");
}

// Jenkins, GitLab and Azure Pipelines read a file's path from a line of this form in the output.
static Str attachment_lines(const JunitReport *report, Arena *out, TestAttachmentList attachments) {
    StrBuf lines = {.arena = out};
    for (size_t i = 0; i < attachments.count; i++) {
        TestAttachment attachment = attachments.items[i];
        Str path = attachment.path;
        if (path.len > 0 && path_is_inside(path, report->folder))
            path = path_relative(out, report->folder, path);
        Str text = str_slice(attachment.text, 0, utf8_floor(attachment.text, MOST_OUTPUT_OF_TEST));
        if (path.len > 0)
            strbuf_format(&lines, "\n[[ATTACHMENT|%.*s]]\n", STR_ARG(path));
        else
            strbuf_format(&lines, "\n%.*s: %.*s%s\n", STR_ARG(attachment.name), STR_ARG(text),
                          text.len < attachment.text.len ? "… " CUT_ADVICE : "");
    }
    return strbuf_str(&lines);
}

// A cancelled test is an error, or a job that timed out would show no fault.
static void add_verdict(Suite *suite, TestStatus status, Str text) {
    StrBuf *xml = &suite->cases;
    suite->counts.tests++;
    if (status == STATUS_PASSED) return;
    if (status == STATUS_SKIPPED || status == STATUS_TODO) {
        suite->counts.skipped++;
        strbuf_format(xml, "      <skipped message=\"%s\"/>\n", status_name(status));
        return;
    }
    const char *element = status == STATUS_FAILED ? "failure" : "error";
    (*(status == STATUS_FAILED ? &suite->counts.failures : &suite->counts.errors))++;
    if (text.len == 0) text = str_from(status_name(status));
    Str rest = text;
    strbuf_format(xml, "      <%s type=\"%s\"", element, status_name(status));
    add_attribute(xml, "message", str_cut(&rest, '\n'));
    strbuf_add_byte(xml, '>');
    add_escaped(xml, text, false);
    strbuf_format(xml, "</%s>\n", element);
}

// What belongs to no file goes into a suite that is named after jtr.
static Str file_of(const JunitReport *report, Arena *scratch, const Event *event) {
    return path_is_absolute(event->path) ? path_relative(scratch, report->folder, event->path)
                                         : S("jtr");
}

// Readers of reports take cases of one name for one test, so a twin could hide a failure.
static Str unique_name(Arena *arena, Suite *suite, Str name) {
    size_t *count = map_get(&suite->names, name);
    Str unique = name;
    while (count && map_get(&suite->names, unique))
        unique = str_concat(arena, name, str_format(arena, " (%zu)", ++*count));
    *(size_t *)map_add(arena, &suite->names, unique, sizeof(size_t)) = 1;
    return unique;
}

static Suite *suite_of(JunitReport *report, Str file) {
    Suite *suite = map_add(report->arena, &report->suites, file, sizeof(Suite));
    suite->cases.arena = report->arena;
    if (!suite->started_at) suite->started_at = time(NULL);
    return suite;
}

static void add_case(JunitReport *report, Arena *scratch, const Event *event) {
    Str file = file_of(report, scratch, event);
    bool is_test = event->kind == EVENT_RESULT;
    Suite *suite = suite_of(report, file);
    StrBuf *xml = &suite->cases;
    strbuf_add_c(xml, "    <testcase");
    Str name = is_test ? event_test_name(scratch, event) : S("(outside of tests)");
    add_attribute(xml, "name",
                  unique_name(report->arena, suite, name.len ? name : S("(no title)")));
    add_attribute(xml, "classname", file);
    if (!report->keeps_to_schema) {
        if (path_is_absolute(event->path)) add_attribute(xml, "file", file);
        if (event->line) strbuf_format(xml, " line=\"%u\"", event->line);
    }
    add_time(xml, event->duration_ms);
    strbuf_add_c(xml, ">\n");
    Str text = event_failure_text(scratch, event, report->folder, MOST_FAILURE_BYTES);
    if (is_test && event->status == STATUS_CANCELLED)
        text = event->was_running ? S("It was still running when the run was stopped.")
                                  : S("It had not started when the run was stopped.");
    add_verdict(suite, is_test ? event->status : STATUS_ERRORED, text);
    // The element is Maven Surefire's, whose schema demands a stack.
    if (is_test && event->is_flaky && event->status == STATUS_PASSED)
        strbuf_add_c(xml, "      <flakyFailure type=\"flaky\" message=\"It passed on a retry.\">"
                          "<stackTrace/></flakyFailure>\n");
    if (is_test) {
        add_output(scratch, xml, "      ", map_get(&report->outputs, event->id),
                   attachment_lines(report, scratch, event->attachments));
        map_remove(&report->outputs, event->id); // another project may run the same test
    }
    strbuf_add_c(xml, "    </testcase>\n");
    if (event->duration_ms > 0) suite->counts.duration_ms += event->duration_ms;
}

void junit_event(JunitReport *report, Arena *scratch, const Event *event) {
    if (event->kind == EVENT_STARTED) (void)suite_of(report, file_of(report, scratch, event));
    if (event->kind == EVENT_OUTPUT && event->id.len)
        note_output(report, &report->outputs, event->id, event->text);
    else if (event->kind == EVENT_OUTPUT)
        note_output(report, &report->file_outputs, file_of(report, scratch, event), event->text);
    if (event->kind == EVENT_RESULT || event->kind == EVENT_ERROR) add_case(report, scratch, event);
    if (event->kind == EVENT_END) report->duration_ms = event->duration_ms;
}

static void add_skipped(StrBuf *xml, Counts counts) {
    strbuf_format(xml, " skipped=\"%zu\"", counts.skipped);
}

static void open_element(StrBuf *xml, const char *start, Str name, Counts counts) {
    strbuf_add_c(xml, start);
    add_attribute(xml, "name", name);
    strbuf_format(xml, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\"", counts.tests,
                  counts.failures, counts.errors);
    add_time(xml, counts.duration_ms);
}

Str junit_text(Arena *out, const JunitReport *report) {
    StrList files = map_keys(out, &report->suites);
    Counts all = {.duration_ms = report->duration_ms};
    for (size_t i = 0; i < files.count; i++) {
        const Suite *suite = map_get(&report->suites, files.items[i]);
        all.tests += suite->counts.tests;
        all.failures += suite->counts.failures;
        all.errors += suite->counts.errors;
        all.skipped += suite->counts.skipped;
    }
    StrBuf xml = {.arena = out};
    open_element(&xml, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites", S("jtr"), all);
    if (!report->keeps_to_schema) add_skipped(&xml, all);
    strbuf_add_c(&xml, ">\n");
    for (size_t i = 0; i < files.count; i++) {
        const Suite *suite = map_get(&report->suites, files.items[i]);
        open_element(&xml, "  <testsuite", files.items[i], suite->counts);
        add_skipped(&xml, suite->counts);
        add_timestamp(&xml, suite->started_at);
        strbuf_add_c(&xml, ">\n");
        strbuf_add(&xml, strbuf_str(&suite->cases));
        add_output(out, &xml, "    ", map_get(&report->file_outputs, files.items[i]), S(""));
        strbuf_add_c(&xml, "  </testsuite>\n");
    }
    strbuf_add_c(&xml, "</testsuites>\n");
    return strbuf_str(&xml);
}
