// The files that one config, or one project inside it, takes for tests.
#pragma once

#include "base/glob.h"
#include "base/regex.h"
#include "framework/loading.h"

typedef enum {
    PATTERN_GLOB,
    PATTERN_REGEX,     // searched for in the absolute path
    PATTERN_PATH,      // a file, or a folder with all below it
    PATTERN_SUBSTRING, // of the path below `base`, in any case
} PatternKind;

typedef struct {
    PatternKind kind;
    Str text;   // as the user wrote it
    Str origin; // where it came from, in words: "include in test.config.js"
    Str base;   // the folder that it is relative to; empty to match the absolute path
    bool is_negated;
    const Glob *glob;
    const Regex *regex;
} Pattern;

// The last pattern that matches decides, so a negated one takes back what earlier ones matched.
typedef Array(Pattern) PatternList;

// A file belongs to the set if it passes every list. An empty `include` matches nothing; the other
// lists do not apply when they are empty.
typedef struct {
    Str name; // of the project, if it has one
    PatternList roots;
    PatternList include;
    PatternList exclude;
    PatternList filters; // a script's own narrowing, by paths among its arguments
    const char
        *required_text; // that the file must contain; file_sets_fit leaves this to its caller
    Str ignore_root;    // .gitignore files from here down exclude too; also left to the caller
    StrList extensions; // without dots
    size_t title_value_width; // see RowTitle.value_width
    bool needs_import;        // it provides no globals, so another framework is a likelier owner
    const struct SyntaxReader *syntax_reader; // finds the tests in place of the evaluator
    Loading *loading;                         // what holds for these files alone; may be NULL
} FileSet;

typedef Array(FileSet *) FileSetList;

// From the farthest miss to a match.
typedef enum {
    FIT_OUTSIDE_ROOTS,
    FIT_NOT_INCLUDED,
    FIT_WRONG_EXTENSION,
    FIT_EXCLUDED,
    FIT_FILTERED_OUT,
    FIT_MATCH,
} FitKind;

typedef struct {
    FitKind kind;
    const FileSet *set;
    const Pattern *pattern;   // the one that included or excluded the file
    const Pattern *undecided; // of a match: one that backtracks too much to say
} Fit;

// The pattern that makes the list match, or NULL.
const Pattern *patterns_match(PatternList patterns, Str path);
// The best fit among the sets. With no sets, `set` is NULL.
Fit file_sets_fit(FileSetList sets, Str path);
