#include "run/load_error.h"

#include "base/json.h"
#include "base/path.h"
#include "base/percent.h"
#include "base/regex.h"
#include "base/utf8.h"
#include "os/text.h"

// BEFORE_POINTER is the white space before a pointer under the quoted line.
typedef enum { FROM_ZERO, FROM_ONE, BEFORE_POINTER } ColumnForm;

// How a compiler prints a place. The groups are the path, the line and the column.
typedef struct {
    const char *hint; // a text without it cannot match
    const char *pattern;
    ColumnForm column;
} PlaceForm;

static const PlaceForm FORMS[] = {
    // Babel, esbuild, tsc with and without --pretty, and oxc
    {"SyntaxError: ", "SyntaxError: ((?:/|\\w:\\\\).*?): .*\\((\\d+):(\\d+)\\):?$", FROM_ZERO},
    {": ERROR: ", "^(?:\\w*Error: )?(.+?):(\\d+):(\\d+): ERROR: ", FROM_ZERO},
    {" - error TS", "^(?:\\w*Error: )?(.+?):(\\d+):(\\d+) - error TS\\d", FROM_ONE},
    {"): error TS", "^(?:\\w*Error: )?(.+?)\\((\\d+),(\\d+)\\): error TS\\d", FROM_ONE},
    {"─[ ", "╭─\\[ (.+):(\\d+):(\\d+) \\]$", FROM_ONE},
    // SWC's heading has the start of the excerpt, which is not always the place.
    {"[", "(?:,-|╭─)\\[(.*?):?\\d+:\\d+\\]\\n(?:.*\\n){0,9}? *(\\d+) [|│].*\\n *[:·] ( *)[\\^─▲┬|]",
     BEFORE_POINTER},
    // Node. Under "Details:" the place is in transformed code.
    {"^", "(?<!Details:\\n\\n)^((?:file:|/|\\w:\\\\).*):(\\d+)\\n(?:.*\\n){1,3}?([ \\t]*)\\^+$",
     BEFORE_POINTER},
    // Node has no pointer at the end of a file or in a very long line, and no line for JSON.
    {"SyntaxError",
     "(?<!Details:\\n\\n)^((?:file:|/|\\w:\\\\).*):(\\d+)\\n(?:.*\\n){1,4}SyntaxError()",
     FROM_ZERO},
    {".json: ", "SyntaxError.*?: ((?:/|\\w:\\\\).*?\\.json): ()()", FROM_ZERO},
};

static StrList groups_of(Arena *out, const char *pattern, Str text) {
    const Regex *regex = regex_compile(out, str_from(pattern), S("m")).regex;
    if (!regex) return (StrList){0};
    RegexMatch match = regex_search(out, regex, text, 0);
    return match.outcome == REGEX_MATCH ? match.groups : (StrList){0};
}

static uint32_t number_of(Str digits) {
    int64_t number = str_to_count(digits, INT32_MAX);
    return number < 0 ? 0 : (uint32_t)number;
}

static Str path_of(Arena *out, LoadError error, Str name) {
    if (str_starts_with(name, S("file://")))
        name = percent_file_url_path(out, str_slice(name, 0, str_find(name, S("?"), 0)));
    return path_resolve(out, error.cwd, name);
}

static Location place_in_text(Arena *out, LoadError error) {
    for (size_t i = 0; i < COUNT_OF(FORMS); i++) {
        const PlaceForm *form = &FORMS[i];
        if (!str_contains(error.text, str_from(form->hint))) continue;
        StrList groups = groups_of(out, form->pattern, error.text);
        if (groups.count < 4) continue;
        Str third = groups.items[3];
        Location place = {groups.items[1], number_of(groups.items[2]), number_of(third)};
        if (form->column == BEFORE_POINTER) place.column = (uint32_t)third.len + 1;
        if (form->column == FROM_ZERO && third.len) place.column++;
        return place;
    }
    return (Location){0};
}

Location load_error_syntax_place(Arena *out, LoadError error) {
    Location place = error.source.line ? error.source : place_in_text(out, error);
    if (error.source.path.len) place.path = error.source.path;
    if (!place.path.len) return (Location){0};
    place.path = path_of(out, error, place.path);
    if (error.host->kind_of(error.host, place.path) != FILE_REGULAR) return (Location){0};
    if (!place.line && str_ends_with(place.path, S(".json"))) {
        Str text = host_read_text(error.host, out, place.path).text;
        Location found = json_parse(out, text, JSON_STRICT).error.where;
        return (Location){place.path, found.line, found.column};
    }
    return place;
}

Location load_error_import_place(Arena *out, LoadError error) {
    StrList groups = {0};
    if (str_contains(error.text, S("Cannot find ")))
        groups = groups_of(out,
                           "Cannot find (?:module|package) '(.+?)'"
                           "(?: imported from | from |\\nRequire stack:\\n- )'?(.+?)'?$",
                           error.text);
    else if (str_contains(error.text, S("Failed to load url ")))
        groups = groups_of(out, "load url (.+?) \\(resolved id: .*\\) in (.+)\\. Does", error.text);
    if (groups.count < 3) return (Location){0};
    Location place = {path_of(out, error, groups.items[2]), 0, 0};
    // The error may have the resolved path, of which the import has only the end.
    Str name = groups.items[1];
    bool is_resolved = path_is_absolute(name);
    StrBuf pattern = {.arena = out};
    strbuf_add_c(&pattern, "^(?![ \\t]*(?://|\\*))(.*?\\b(?:from|import|require)[ (]*)['\"]");
    if (is_resolved) strbuf_add_c(&pattern, "(?:[^'\"\\n]*/)?");
    regex_add_literal(&pattern, is_resolved ? path_name(path_of(out, error, name)) : name);
    strbuf_add_c(&pattern, is_resolved ? "['\"]" : "['\"/]");
    Str text = host_read_text(error.host, out, place.path).text;
    if (text.len == 0) return (Location){0};
    groups = groups_of(out, strbuf_str(&pattern).ptr, text);
    if (groups.count < 2) return (Location){0};
    place.line = 1;
    for (const char *at = text.ptr; at < groups.items[0].ptr; at++) place.line += *at == '\n';
    place.column = (uint32_t)utf16_length(groups.items[1]) + 1;
    return place;
}
