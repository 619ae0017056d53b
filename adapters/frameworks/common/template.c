#include "frameworks/common/template.h"

#include "base/number.h"

Template template_start(Eval *eval, Arena *scratch, Str text) {
    return (Template){.eval = eval, .rest = text, .out = {.arena = scratch}};
}

bool template_seek(Template *template, const char *markers) {
    size_t length = 0;
    for (size_t holes = 0; length < template->rest.len; length++) {
        char byte = template->rest.ptr[length];
        if (byte == HOLE_OPEN) holes++;
        if (byte == HOLE_CLOSE && holes) holes--;
        if (!holes && byte_is_one_of(byte, markers)) break;
    }
    template_copy(template, length);
    return template->rest.len > 0;
}

char template_seek_placeholder(Template *template, const char *letters) {
    for (; template_seek(template, "%"); template_copy(template, 1)) {
        if (template->rest.len > 1 && byte_is_one_of(template->rest.ptr[1], letters))
            return template->rest.ptr[1];
    }
    return '\0';
}

void template_copy(Template *template, size_t length) {
    template_replace(template, length, str_slice(template->rest, 0, length));
}

void template_replace(Template *template, size_t length, Str text) {
    strbuf_add(&template->out, text);
    template->rest = str_skip(template->rest, length);
}

Printer template_printer(const Template *template) {
    return (Printer){.eval = template->eval, .arena = template->out.arena};
}

void template_fill(Template *template, size_t length, const Printer *printer, Str printed) {
    if (!printer->is_unsure) {
        template_replace(template, length, printed);
        return;
    }
    strbuf_add_byte(&template->out, HOLE_OPEN);
    template_replace(template, length, length ? str_slice(template->rest, 0, length) : S("…"));
    strbuf_add_byte(&template->out, HOLE_CLOSE);
}

void template_fill_index(Template *template, const RowTitle *row, size_t first) {
    Printer printer = {.is_unsure = !row->index_known};
    template_fill(template, 2, &printer,
                  number_to_text(template->out.arena, (double)(row->index + first)));
}

Str template_finish(Template *template) {
    template_copy(template, template->rest.len);
    return strbuf_str(&template->out);
}

size_t template_path_length(Str text, const char *also) {
    size_t length = 1;
    while (length < text.len &&
           (is_word_byte(text.ptr[length]) || byte_is_one_of(text.ptr[length], also)))
        length++;
    return length;
}

Str template_number_rows(Eval *eval, Arena *scratch, const RowTitle *row, bool has_ordinals) {
    Template template = template_start(eval, scratch, row->title);
    for (char letter;
         (letter = template_seek_placeholder(&template, has_ordinals ? "%#$" : "%#"));) {
        if (letter == '%')
            template_copy(&template, 2);
        else
            template_fill_index(&template, row, letter == '$');
    }
    return template_finish(&template);
}

Value row_value(Eval *eval, const RowTitle *row) {
    return eval_force(eval, row->table.items[row->index]);
}

RowValues row_values(Eval *eval, Arena *scratch, const RowTitle *row, bool spreads) {
    Value value = row_value(eval, row);
    RowValues values = {0};
    if (spreads && value.kind == VALUE_UNKNOWN && value.unknown->text.len == 0) {
        values.is_open = true;
    } else if (spreads && value_is(value, OBJECT_ARRAY)) {
        ValueList items = eval_items(eval, value);
        values.known.items = items.items;
        while (values.known.count < items.count &&
               items.items[values.known.count].presence == PRESENT)
            values.known.count++;
        values.is_open = values.known.count < items.count;
    } else {
        array_push(scratch, &values.known, value);
    }
    return values;
}

bool row_values_has(RowValues values, size_t index) {
    return index < values.known.count || values.is_open;
}

Value row_values_at(RowValues values, size_t index) {
    // It has no location, as printers hand no unknown to the evaluator.
    static const Unknown somewhere = {0};
    if (index < values.known.count) return values.known.items[index];
    return values.is_open ? (Value){.kind = VALUE_UNKNOWN, .unknown = &somewhere}
                          : value_undefined();
}

Str title_with_scratch(Eval *eval, const RowTitle *row,
                       Str (*format)(Eval *eval, Arena *scratch, const RowTitle *row)) {
    Arena scratch = {0};
    Str title = format(eval, &scratch, row);
    title = str_copy(eval_arena(eval), title);
    arena_free(&scratch);
    return title;
}

Str title_from_name(Eval *eval, Value argument, Str anonymous) {
    if (!value_is_callable(argument)) return eval_text(eval, argument);
    Printer printer = {.eval = eval, .arena = eval_arena(eval)};
    Str name = printer_function_name(&printer, argument);
    if (printer.is_unsure) return eval_text(eval, eval_unknown(eval));
    return name.len ? name : anonymous;
}
