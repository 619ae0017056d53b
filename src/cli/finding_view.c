#include "cli/finding_view.h"

#include "base/json.h"
#include "base/path.h"
#include "cli/failure_view.h"
#include "cli/quiet.h"
#include "engine/finding.h"

static Str command_of(const Cli *cli, const Options *options, const Finding *finding) {
    Rerun rerun = {finding->catalog, cli->host, cli->cwd, options->framework_args,
                   options->choosing};
    return finding_command(cli->arena, finding, &rerun);
}

static void add_name(Page *page, Arena *scratch, Suspect test) {
    page_add(page, STYLE_BOLD, str_join(scratch, test.titles, S(" › ")));
    page_spaces(page, test.id.len ? 2 : 0);
    page_add_location(page, scratch, STYLE_CYAN, (Location){test.path, test.line, 0});
    page_end_line(page);
}

static void add_text(Cli *cli, const Options *options, const Finding *finding) {
    Page *page = &cli->out.page;
    if (finding->test.id.len) {
        add_name(page, cli->arena, finding->test);
        page_end_line(page);
    }
    size_t start = page->text.len;
    if (finding->failures.count > 0)
        failure_view_add(page, cli->arena, cli->host, finding->failures.items);
    quiet_cut(page, start, QUIET_ONE_FAILURE);
    page_add_lines(page, STYLE_PLAIN, finding_sentence(cli->arena, finding), 0);
    for (size_t i = 0; i < finding->others.count; i++) {
        page_spaces(page, 2);
        add_name(page, cli->arena, finding->others.items[i]);
    }
    if (finding->others.count > 0 && !finding->is_fewest)
        page_add_lines(page, STYLE_DIM, S("Fewer may do; the search was stopped after 100 runs."),
                       0);
    if (!finding->test.id.len) return;
    page_end_line(page);
    page_add_lines(page, STYLE_DIM,
                   finding->kind == FINDING_PASSES ? S("To try more often:") : S("To see it:"), 0);
    page_add_lines(page, STYLE_PLAIN, command_of(cli, options, finding), 0);
}

static void write_test(JsonWriter *json, const Cli *cli, const char *key, Suspect test) {
    json_open_object(json, key);
    json_write_string(json, "file", path_relative(cli->arena, cli->cwd, test.path));
    if (test.id.len) json_write_string(json, "id", test.id);
    if (test.id.len) json_write_strings(json, "titles", test.titles);
    if (test.line) json_write_number(json, "line", test.line);
    json_close_object(json);
}

static void add_json(Cli *cli, const Options *options, const Finding *finding) {
    JsonWriter json = {.out = &cli->out.page.text};
    json_open_object(&json, NULL);
    json_write_string(&json, "finding", str_from(finding_name(finding->kind)));
    json_write_number(&json, "runs", finding->runs);
    json_write_number(&json, "failedRuns", finding->failed_runs);
    if (finding->test.id.len) {
        write_test(&json, cli, "test", finding->test);
        json_write_string(&json, "command", command_of(cli, options, finding));
    }
    if (finding->failures.count > 0)
        json_write_string(&json, "message", finding->failures.items[0].message);
    json_open_array(&json, "others");
    for (size_t i = 0; i < finding->others.count; i++)
        write_test(&json, cli, NULL, finding->others.items[i]);
    json_close_array(&json);
    json_close_object(&json);
    page_end_line(&cli->out.page);
}

ExitCode finding_show(Cli *cli, const Options *options, const Finding *finding) {
    if (finding->is_cancelled) return EXIT_INTERRUPTED;
    if (finding->kind == FINDING_NONE) {
        cli_print_error(cli, finding->errors.items[0]);
        return EXIT_CANNOT_RUN;
    }
    (options_have(options, FLAG_JSON) ? add_json : add_text)(cli, options, finding);
    output_flush(&cli->out);
    return finding->kind == FINDING_PASSES ? EXIT_OK : EXIT_TESTS_FAILED;
}
