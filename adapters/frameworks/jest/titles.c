// Jest fills in either printf placeholders or $variables, never both. It goes over the title once
// for each value, so what one value leaves there can take the next.
#include "frameworks/jest/titles.h"

#include "frameworks/common/node_inspect.h"
#include "frameworks/common/pretty_format.h"
#include "frameworks/common/template.h"

// Jest's stand-in for a literal `%`. Its length shows in where long values wrap.
#define HIDDEN_PERCENT "@@__JEST_EACH_PLACEHOLDER_ESCAPE__@@"
#define PLACEHOLDERS "sdifjoOp#"

static const PrettyStyle one_level = {.depth = 1, .width = SIZE_MAX};

typedef struct {
    Eval *eval;
    Arena *scratch;
    const RowTitle *row;
} Titler;

static Template start(const Titler *titler, Str text) {
    return template_start(titler->eval, titler->scratch, text);
}

static bool seek_text(Template *template, Str text) {
    for (char marker[] = {text.ptr[0], '\0'}; template_seek(template, marker);
         template_copy(template, 1)) {
        if (str_starts_with(template->rest, text)) return true;
    }
    return false;
}

static Str replace_all(const Titler *titler, Str text, Str old, Str new) {
    Template template = start(titler, text);
    while (seek_text(&template, old)) template_replace(&template, old.len, new);
    return template_finish(&template);
}

static Str fill_first_index(const Titler *titler, Str text, Str placeholder, size_t first) {
    Template template = start(titler, text);
    if (seek_text(&template, placeholder)) template_fill_index(&template, titler->row, first);
    return template_finish(&template);
}

// Until 30.2 at least, %p went through String.replace, which expands $$, $&, $` and $'.
static Str expand_dollars(const Titler *titler, Printer *printer, const Template *title, Str text) {
    Version version = titler->row->version;
    if (!version_is_below(version, 30, 5)) return text;
    const Str meanings[] = {S("$"), S("%p"), strbuf_str(&title->out), str_skip(title->rest, 2)};
    Template value = start(titler, text);
    while (template_seek(&value, "$")) {
        size_t which =
            value.rest.len > 1 ? str_find_last(S("$&`'"), value.rest.ptr[1]) : STR_NOT_FOUND;
        if (which == STR_NOT_FOUND) {
            template_copy(&value, 1);
            continue;
        }
        if (!version_is_below(version, 30, 3)) printer_give_up(printer);
        template_replace(&value, 2, meanings[which]);
    }
    return template_finish(&value);
}

// util.format with one value.
static Str format_with_node(const Titler *titler, Str title, Value value) {
    Template template = start(titler, title);
    Printer printer = template_printer(&template);
    bool is_used = false;
    for (char letter;
         (letter = template_seek_placeholder(&template, is_used ? "%" : "%sdifjoOc"));) {
        if (letter == '%') {
            template_replace(&template, 2, S("%"));
            continue;
        }
        template_fill(&template, 2, &printer, print_node_placeholder(&printer, letter, value));
        is_used = true;
    }
    if (!is_used) {
        strbuf_add_byte(&template.out, ' ');
        template_fill(&template, 0, &printer, print_node_surplus(&printer, value));
    }
    return template_finish(&template);
}

static Str fill_next_placeholder(const Titler *titler, Template *template, char letter, Value value,
                                 Str title) {
    if (value.kind == VALUE_STRING)
        value = value_string(replace_all(titler, value.string, S("%"), S(HIDDEN_PERCENT)));
    Printer printer = template_printer(template);
    if (letter == 'p') {
        Str text = print_pretty(&printer, value, one_level);
        template_fill(template, 2, &printer, expand_dollars(titler, &printer, template, text));
    } else if (letter == 'j' && !version_is_below(titler->row->version, 30, 5)) {
        if (value.kind == VALUE_BIGINT) value = value_string(print_literal(&printer, value));
        template_fill(template, 2, &printer, print_json(&printer, value));
    } else {
        return format_with_node(titler, title, value);
    }
    return template_finish(template);
}

static Str fill_placeholders(const Titler *titler, Str title) {
    const RowTitle *row = titler->row;
    title = fill_first_index(titler, title, S("%#"), 0);
    if (!version_is_below(row->version, 30, 0)) title = fill_first_index(titler, title, S("%$"), 1);
    RowValues values = row_values(titler->eval, titler->scratch, row, row->all_arrays);
    for (size_t i = 0; row_values_has(values, i); i++) {
        Template template = start(titler, title);
        char letter = template_seek_placeholder(&template, PLACEHOLDERS);
        if (!letter) break;
        if (i < values.known.count) {
            title = fill_next_placeholder(titler, &template, letter, values.known.items[i], title);
            continue;
        }
        template_fill(&template, 2, &(Printer){.is_unsure = true}, S(""));
        title = template_finish(&template);
    }
    return replace_all(titler, title, S(HIDDEN_PERCENT), S("%"));
}

static bool has_own(Printer *printer, Value value, Str key) {
    bool is_list = value.kind == VALUE_STRING || value_is(value, OBJECT_ARRAY);
    if (str_is(key, "length") && (is_list || value_is_callable(value))) return true;
    if (str_is(key, "name") && value_is_callable(value)) return true;
    if (value_is(value, OBJECT_ERROR) &&
        (str_is(key, "message") || str_is(key, "stack") || str_is(key, "cause")))
        return value_truth(printer_get(printer, value, key)) != TRUTH_NO;
    if (value.kind == VALUE_STRING)
        return !is_plain_key(key) && printer_get(printer, value, key).kind != VALUE_UNDEFINED;
    if (value.kind != VALUE_OBJECT) return false;
    // One key that is surely there is enough, whatever else the object may hold.
    ValueList keys = eval_keys(printer->eval, value);
    for (size_t i = 0; i < keys.count; i++) {
        Value own = keys.items[i];
        if (own.presence == PRESENT && own.kind == VALUE_STRING && str_eq(own.string, key))
            return true;
    }
    return strlist_contains(printer_keys(printer, value), key);
}

// Where the path leaves the object, Jest prints what it had reached.
static Str print_path(Printer *printer, Value value, Str path) {
    while (path.len && printer_accepts(printer, value)) {
        Str key = str_cut(&path, '.');
        if (key.len == 0 || !has_own(printer, value, key)) break;
        value = printer_get(printer, value, key);
    }
    return value.kind == VALUE_OBJECT ? print_pretty(printer, value, one_level)
                                      : print_text(printer, value);
}

// The longest key that `text` starts with; 0 when there is none, or none that is sure.
static size_t match_key(Printer *printer, Value object, Str text) {
    if (!printer_accepts(printer, object)) return 0;
    ValueList keys = eval_keys(printer->eval, object);
    size_t longest = 0;
    bool may_have_more = false;
    for (size_t i = 0; i < keys.count; i++) {
        Value key = keys.items[i];
        if (key.kind == VALUE_STRING && !str_starts_with(text, key.string)) continue;
        if (key.kind != VALUE_STRING || key.presence != PRESENT)
            may_have_more = true;
        else if (key.string.len > longest)
            longest = key.string.len;
    }
    if (may_have_more && longest == 0) printer_give_up(printer);
    return longest;
}

// Earlier versions join the keys into a pattern, which matches after any `$` when there are none.
static bool matches_any_name(const Titler *titler, Printer *printer, Value object) {
    Version version = titler->row->version;
    if (!version_is_below(version, 30, 5) || object.kind != VALUE_OBJECT ||
        eval_keys(titler->eval, object).count > 0)
        return false;
    if (!version_is_below(version, 30, 3)) printer_give_up(printer);
    return true;
}

static Str fill_variables(const Titler *titler, Value object) {
    Template template = start(titler, titler->row->title);
    while (template_seek(&template, "$")) {
        Printer printer = template_printer(&template);
        size_t key_length = match_key(&printer, object, str_skip(template.rest, 1));
        size_t length = key_length + template_path_length(str_skip(template.rest, key_length), ".");
        bool is_variable = key_length > 0 || (printer.is_unsure && length > 1);
        if (!is_variable && !matches_any_name(titler, &printer, object)) {
            template_copy(&template, 1);
            continue;
        }
        Str path = str_slice(template.rest, 1, length);
        // Earlier versions read each key as a pattern, in which `$` matches nothing.
        if (str_contains(path, S("$")) && version_is_below(titler->row->version, 30, 5))
            printer_give_up(&printer);
        template_fill(&template, length, &printer, print_path(&printer, object, path));
    }
    return fill_first_index(titler, template_finish(&template), S("$#"), 0);
}

// Unknown rows are taken to be like the others.
static bool is_table_of_objects(const Titler *titler) {
    const RowTitle *row = titler->row;
    if (row->all_arrays)
        return row_value(titler->eval, row).kind == VALUE_UNKNOWN && row->all_objects;
    return row->all_objects;
}

static Str format_row(Eval *eval, Arena *scratch, const RowTitle *row) {
    Titler titler = {eval, scratch, row};
    if (row->is_tagged) return fill_variables(&titler, row_value(eval, row));
    Str escaped = replace_all(&titler, row->title, S("%%"), S(HIDDEN_PERCENT));
    Template search = start(&titler, escaped);
    if (template_seek_placeholder(&search, PLACEHOLDERS) || !is_table_of_objects(&titler))
        return fill_placeholders(&titler, escaped);
    return replace_all(&titler, fill_variables(&titler, row_value(eval, row)), S("%%"), S("%"));
}

Str jest_row_title(Eval *eval, const RowTitle *row) {
    return title_with_scratch(eval, row, format_row);
}

Str jest_title(Eval *eval, Version version, Value argument) {
    (void)version;
    return title_from_name(eval, argument, S(""));
}
