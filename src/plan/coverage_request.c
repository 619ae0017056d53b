#include "plan/coverage_request.h"

#include "base/json.h"
#include "base/path.h"

GeneratedFile coverage_request_file(Arena *out, const RunnerRequest *request) {
    const Launch *launch = request->launch;
    const Reporting *reporting = request->reporting;
    StrBuf text = {.arena = out};
    JsonWriter json = {.out = &text};
    json_open_object(&json, NULL);
    json_write_string(&json, "addCommand", launch->add_command);
    json_write_string(&json, "addFolder", launch->add_folder);
    json_write_strings(&json, "args", runner_arguments(out, request));
    Str entry = launch->coverage.tool_entry;
    json_write_string(&json, "tool", entry.len ? launch->coverage.tool : S(""));
    json_write_string(&json, "toolEntry", entry);
    json_write_strings(&json, "wrapperArgs", launch->coverage.wrapper_args);
    json_write_string(&json, "series", reporting->series.folder);
    json_write_boolean(&json, "isLast", reporting->series.is_last);
    json_close_object(&json);
    return (GeneratedFile){path_child(out, reporting->folder, S("coverage.json")),
                           strbuf_str(&text)};
}
