#include "discover/imports.h"

#include "framework/api.h"
#include "syntax/scanner.h"

static bool module_fits(Str pattern, Str specifier) {
    size_t star = str_find_last(pattern, '*');
    if (star == STR_NOT_FOUND) return str_eq(pattern, specifier);
    return str_starts_with(specifier, str_slice(pattern, 0, star)) &&
           str_ends_with(str_skip(specifier, star), str_skip(pattern, star + 1));
}

const Framework *framework_of_module(Str specifier) {
    for (const Framework *const *framework = frameworks; *framework; framework++) {
        for (const char *const *module = (*framework)->imports; module && *module; module++) {
            if (module_fits(str_from(*module), specifier)) return *framework;
        }
    }
    return NULL;
}

static Str name_of(const Source *source, Mention mention) {
    return (Str){source->text.ptr + mention.start, mention.length};
}

static const Framework *marked_framework(const Source *source) {
    const Prescan *prescan = &source->document->prescan;
    for (const Framework *const *framework = frameworks; *framework; framework++) {
        Str marker = str_from((*framework)->marker_global);
        for (size_t i = 0; marker.len && i < prescan->mentions.count; i++) {
            Mention mention = prescan->mentions.items[i];
            if (mention.length != marker.len || !str_eq(name_of(source, mention), marker)) continue;
            if (str_starts_with(str_skip(source->text, mention.start + marker.len), S(".test")))
                return *framework;
        }
    }
    return NULL;
}

static bool imports_any_framework(const Source *source) {
    const StrList *imports = &source->document->prescan.imports;
    for (size_t i = 0; i < imports->count; i++) {
        if (framework_of_module(imports->items[i])) return true;
    }
    return marked_framework(source) != NULL;
}

static bool is_test_function(Str name) {
    // These names are everyday words too, and a file that declares suites also declares tests.
    static const char *const too_common[] = {"context", "suite", NULL};
    for (const Framework *const *framework = frameworks; *framework; framework++) {
        if (!(*framework)->api) continue;
        for (const ApiFunction *function = (*framework)->api->functions; function->name;
             function++) {
            if (function->role == ROLE_INERT || function->name[0] != name.ptr[0]) continue;
            if (str_is(name, function->name)) return !str_is_any(name, too_common);
        }
    }
    return false;
}

// Whether the method is called on the name that is mentioned before it.
static bool is_called_on(const Source *source, Mention method, Mention name) {
    Str between = str_trim(str_slice(source->text, name.start + name.length, method.start));
    return str_is(between, ".") || str_is(between, "?.") || str_is(between, "!.");
}

// Regexes have a `test` method too, but are seldom given a literal or named like a context.
static bool declares_subtest(const Source *source, size_t index) {
    static const char *const contexts[] = {"t", "ctx", "context", NULL};
    const Mention *mentions = source->document->prescan.mentions.items;
    Str name = name_of(source, mentions[index]);
    for (const Framework *const *framework = frameworks; *framework; framework++) {
        const char *method = (*framework)->api ? (*framework)->api->subtest_method : NULL;
        if (!method || method[0] != name.ptr[0] || !str_is(name, method)) continue;
        if (document_calls_regex(source->document, mentions[index])) return false;
        Str after = str_slice(source->text, mentions[index].start + name.len, source->text.len);
        return (after.len > 1 && after.ptr[1] && strchr("'\"`", after.ptr[1])) ||
               (index > 0 && str_is_any(name_of(source, mentions[index - 1]), contexts) &&
                is_called_on(source, mentions[index], mentions[index - 1]));
    }
    return false;
}

// Tells `it('title', …)` and `it.each` from a variable or a method that only has such a name.
static bool is_used_as_test_function(const Source *source, Mention mention) {
    if (!is_test_function(name_of(source, mention))) return false;
    Str after = str_trim(str_slice(source->text, mention.start + mention.length,
                                   mention.start + mention.length + 80));
    Str word = str_slice(after, 1, skip_word(after, 1));
    if (text_at(after, 0) != '.') return text_at(after, word.len + 1) != ')';
    for (const Framework *const *framework = frameworks; *framework; framework++) {
        const TestApi *api = (*framework)->api;
        for (const ApiModifier *modifier = api ? api->modifiers : NULL; modifier && modifier->name;
             modifier++) {
            if (str_is(word, modifier->name)) return true;
        }
    }
    return false;
}

// For each first byte, a bit for every length that the name of a test function has.
typedef struct {
    uint32_t lengths[256];
} NameFilter;

static uint32_t length_bit(size_t length) {
    return 1U << length % 32;
}

static void allow_name(NameFilter *filter, const char *name) {
    if (name) filter->lengths[(uint8_t)name[0]] |= length_bit(strlen(name));
}

static NameFilter test_name_filter(void) {
    NameFilter filter = {0};
    for (const Framework *const *framework = frameworks; *framework; framework++) {
        const TestApi *api = (*framework)->api;
        if (!api) continue;
        allow_name(&filter, api->subtest_method);
        for (const ApiFunction *function = api->functions; function->name; function++) {
            if (function->role != ROLE_INERT) allow_name(&filter, function->name);
        }
    }
    return filter;
}

static bool calls_test_function(const Source *source) {
    const Prescan *prescan = &source->document->prescan;
    NameFilter filter = test_name_filter();
    for (size_t i = 0; i < prescan->mentions.count; i++) {
        Mention mention = prescan->mentions.items[i];
        uint32_t lengths = filter.lengths[(uint8_t)source->text.ptr[mention.start]];
        if (!(lengths & length_bit(mention.length)) || !mention.is_called) continue;
        if (mention.is_method ? declares_subtest(source, i)
                              : is_used_as_test_function(source, mention))
            return true;
    }
    return false;
}

bool source_mentions_tests(Source *source) {
    if (source->mentions_tests == 0) {
        source->mentions_tests =
            source->document && (imports_any_framework(source) || calls_test_function(source)) ? 1
                                                                                               : -1;
    }
    return source->mentions_tests > 0;
}

// From the start of its top-level statement up to the specifier.
static Str import_statement(const Source *source, Str specifier) {
    // One statement may hold thousands of `require`s, and is read for each of them.
    enum { LONGEST = 2048 };
    uint32_t offset = (uint32_t)(specifier.ptr - source->text.ptr);
    const Block *root = &source->document->prescan.root;
    size_t before =
        count_before(root->statements.items, root->statements.count, sizeof(uint32_t), offset);
    uint32_t start = before ? root->statements.items[before - 1] : 0;
    return str_slice(source->text, offset - start > LONGEST ? offset - LONGEST : start, offset);
}

static bool imports_name(const Source *source, Str specifier, bool (*fits)(Str name)) {
    const Document *document = source->document;
    Str statement = import_statement(source, specifier);
    if (statement.len == 0) return false;
    if (str_starts_with(statement, S("export *"))) return true;
    uint32_t start = (uint32_t)(statement.ptr - source->text.ptr);
    size_t end = document_first_mention(document, start + (uint32_t)statement.len);
    for (size_t i = document_first_mention(document, start); i < end; i++) {
        Mention mention = document->prescan.mentions.items[i];
        if (!mention.is_called && fits(name_of(source, mention))) return true;
    }
    return false;
}

static bool imports_test_function(const Source *source, Str specifier) {
    return imports_name(source, specifier, is_test_function);
}

static bool is_usual_test_name(Str name) {
    return str_is(name, "it") || str_is(name, "test");
}

// Whether a title is given to an `it` or a `test` that the file neither imports nor declares.
static bool calls_global_test(const Source *source) {
    const Prescan *prescan = &source->document->prescan;
    bool is_called = false;
    for (size_t i = 0; i < prescan->mentions.count; i++) {
        Mention mention = prescan->mentions.items[i];
        if (mention.is_method || !is_usual_test_name(name_of(source, mention))) continue;
        Str before = str_slice(source->text, 0, mention.start);
        if (!mention.is_called || str_ends_with(before, S("function "))) return false;
        Str after = str_skip(source->text, mention.start + mention.length);
        if (text_at(after, 0) != '(') continue;
        is_called |= byte_is_one_of(text_at(after, 1), "'\"`");
    }
    return is_called;
}

// Editors add the `describe` of the wrong framework. The file belongs to the one with its tests.
static bool has_tests_of_another(const Source *source, const Framework *framework, Str specifier) {
    if (!framework->api || !str_contains(import_statement(source, specifier), S("{")) ||
        imports_name(source, specifier, is_usual_test_name))
        return false;
    const StrList *imports = &source->document->prescan.imports;
    for (size_t i = 0; i < imports->count; i++) {
        const Framework *other = framework_of_module(imports->items[i]);
        if (other && imports_name(source, imports->items[i], is_usual_test_name))
            return other != framework;
    }
    return !framework->api->has_globals && calls_global_test(source);
}

static bool imports_any_test_function(const Source *source) {
    const StrList *imports = &source->document->prescan.imports;
    for (size_t i = 0; i < imports->count; i++) {
        if (imports_test_function(source, imports->items[i])) return true;
    }
    return false;
}

// A file may borrow `mock` or `expect` from a framework whose tests it does not declare.
static bool only_borrows_from(const Source *source, const Framework *framework, Str specifier) {
    Str statement = import_statement(source, specifier);
    if (!str_contains(statement, S("{")) || imports_test_function(source, specifier)) return false;
    if (imports_any_test_function(source)) return true;
    return framework->api && !framework->api->has_globals && calls_test_function(source);
}

typedef struct {
    Sources *sources;
    Arena *out;
    StrList *tried; // may be NULL
    int helpers_left;
} ImportSearch;

static Source *import_helper(ImportSearch *search, const Source *source, Str specifier) {
    const Resolution *found = sources_resolve(search->sources, source->path, specifier);
    for (size_t i = 0; search->tried && i < found->tried.count; i++)
        array_push(search->out, search->tried, found->tried.items[i]);
    return sources_import(search->sources, found);
}

static const Framework *find_imported(ImportSearch *search, Source *source) {
    if (!source || !source->document || search->helpers_left-- <= 0) return NULL;
    const StrList *imports = &source->document->prescan.imports;
    const Framework *lender = NULL;
    for (size_t i = 0; i < imports->count; i++) {
        const Framework *framework = framework_of_module(imports->items[i]);
        if (!framework || has_tests_of_another(source, framework, imports->items[i])) continue;
        if (!only_borrows_from(source, framework, imports->items[i])) return framework;
        if (!lender && imports_any_test_function(source)) lender = framework;
    }
    const Framework *framework = marked_framework(source);
    for (size_t i = 0; !framework && i < imports->count; i++) {
        if (!imports_test_function(source, imports->items[i])) continue;
        framework = find_imported(search, import_helper(search, source, imports->items[i]));
    }
    return framework ? framework : lender;
}

const Framework *imported_framework(Sources *sources, Source *source, Arena *out,
                                    StrList *dependencies) {
    enum { MOST_HELPERS = 32 };
    return find_imported(&(ImportSearch){sources, out, dependencies, MOST_HELPERS}, source);
}
