#include "discover/file.h"

#include "base/path.h"
#include "base/utf8.h"
#include "discover/collector.h"
#include "discover/script_test_file.h"
#include "eval/resolve.h"
#include "project/attaching.h"
#include "tree/id.h"

static void add_problem(Arena *out, TestFile *file, Error problem) {
    array_push(out, &file->problems, error_copy(out, problem));
}

static void add_problems(Arena *out, TestFile *file, Eval *eval) {
    ErrorList problems = eval_problems(eval);
    for (size_t i = 0; i < problems.count; i++) add_problem(out, file, problems.items[i]);
    Location call = eval_first_unknown_call(eval);
    if (file->tests.count > 0 || !call.path.len) return;
    add_problem(out, file, (Error){ERROR_UNKNOWN_VALUE, S(ONLY_A_RUN_SHOWS_TESTS), call});
}

TestFile *discover_tests(Arena *out, Arena *scratch, Sources *sources, Source *source,
                         Assignment assignment, Str id_path, StrList *dependencies) {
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
    Collector collector = {
        .out = out, .source = source, .path = file->path, .assignment = assignment};
    collector.eval = eval_new(scratch, sources, collector_hooks(&collector));
    if (assignment.syntax_reader)
        declare_derived(&collector);
    else
        collect(&collector);
    file->tests = collector.tests;
    StrList inputs = dependencies ? eval_dependencies(collector.eval) : (StrList){0};
    array_append(scratch, dependencies, inputs);
    test_id_assign(out, id_path, file->tests);
    add_problems(out, file, collector.eval);
    for (size_t i = 0; i < assignment.problems.count; i++)
        add_problem(out, file, assignment.problems.items[i]);
    return file;
}

Discovery discover_assigned(Arena *out, Arena *scratch, Sources *sources, Source *source,
                            Assignment assignment, Str root, StrList *dependencies) {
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
