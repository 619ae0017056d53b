#include "engine/verify.h"

#include "base/path.h"
#include "framework/lister.h"
#include "project/explanation.h"

#include <stdlib.h>

static void add_problems(Arena *out, Comparison *comparison, ErrorList problems) {
    for (size_t i = 0; i < problems.count; i++) {
        Error problem = problems.items[i];
        bool is_new = true;
        for (size_t j = 0; j < comparison->problems.count && is_new; j++) {
            Error known = comparison->problems.items[j];
            is_new = !str_eq(known.message, problem.message) ||
                     !str_eq(known.where.path, problem.where.path);
        }
        if (is_new) array_push(out, &comparison->problems, problem);
    }
}

static void add_difference(Arena *out, Comparison *comparison, Difference difference,
                           const Project *project, Assignment assignment) {
    array_push(out, &comparison->differences, difference);
    add_problems(out, comparison, project->problems);
    add_problems(out, comparison, assignment.problems);
}

// A file that jtr drops because it declares no tests is no difference.
static void add_missed(Search *search, Comparison *comparison, const Project *project, Str path,
                       Str real) {
    Arena *arena = search->arena;
    Assignment assignment =
        workspace_assign(search->workspace, arena, path, framework_imported_by(search->host, path));
    Str reason = assignment.reason;
    if (assignment.project) {
        if (!index_scan(search->index, (StrList){&path, 1, 1}).files.count) return;
        reason = str_eq(path, real) ? S("it is in a folder that jtr does not search")
                                    : S("it is behind a link, and jtr follows none");
    }
    add_difference(arena, comparison, (Difference){path, true, reason}, project, assignment);
}

static void add_surplus(Search *search, Comparison *comparison, const TestFile *file) {
    Arena *arena = search->arena;
    Explanation explanation = workspace_explain(search->workspace, arena, search->start, file->path,
                                                framework_imported_by(search->host, file->path));
    Str reason = file->is_observed ? S("an earlier run found it") : S("it imports the framework");
    for (size_t i = 0; i < explanation.facts.count; i++) {
        Fact fact = explanation.facts.items[i];
        if (strcmp(fact.name, "pattern") == 0)
            reason = str_format(arena, "it matches %.*s (%.*s)", STR_ARG(fact.value),
                                STR_ARG(fact.origin));
    }
    add_difference(arena, comparison, (Difference){file->path, false, reason}, file->project,
                   explanation.assignment);
}

static int compare_differences(const void *a, const void *b) {
    return str_compare(((const Difference *)a)->path, ((const Difference *)b)->path);
}

Comparison comparison_make(Search *search, Catalog *catalog, const FileAnswer *answer) {
    Arena *arena = search->arena;
    const Project *project = answer->subject.project;
    Comparison comparison = {0};
    if (answer->problem.len) return comparison;
    Map named = {0};
    for (size_t i = 0; i < answer->files.count; i++) {
        Str path = path_normalize(arena, answer->files.items[i]);
        Str real = search->host->real_path(search->host, arena, path);
        if (!real.len || map_get(&named, real) ||
            (!picks_cover(search->picks, path) && !picks_cover(search->picks, real)))
            continue;
        map_put(arena, &named, real, &answer->files.items[i]);
        comparison.file_count++;
        // A file that jtr gives to another project is checked against that project's answer.
        if (!catalog_file(catalog, real) && !catalog_file(catalog, path) &&
            !workspace_excludes(search->workspace, path, project))
            add_missed(search, &comparison, project, path, real);
    }
    for (size_t i = 0; i < search->files.count; i++) {
        const TestFile *file = search->files.items[i];
        if (file->project != project ||
            map_get(&named, search->host->real_path(search->host, arena, file->path)))
            continue;
        if (file->tests.count || !project->framework->lister->omits_empty_files)
            add_surplus(search, &comparison, file);
    }
    if (comparison.differences.count)
        qsort(comparison.differences.items, comparison.differences.count, sizeof(Difference),
              compare_differences);
    return comparison;
}
