// Rstest prints values with String(). A row that is no array also fills the $variables, and those
// in the printed values too.
#include "frameworks/rstest/titles.h"

#include "frameworks/common/template.h"

static Str print_placeholder(Printer *printer, char letter, Value value) {
    if (letter == 'j')
        return value.kind == VALUE_BIGINT ? S("[Circular]") : print_json(printer, value);
    if (!strchr("dif", letter)) return print_text(printer, value);
    value = printer_convert_number(printer, letter, value);
    return value.kind == VALUE_BIGINT ? print_literal(printer, value) : print_text(printer, value);
}

static Str fill_variables(Eval *eval, Arena *scratch, Str title, Value row) {
    Template template = template_start(eval, scratch, title);
    while (template_seek(&template, "$")) {
        size_t length = template_path_length(template.rest, "$.");
        if (length == 1) {
            template_copy(&template, 1);
            continue;
        }
        Printer printer = template_printer(&template);
        Str path = str_slice(template.rest, 1, length);
        Value value = row;
        for (Str rest = path; rest.len;) value = printer_get(&printer, value, str_cut(&rest, '.'));
        if (value.kind == VALUE_NULL || str_ends_with(path, S("."))) value = value_undefined();
        template_fill(&template, length, &printer, print_text(&printer, value));
    }
    return template_finish(&template);
}

static Str format_row(Eval *eval, Arena *scratch, const RowTitle *row) {
    Template template =
        template_start(eval, scratch, template_number_rows(eval, scratch, row, true));
    RowValues values = row_values(eval, scratch, row, true);
    size_t used = 0;
    for (char letter; (letter = template_seek_placeholder(&template, "sdjifoOc%"));) {
        Printer printer = template_printer(&template);
        Str text = letter == '%'
                       ? S("%")
                       : print_placeholder(&printer, letter, row_values_at(values, used++));
        template_fill(&template, 2, &printer, text);
    }
    Str title = template_finish(&template);
    Value value = row_value(eval, row);
    return value_is(value, OBJECT_ARRAY) ? title : fill_variables(eval, scratch, title, value);
}

Str rstest_row_title(Eval *eval, const RowTitle *row) {
    return title_with_scratch(eval, row, format_row);
}

Str rstest_title(Eval *eval, Version version, Value argument) {
    (void)version;
    if (argument.kind != VALUE_STRING && argument.kind != VALUE_UNKNOWN &&
        !value_is_callable(argument))
        return S("<anonymous>");
    return title_from_name(eval, argument, S("<anonymous>"));
}
