#include "discover/file.h"

#include "base/path.h"
#include "base/utf8.h"
#include "discover/collector.h"
#include "discover/imports.h"
#include "discover/script_test_file.h"
#include "eval/resolve.h"
#include "project/attaching.h"
#include "tree/id.h"

static void add_problem(Arena *out, TestFile *file, Error problem) {
    array_push(out, &file->problems, error_copy(out, problem));
}

static bool has_dynamic_test(TestList nodes) {
    for (size_t i = 0; i < nodes.count; i++) {
        if (nodes.items[i]->is_dynamic || has_dynamic_test(nodes.items[i]->children)) return true;
    }
    return false;
}

static bool is_in_code_under_test(Sources *sources, const TestFile *file, Error problem) {
    return problem.code == ERROR_SYNTAX && !str_eq(problem.where.path, file->path) &&
           !source_mentions_tests(sources_get(sources, problem.where.path));
}

static void add_problems(Arena *out, TestFile *file, Sources *sources, Eval *eval) {
    ErrorList problems = eval_problems(eval);
    bool is_complete =
        problems.count > 0 && file->tests.count > 0 && !has_dynamic_test(file->tests);
    for (size_t i = 0; i < problems.count; i++) {
        if (!is_complete || !is_in_code_under_test(sources, file, problems.items[i]))
            add_problem(out, file, problems.items[i]);
    }
    Location call = eval_first_unknown_call(eval);
    if (file->tests.count > 0 || !call.path.len) return;
    add_problem(out, file, (Error){ERROR_UNKNOWN_VALUE, S(ONLY_A_RUN_SHOWS_TESTS), call});
}

// A source file is taken for a test by a text that it may have only in comments, as in examples.
static bool only_speaks_of_tests(Source *source, Assignment assignment) {
    return assignment.is_source_file && !source->document->prescan.has_import_meta &&
           !source_mentions_tests(source);
}

static void collect_in_haste_or_fully(Collector *collector, Arena *scratch, Sources *sources) {
    Collector fresh = *collector;
    collector->eval = eval_new(scratch, sources, collector_hooks(collector));
    if (collector->assignment.syntax_reader) {
        declare_derived(collector);
        return;
    }
    // Exported tests are read from values, where nothing shows what was skipped.
    if (!collector->assignment.project->exports_are_tests) eval_allow_haste(collector->eval);
    collect(collector);
    if (eval_finish(collector->eval)) return;
    fresh.eval = eval_again(collector->eval);
    *collector = fresh;
    collect(collector);
    eval_finish(collector->eval);
}

TestFile *discover_tests(Arena *out, Arena *scratch, Sources *sources, Source *source,
                         Assignment assignment, Str id_path, Dependencies *dependencies) {
    TestFile *file = arena_new(out, TestFile);
    *file = (TestFile){.path = str_copy(out, source->path), .project = assignment.project};
    if (source->error.code) {
        add_problem(out, file, source->error);
        return file;
    }
    if (!utf8_is_valid(file->path)) {
        Str message = S("its path is not UTF-8, so no framework can open it; rename it");
        add_problem(out, file, (Error){ERROR_IO, message, {.path = file->path}});
        return file;
    }
    // A framework can find a file in any language that it has a transformer for.
    if (!extension_is_script(path_extension(file->path))) return file;
    if (only_speaks_of_tests(source, assignment)) return file;
    Collector collector = {
        .out = out, .source = source, .path = file->path, .assignment = assignment};
    collect_in_haste_or_fully(&collector, scratch, sources);
    file->tests = collector.tests;
    if (dependencies) {
        Dependencies own = eval_dependencies(collector.eval);
        array_append(scratch, &dependencies->paths, own.paths);
        array_append(scratch, &dependencies->reaches, own.reaches);
    }
    test_id_assign(out, id_path, file->tests);
    add_problems(out, file, sources, collector.eval);
    for (size_t i = 0; i < assignment.problems.count; i++)
        add_problem(out, file, assignment.problems.items[i]);
    return file;
}

Discovery discover_assigned(Arena *out, Arena *scratch, Sources *sources, Source *source,
                            Assignment assignment, Str root, Dependencies *dependencies) {
    if (!assignment.project || !assignment.project->framework->api)
        return (Discovery){.reason = str_copy(out, assignment.reason)};
    Str id_path = path_relative(scratch, root, source->path);
    if (assignment.project->framework == &framework_script)
        return (Discovery){
            .file = script_test_file(out, assignment.project, source->path, source->text, id_path)};
    TestFile *file =
        discover_tests(out, scratch, sources, source, assignment, id_path, dependencies);
    bool is_empty = file->tests.count == 0 && file->problems.count == 0;
    bool is_helper = is_empty && (assignment.may_be_helper ||
                                  assignment.project->framework->api->allows_empty_files);
    if (is_helper && !assignment.was_found) return (Discovery){.reason = S("it declares no tests")};
    file->is_observed = assignment.was_found && (is_helper || !assignment.is_predicted);
    return (Discovery){.file = file};
}
