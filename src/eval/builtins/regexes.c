// Regular expressions, and the string methods that take a pattern.
#include "eval/builtins/builtins.h"

#include "base/regex.h"
#include "base/utf8.h"

Value regex_new(Eval *eval, Str source, Str flags) {
    Object *regex = object_new(eval, OBJECT_REGEX);
    object_define(eval, regex, S("source"), value_string(utf8_repair(eval->arena, source)),
                  PROPERTY_HIDDEN);
    object_define(eval, regex, S("flags"), value_string(flags), PROPERTY_HIDDEN);
    return value_object(regex);
}

static Str regex_part(Eval *eval, Value regex, Str name) {
    return eval_text(eval, eval_get(eval, regex, name));
}

// As RegExp#source has it, so that it could stand between slashes.
static Str escape_slashes(Eval *eval, Str pattern) {
    StrBuf source = {.arena = eval->arena};
    bool in_class = false;
    for (size_t i = 0; i < pattern.len; i++) {
        char byte = pattern.ptr[i];
        if (byte == '[' || byte == ']') in_class = byte == '[';
        if (byte == '/' && !in_class) strbuf_add_byte(&source, '\\');
        if (byte == '\n')
            strbuf_add(&source, S("\\n"));
        else
            strbuf_add_byte(&source, byte);
        if (byte == '\\' && ++i < pattern.len) strbuf_add_byte(&source, pattern.ptr[i]);
    }
    return source.len ? strbuf_str(&source) : S("(?:)");
}

Value construct_regex(Eval *eval, const Call *call) {
    Value pattern = call_argument(eval, call, 0);
    bool is_regex = value_is(pattern, OBJECT_REGEX);
    Str source = is_regex ? regex_part(eval, pattern, S("source")) : eval_text(eval, pattern);
    Str flags = is_regex ? regex_part(eval, pattern, S("flags")) : S("");
    bool has_flags = call_argument(eval, call, 1).kind != VALUE_UNDEFINED;
    if (text_has_holes(source) || (has_flags && !string_argument(eval, call, 1, &flags)))
        return unknown_object(eval);
    return regex_new(eval, escape_slashes(eval, source), flags);
}

// A search for a regex or a plain string in a text.
typedef struct {
    Str text;
    const Regex *regex;
    Str needle;
    bool is_global;
    bool is_unknown;
    size_t from;
} Search;

static Search search_start(Eval *eval, Value subject, Value pattern) {
    Search search = {.text = eval_text(eval, subject)};
    if (value_is(pattern, OBJECT_REGEX)) {
        Str flags = regex_part(eval, pattern, S("flags"));
        if (!pattern.object->data) {
            pattern.object->data =
                (void *)regex_compile(eval->arena, regex_part(eval, pattern, S("source")), flags)
                    .regex;
        }
        search.regex = pattern.object->data;
        search.is_global = str_contains(flags, S("g"));
        search.is_unknown = !search.regex || str_contains(flags, S("y"));
    } else {
        search.needle = eval_text(eval, pattern);
    }
    search.is_unknown |= text_has_holes(search.text) || text_has_holes(search.needle);
    return search;
}

// The groups of the next match; none if there is no further one.
static StrList search_next(Eval *eval, Search *search) {
    enum { MATCH_STEPS = 20, GAVE_UP_STEPS = 1000 * 1000 };
    StrList groups = {0};
    search->is_unknown |= is_over_budget(eval);
    if (search->is_unknown || search->from > search->text.len) return groups;
    eval->steps += MATCH_STEPS + (search->from ? 0 : search->text.len / 8);
    if (search->regex) {
        RegexMatch match = regex_search(eval->arena, search->regex, search->text, search->from);
        search->is_unknown = match.outcome == REGEX_GAVE_UP;
        if (search->is_unknown) eval->steps += GAVE_UP_STEPS;
        if (match.outcome == REGEX_MATCH) groups = match.groups;
    } else {
        size_t at = str_find(search->text, search->needle, search->from);
        if (at != STR_NOT_FOUND)
            array_push(eval->arena, &groups, (Str){search->text.ptr + at, search->needle.len});
    }
    if (groups.count == 0) return groups;
    search->from = (size_t)(groups.items[0].ptr - search->text.ptr) + groups.items[0].len;
    if (groups.items[0].len > 0) return groups;
    if (search->from < search->text.len)
        utf8_next(search->text, &search->from);
    else
        search->from++;
    return groups;
}

static size_t start_of(const Search *search, StrList groups) {
    return (size_t)(groups.items[0].ptr - search->text.ptr);
}

static void add_groups(Eval *eval, Object *list, StrList groups, size_t from) {
    for (size_t i = from; i < groups.count; i++) {
        list_add(eval, list,
                 groups.items[i].ptr ? value_string(groups.items[i]) : value_undefined());
    }
}

static Value first_match(Eval *eval, Search *search) {
    StrList groups = search_next(eval, search);
    if (groups.count == 0) return search->is_unknown ? eval_unknown(eval) : value_null();
    Object *match = object_new(eval, OBJECT_ARRAY);
    add_groups(eval, match, groups, 0);
    size_t index = utf16_length(str_slice(search->text, 0, start_of(search, groups)));
    object_define(eval, match, S("index"), value_number((double)index), 0);
    object_define(eval, match, S("groups"), eval_unknown(eval), 0);
    return value_object(match);
}

Value string_match(Eval *eval, const Call *call) {
    Search search = search_start(eval, call->self, call_argument(eval, call, 0));
    if (!search.regex) return eval_unknown(eval);
    if (!search.is_global) return first_match(eval, &search);
    Object *matches = object_new(eval, OBJECT_ARRAY);
    for (StrList groups; (groups = search_next(eval, &search)).count;)
        list_add(eval, matches, value_string(groups.items[0]));
    if (search.is_unknown) return eval_unknown(eval);
    return matches->items.count ? value_object(matches) : value_null();
}

Value string_split(Eval *eval, const Call *call) {
    Search search = search_start(eval, call->self, call_argument(eval, call, 0));
    Object *parts = object_new(eval, OBJECT_ARRAY);
    size_t start = 0;
    bool matches_nothing = false;
    for (StrList groups; call->arguments.count && (groups = search_next(eval, &search)).count;) {
        size_t at = start_of(&search, groups);
        matches_nothing = search.text.len == 0;
        if (groups.items[0].len == 0 && (at == start || at == search.text.len)) continue;
        list_add(eval, parts, value_string(str_slice(search.text, start, at)));
        add_groups(eval, parts, groups, 1);
        start = at + groups.items[0].len;
    }
    if (!matches_nothing) list_add(eval, parts, value_string(str_skip(search.text, start)));
    size_t count = parts->items.count;
    if (search.is_unknown || !position_argument(eval, call, 1, count, count, &parts->items.count))
        return eval_unknown(eval);
    return value_object(parts);
}

static void add_expanded(StrBuf *out, Search *search, Str template, StrList groups) {
    for (size_t i = 0; i < template.len; i++) {
        bool is_escape = template.ptr[i] == '$' && i + 1 < template.len;
        int next = is_escape ? template.ptr[i + 1] : 0;
        size_t group = next > '0' && next <= '9' ? (size_t)(next - '0') : SIZE_MAX;
        search->is_unknown |=
            next == '<' || next == '`' || next == '\'' || next == '0' || groups.count > 10;
        if (next == '&' || group < groups.count)
            strbuf_add(out, groups.items[next == '&' ? 0 : group]);
        else
            strbuf_add_byte(out, template.ptr[i]);
        i += next == '&' || next == '$' || group < groups.count;
    }
}

static Str replacement_from(Eval *eval, Value function, const Search *search, StrList groups) {
    Object *arguments = object_new(eval, OBJECT_ARRAY);
    add_groups(eval, arguments, groups, 0);
    list_add(
        eval, arguments,
        value_number((double)utf16_length(str_slice(search->text, 0, start_of(search, groups)))));
    list_add(eval, arguments, value_string(search->text));
    eval->steps += search->text.len / 64;
    return eval_text(eval, eval_call(eval, function, arguments->items));
}

Value string_replace(Eval *eval, const Call *call) {
    Search search = search_start(eval, call->self, call_argument(eval, call, 0));
    Value replacement = call_argument(eval, call, 1);
    StrBuf out = {.arena = eval->arena};
    size_t copied = 0;
    for (StrList groups;
         out.len <= LONGEST_STRING && (groups = search_next(eval, &search)).count;) {
        strbuf_add(&out, str_slice(search.text, copied, start_of(&search, groups)));
        if (value_is_callable(replacement))
            strbuf_add(&out, replacement_from(eval, replacement, &search, groups));
        else
            add_expanded(&out, &search, eval_text(eval, replacement), groups);
        copied = start_of(&search, groups) + groups.items[0].len;
        if (!search.is_global && !call_variant(call)) break;
    }
    if (search.text.ptr) strbuf_add(&out, str_skip(search.text, copied));
    return search.is_unknown ? eval_unknown(eval) : eval_from_text(eval, strbuf_str(&out));
}

static Value regex_execute(Eval *eval, const Call *call) {
    Search search = search_start(eval, call_argument(eval, call, 0), call->self);
    // A global regex remembers where it last matched.
    search.is_unknown |= search.is_global;
    Value match = first_match(eval, &search);
    return call_variant(call) ? value_of_truth(eval, value_truth(match), match) : match;
}

static Value regex_text(Eval *eval, const Call *call) {
    Str source = regex_part(eval, call->self, S("source"));
    Str flags = regex_part(eval, call->self, S("flags"));
    StrBuf text = {.arena = eval->arena};
    strbuf_format(&text, "/%.*s/", STR_ARG(source));
    for (const char *flag = "dgimsuvy"; *flag; flag++) {
        if (str_contains(flags, (Str){flag, 1})) strbuf_add_byte(&text, *flag);
    }
    return eval_from_text(eval, strbuf_str(&text));
}

const Native regex_methods[] = {
    NATIVE("test", regex_execute, true),
    NATIVE("exec", regex_execute),
    NATIVE("toString", regex_text),
    {0},
};
