#include "frameworks/common/frame.h"

#include "base/path.h"

JsonWriter frame_open(Arena *out, const char *type, Str path) {
    JsonWriter json = {.out = arena_new(out, StrBuf)};
    json.out->arena = out;
    json_open_object(&json, NULL);
    json_write_string(&json, "type", str_from(type));
    json_write_string(&json, "file", path);
    return json;
}

void frame_send(FrameSink sink, JsonWriter json) {
    json_close_object(&json);
    sink.on_frame(sink.context, strbuf_str(json.out));
}

Str frame_mark(Arena *out, const Reporting *reporting) {
    return str_concat(out, S("\x1e"), path_name(reporting->folder));
}
