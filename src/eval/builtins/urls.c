// file: URLs, which is how ES modules name their neighbours. Other URLs are unknown.
#include "eval/builtins/builtins.h"

#include "base/path.h"
#include "base/percent.h"
#include "base/utf8.h"

Str url_of_path(Eval *eval, Str path) {
    StrBuf url = {.arena = eval->arena};
    percent_add_file_url(&url, path, "/-_.!*'();:@&=+$,");
    return strbuf_str(&url);
}

static Str decoded(Eval *eval, Str text) {
    return utf8_repair(eval->arena, percent_decode(eval->arena, text));
}

bool path_of_url(Eval *eval, Value url, Str *path) {
    Str text = eval_text(eval, url);
    if (text_has_holes(text) || !str_starts_with(text, S("file://"))) return false;
    *path = utf8_repair(eval->arena, percent_file_url_path(eval->arena, text));
    return path->len > 0;
}

static Value url_text(Eval *eval, const Call *call) {
    return eval_get(eval, call->self, S("href"));
}

static Value url_new(Eval *eval, Str path) {
    static const Native to_string = NATIVE("toString", url_text);
    Str href = url_of_path(eval, path);
    Object *url = object_new(eval, OBJECT_PLAIN);
    url->is_open = true;
    object_define(eval, url, S("href"), value_string(href), PROPERTY_HIDDEN);
    object_define(eval, url, S("pathname"), value_string(str_skip(href, strlen("file://"))),
                  PROPERTY_HIDDEN);
    object_define(eval, url, S("toString"), native_new(eval, &to_string, NULL), PROPERTY_HIDDEN);
    return value_object(url);
}

Value construct_url(Eval *eval, const Call *call) {
    Str relative;
    Str base;
    if (path_of_url(eval, call_argument(eval, call, 0), &base)) return url_new(eval, base);
    if (!string_argument(eval, call, 0, &relative) || str_contains(relative, S(":")) ||
        !path_of_url(eval, call_argument(eval, call, 1), &base)) {
        return unknown_object(eval);
    }
    if (relative.len == 0) return url_new(eval, base);
    Str folder = str_ends_with(base, S("/")) ? base : path_parent(base);
    Str path = path_resolve(eval->arena, folder, decoded(eval, relative));
    bool names_folder = str_ends_with(relative, S("/")) || str_ends_with(relative, S("."));
    return url_new(eval, names_folder && !path_is_root(path) ? str_concat(eval->arena, path, S("/"))
                                                             : path);
}

Value url_to_path(Eval *eval, const Call *call) {
    Str path;
    Value url = call_argument(eval, call, 0);
    return path_of_url(eval, url, &path) ? value_string(path) : unknown_from(eval, url);
}

Value path_to_url(Eval *eval, const Call *call) {
    Str path;
    return string_argument(eval, call, 0, &path) && path_is_absolute(path) ? url_new(eval, path)
                                                                           : unknown_object(eval);
}
