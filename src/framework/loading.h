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
    Str specifier; // may be a path without its `./`
    Str folder;    // that it is resolved from
} Preload;

typedef struct Loading {
    StrList configs;
    Array(Preload) preloads;
    Array(Alias) aliases;     // the first that matches counts
    StrList module_folders;   // searched like node_modules: a path, or a name in any ancestor
    StrList conditions;       // of `exports` and `imports`, that surely hold
    StrList extensions;       // beside those of scripts and JSON; with their dots
    StrList import_map_names; // JSON files of these names map the imports of all below them
    StrList import_maps;      // paths of further ones
    StrList mock_folders;     // whose files replace packages without being asked to
    bool mocks_automatically; // a file's mock can replace it without being asked to
    bool checks_types;        // a type error fails the run, so types are dependencies too
    bool moves_snapshots;     // a snapshot's path need not tell whose it is
    bool is_prerequisite;     // its test files run before the others of the project
    bool resolves_by_config;  // the framework finds every import itself, where no test can hook in
    bool has_plugins;         // which may find modules in ways of their own
    bool is_partial;          // some of this could not be worked out
    const char *hidden_reach; // why its tests can run any source without importing it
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
void loading_add_alias(ConfigReader *reader, Loading *loading, Alias alias);
// Aliases as bundlers take them: `{ name: target }`, or a list of `{ find, replacement }`.
void loading_add_bundler_aliases(ConfigReader *reader, Loading *loading, Value aliases);
// Whether the config's own text has one of these words.
bool loading_config_mentions(ConfigReader *reader, const char *const *words);
