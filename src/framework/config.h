// What an adapter's `read_config` works with. It turns a config and a script's arguments into file
// sets. The helpers note every value that is unknown as a problem, and go on with the default.
#pragma once

#include "base/json.h"
#include "eval/eval.h"
#include "framework/detection.h"
#include "framework/file_set.h"

// A flag of a script. A list gives one option for each of its values.
typedef struct {
    Str name;  // with its dashes, as the FlagGroup spells it
    Str value; // `ptr` is NULL when it has none
} Option;

typedef Array(Option) OptionList;

// Compiles each pattern once for a whole workspace. Start one with {.arena = arena}.
typedef struct {
    Arena *arena;
    Map compiled;
} PatternCache;

struct ConfigReader {
    Arena *arena; // for the results; values of `eval` do not outlive the call
    Arena *scratch;
    PatternCache *patterns;
    const Host *host;
    Eval *eval;
    Str (*resolve)(Eval *eval, Str from, Str specifier); // eval_resolve, and Plug'n'Play too
    const Framework *framework;
    Version version;

    Str cwd;         // where the framework starts
    Str folder;      // `cwd`; or, for a member, the folder of that sub-project
    Str config;      // a config file; package.json, for a `manifest_key`; or empty. May be changed.
    bool is_member;  // it is a sub-project that config_add_members named
    bool is_assumed; // no script or config starts it: a dependency or an import is the sign
    const Wrapper *wrapper;      // NULL when the script starts the framework itself
    OptionList options;          // the script's flags, the dropped ones too
    StrList arguments;           // the script's other words: files, folders, globs or filters
    OptionList variable_options; // the same two for Detection.options_variable
    StrList variable_arguments;
    Str script;                 // the script in words, as an origin; empty when there is none
    Str part;                   // one of `parts`, when they are read one by one
    const Json *target_options; // see NxExecutor.wrapper

    FileSetList sets;
    Loading loading; // what holds for all sets, and for those of members
    PatternList members;
    // The names of what the command runs in turn. Each gets a start of its own; in `arena`.
    StrList parts;
    Str project_name;    // by which the user can choose these tests; in `arena`
    Str refusal;         // why jtr cannot run these files, and the way out; in `arena`
    const void *details; // see Launch.details; in `arena`
    ErrorList problems;
    StrList added_args;     // flags that the config calls for; in `arena`
    StrList targets;        // see Launch.targets
    bool exports_are_tests; // see Project.exports_are_tests
    bool has_thresholds;    // for coverage, which the config does not turn on by itself
    bool has_own_section;   // see Detection.shared_config_names
};

// Strings from a config, a script or the defaults.
typedef struct {
    StrList values;
    Str origin;
    bool is_default;
} Setting;

// Evaluates a config file: the default export, called with `argument` if it is a function, and
// awaited. For package.json it is the `manifest_key`. An empty path gives undefined.
Value config_load(ConfigReader *reader, Str path, Value argument);
// Does the calling and awaiting for any value, and looks through wrappers that it does not know.
Value config_settle(ConfigReader *reader, Value value, Value argument);
// A property that decides which files are tests. Undefined if it is absent or unknown.
Value config_get(ConfigReader *reader, Value object, const char *key);
// The known items of an array; any other value that is not nullish is its own one item.
ValueList config_items(ConfigReader *reader, Value value, const char *key);
// Whether config_items leaves out something unknown.
bool config_is_partial(ConfigReader *reader, Value value, const char *key);
// Empty unless the property is a known string.
Str config_string(ConfigReader *reader, Value object, const char *key);
// A string or an array of them. `defaults` stand in for what is absent or unknown.
Setting config_strings(ConfigReader *reader, Value object, const char *key,
                       const char *const *defaults);
Setting config_defaults(ConfigReader *reader, const char *const *defaults);
// Every value of a flag of the script.
Setting config_option(ConfigReader *reader, const char *name);
// Every value of a flag in Detection.options_variable.
Setting config_variable_option(ConfigReader *reader, const char *name);
// The last value of a flag; "true" if it has none, and empty if it is not there.
Str config_last_option(ConfigReader *reader, const char *name);
// A variable as the framework will see it; empty if it is not set.
Str config_variable(ConfigReader *reader, const char *name);
// The script's `arguments`.
Setting config_arguments(ConfigReader *reader);
// The first of the framework's configs in a folder, or empty.
Str config_find(ConfigReader *reader, Str folder);
// Notes a problem, once for each place. Without a path, the place is the config.
void config_problem(ConfigReader *reader, ErrorCode code, Location where, Str message);

// Adds an empty set to the results.
FileSet *config_new_set(ConfigReader *reader);
// A glob may be negated, absolute, or start with `./` or `../`. `flags` are GlobFlags.
void config_add_globs(ConfigReader *reader, PatternList *list, Setting globs, Str base,
                      unsigned flags);
void config_add_regexes(ConfigReader *reader, PatternList *list, Setting sources, Str flags);
void config_add_paths(ConfigReader *reader, PatternList *list, Setting paths, Str base);
void config_add_substrings(ConfigReader *reader, PatternList *list, Setting texts, Str base);
// Names sub-projects by globs or paths of their folders or config files. `read_config` is called
// for one, with `is_member`, when a file first needs it; its files then join this start.
void config_add_members(ConfigReader *reader, Setting globs, Str base);

// One pattern of config_add_globs. The error has no place.
Error pattern_from_glob(PatternCache *cache, Str text, Str base, unsigned flags, Pattern *pattern);
// Whether `name` is in a list of FlagGroup.names or Shim.specifiers; gives the first of its
// aliases.
bool name_list_find(const char *list, Str name, Str *found);
