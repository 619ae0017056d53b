// How a framework's tests are declared and titled. Every list ends with an entry without a name.
#pragma once

#include "eval/eval.h"
#include "framework/framework.h"

typedef enum { MODE_NORMAL, MODE_SKIP, MODE_ONLY, MODE_TODO } TestMode;

typedef enum {
    ROLE_TEST,
    ROLE_SUITE,
    ROLE_TEST_MAKER, // returns a test function
    ROLE_INERT, // hooks, mocks and assertions: they declare nothing, and their callbacks run later
} ApiRole;

// A global, or an export of the framework's modules.
typedef struct {
    const char *name;
    ApiRole role;
    TestMode mode;
} ApiFunction;

typedef enum {
    MODIFIER_PLAIN,     // .concurrent
    MODIFIER_MODE,      // .skip
    MODIFIER_MODE_IF,   // .skipIf(condition)
    MODIFIER_MODE_ELSE, // .runIf(condition)
    MODIFIER_EACH,      // .each(table): a row that is an array is spread over the parameters
    MODIFIER_FOR,       // .for(table): a row is one parameter
    MODIFIER_DERIVE,    // .extend(fixtures): gives another function like this one
    MODIFIER_RETURNS,   // .macro(definition): gives its argument back
} ModifierEffect;

// A property of a test or suite function.
typedef struct {
    const char *name;
    ModifierEffect effect;
    TestMode mode;
} ApiModifier;

typedef struct {
    Version version;
    Str title;          // the template; may have holes (see HOLE_OPEN)
    ValueList table;    // every row; those of a tagged template are objects keyed by its headings
    size_t index;       // the row to title
    bool index_known;   // false when rows before it may be missing
    size_t value_width; // where the config has long values cut; 0 for the default
    bool is_tagged;
    bool is_for;
    bool all_arrays;  // every row is an array, or unknown
    bool all_objects; // every row is an object other than a function, or unknown
} RowTitle;

struct TestApi {
    const ApiFunction *functions;
    const ApiModifier *modifiers;
    bool has_globals;       // its functions need no import
    bool module_is_test;    // the module itself, and its default export, is the test function
    bool has_members;       // its functions are also properties of each other: test.describe
    bool suites_run_later;  // a suite's callback runs after the code around it has ended
    const char *tag_option; // the key of an object argument that holds tags
    const char *tag_pragma; // in a comment, it is followed by a tag of all the file
    bool takes_options;     // an object argument may hold `skip`, `only` or `todo`
    bool title_is_optional; // without one, `name` in the options or the function names it
    bool needs_body;        // a call with no function declares nothing: test.skip(reason)
    bool skipped_suites_are_empty; // the callback of a skipped suite is never called
    bool suites_may_be_flat; // a suite without a callback holds what follows, up to the next one
    bool suites_may_be_untitled;       // a suite with only a callback has an empty title
    bool allows_empty_files;           // a file without tests is a helper, and not a mistake
    TestMode mode_without_body;        // of a test that has only a title
    const char *skip_option;           // another name for the `skip` option
    const char *subtest_method;        // on the first parameter of a test's function
    bool tests_nest;                   // a test function called inside a test declares a subtest
    const char *untitled;              // the title of a test that has none
    const char *const *exported_hooks; // where exports are tests, the names that are not
    const char *const *module_mockers; // methods of inert functions that replace a module
    // The title that the framework reports for a title argument, if not simply its text.
    Str (*title)(Eval *eval, Version version, Value argument);
    // The title argument, where it can come from all of a call's. There is at least one, and they
    // may be lazy.
    Value (*title_of_call)(Eval *eval, Version version, ValueList arguments);
    // The title of one row of a table, with holes for what is unknown.
    Str (*row_title)(Eval *eval, const RowTitle *row);
};
