#include "arguments.h"

#include "framework/runner.h"

#define PATTERN_FLAG "--testPathPatterns"
#define SEARCH_FLAGS                                                                               \
    PATTERN_FLAG " --onlyChanged --lastCommit --changedSince --changedFilesWithAncestor "          \
                 "--onlyFailures --findRelatedTests --runTestsByPath --shard"

// Without a file to go to, the JSON report is terminal output.
static StrList without_printed_json(Arena *out, StrList flags) {
    return arguments_have(flags, "--outputFile") ? flags : arguments_without(out, flags, "--json");
}

// The patterns' flag changed its name in version 30, but arguments mean the same in every version.
StrList jest_search_arguments(Arena *out, const Launch *launch, StrList patterns) {
    StrList all = {0};
    array_append(out, &all, patterns);
    for (size_t i = 0; i < launch->args.count; i++) {
        Str pattern = arguments_value((StrList){&launch->args.items[i], 1, 1}, S(PATTERN_FLAG));
        if (pattern.len) array_push(out, &all, pattern);
    }
    StrList flags = without_printed_json(out, arguments_without(out, launch->args, PATTERN_FLAG));
    array_append(out, &all, flags);
    return all;
}

StrList jest_flags_without_search(Arena *out, const Launch *launch) {
    return without_printed_json(out, arguments_without(out, launch->args, SEARCH_FLAGS));
}
