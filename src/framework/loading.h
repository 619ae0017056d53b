// How a project finds and prepares its modules: what src/impact needs to follow its imports.
#pragma once

#include "eval/value.h"

typedef struct ConfigReader ConfigReader;

typedef enum {
    ALIAS_PREFIX,      // the specifier is `pattern`, or continues it with a slash
    ALIAS_REGEX_PART,  // the part that matches is replaced; $1 stands for a group
    ALIAS_REGEX_WHOLE, // likewise, but all of the specifier is replaced
} AliasKind;

typedef struct {
    AliasKind kind;
    Str pattern;
    Str flags;
    StrList targets; // any of them; none when they cannot be worked out
} Alias;

// A module that is loaded for every test file: a set-up file, a transformer, an environment.
typedef struct {
    Str specifier;      // may be a path without its `./`
    Str folder;         // that it is resolved from
    bool is_only_named; // by some flag or variable, which may not load it at all
} Preload;

// A change to a file that matches affects every test file.
typedef struct {
    Str glob;
    Str folder; // that a relative glob starts at
} Trigger;

typedef struct Loading {
    StrList configs;
    StrList compiler_configs; // src/impact finds these by itself
    Array(Trigger) triggers;
    Array(Preload) preloads;
    Array(Alias) aliases;       // the first that matches counts
    StrList module_folders;     // searched like node_modules: a path, or a name in any ancestor
    StrList conditions;         // of `exports` and `imports`, that surely hold
    StrList extensions;         // beside those of scripts and JSON; with their dots
    StrList import_map_names;   // JSON files of these names map the imports of all below them
    StrList import_maps;        // paths of further ones
    StrList mock_roots;         // any __mocks__ folder below them replaces packages unasked
    StrList jsx_sources;        // the packages that JSX may import; an empty one is unknown
    bool imports_automatically; // a plugin imports the names that a module uses
    bool mocks_automatically;   // a file's mock can replace it without being asked to
    bool checks_types;          // a type error fails the run, so types are dependencies too
    bool checks_only_imports;   // the types of a file that nothing imports are not seen
    bool moves_snapshots;       // a snapshot's path need not tell whose it is
    bool is_prerequisite;       // its test files run before the others of the project
    bool has_own_resolver; // the framework finds imports, so the runtime's conditions need not hold
    bool has_plugins;      // which may find modules in ways of their own
    bool runs_babel;       // with the project's config, if it has one
    bool shares_process;   // a test file finds what another has left in memory
    bool is_partial;       // some of this could not be worked out
    const char *hidden_reach; // why its tests can run any source without importing it
    // A regex for the modules that a runtime or a plugin provides, and that use no project file.
    const char *provided_modules;
    // With `imports_automatically`, a regex for the path or the text of a module that needs the
    // whole application.
    const char *application_mark;
    // Where one process loads every file that the config matches, a regex for the text of those
    // that have hooks for all tests. They, and the files without tests, set up the others.
    const char *hook_mark;
} Loading;

// Helpers for `read_config`. An unknown value does not change which files are tests, so it makes
// the Loading partial and is not reported. They copy what they keep.

Value loading_get(ConfigReader *reader, Loading *loading, Value object, const char *key);
// The known items of an array; any other value that is not nullish is its own one item.
ValueList loading_items(ConfigReader *reader, Loading *loading, Value value);
// The strings of a property that is one, or an array of them.
StrList loading_strings(ConfigReader *reader, Loading *loading, Value object, const char *key);
// The known properties of an object.
StrList loading_keys(ConfigReader *reader, Loading *loading, Value object);

void loading_keep(ConfigReader *reader, StrList *list, StrList values);
void loading_add_preloads(ConfigReader *reader, Loading *loading, StrList specifiers, Str folder);
// Each file that a glob matches is loaded for every test file. Negated globs are passed over.
void loading_add_preload_globs(ConfigReader *reader, Loading *loading, StrList globs, Str folder);
void loading_add_triggers(ConfigReader *reader, Loading *loading, StrList globs, Str folder);
void loading_add_alias(ConfigReader *reader, Loading *loading, Alias alias);
// Aliases as bundlers take them: `{ name: target }`, or a list of `{ find, replacement }`.
void loading_add_bundler_aliases(ConfigReader *reader, Loading *loading, Value aliases);
// Whether the config's own text has one of these words.
bool loading_config_mentions(ConfigReader *reader, const char *const *words);
