#include "opts.h"

#include "base/path.h"
#include "os/text.h"

static StrList words_of(Arena *out, Str text) {
    StrList words = {0};
    while (text.len) {
        Str line = str_trim(str_cut(&text, '\n'));
        while (line.len && line.ptr[0] != '#') {
            array_push(out, &words, str_cut(&line, ' '));
            line = str_trim(line);
        }
    }
    return words;
}

// Also gives the flag its main name.
static bool takes_value(const ConfigReader *reader, Str *name) {
    for (const FlagGroup *group = reader->framework->detection->flags; group->names; group++) {
        if (name_list_find(group->names, *name, name)) return group->arity == TAKES_VALUE;
    }
    return false;
}

void mocha_read_opts(ConfigReader *reader) {
    if (!version_is_below(reader->version, 8, 0)) return;
    Arena *scratch = reader->scratch;
    Str named = config_last_option(reader, "--opts");
    Str path = path_resolve(scratch, reader->cwd, named.len ? named : S("test/mocha.opts"));
    FileResult file = host_read_text(reader->host, scratch, path);
    if (file.error.code) return;
    array_push(reader->arena, &reader->loading.configs, str_copy(reader->arena, path));
    OptionList options = {0};
    StrList arguments = {0};
    StrList words = words_of(scratch, file.text);
    for (size_t i = 0; i < words.count; i++) {
        Str value = words.items[i];
        if (!str_starts_with(value, S("-"))) {
            array_push(scratch, &arguments, value);
            continue;
        }
        Option option = {.name = str_cut(&value, '=')};
        bool has_next = takes_value(reader, &option.name) && i + 1 < words.count;
        if (value.len || has_next) option.value = value.len ? value : words.items[++i];
        array_push(scratch, &options, option);
    }
    reader->variable_options = options;
    reader->variable_arguments = arguments;
}
