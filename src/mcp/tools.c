#include "mcp/tools.h"

// Clients give up on a call after a minute.
enum { USUAL_WAIT_SECONDS = 45, LONGEST_WAIT_SECONDS = 3600 };

typedef enum { TO_FLAG, TO_TARGET, TO_HANDLE, TO_CANCEL, TO_WAIT } Destination;

typedef struct {
    const char *name;
    JsonKind kind; // an array holds strings
    Destination destination;
    const char *flag;
    const char *description;
    bool is_required;
} Parameter;

typedef struct {
    const char *name;
    const char *command; // with its fixed flags, separated by spaces
    bool runs_code;
    const char *description;
    const Parameter *parameters; // ends with an entry without a name
} Tool;

#define TARGETS                                                                                    \
    {                                                                                              \
        "targets", JSON_ARRAY, TO_TARGET, NULL,                                                    \
            "Test files, folders, or FILE:LINE for one test or suite. The default is everything.", \
            false                                                                                  \
    }
#define WAIT                                                                                       \
    {                                                                                              \
        "waitSeconds", JSON_NUMBER, TO_WAIT, NULL,                                                 \
            "How long to wait for the end before answering with a handle. The default is 45.",     \
            false                                                                                  \
    }
#define TIMEOUT                                                                                    \
    {                                                                                              \
        "timeout", JSON_NUMBER, TO_FLAG, "--timeout",                                              \
            "Fail a test that runs longer than this many seconds.", false                          \
    }

static const Tool TOOLS[] = {
    {"list", "list", false, "List the tests of files or folders, with their lines. No code is run.",
     (const Parameter[]){TARGETS, {0}}},
    {"run", "run --quiet", true,
     "Run JavaScript or TypeScript tests with the project's own framework and scripts. Gives each "
     "failure with its place and diff, and the totals. Runners stay warm, so a second run is fast. "
     "After an edit, prefer `changed` or `related` to running everything.",
     (const Parameter[]){
         TARGETS,
         {"changed", JSON_BOOLEAN, TO_FLAG, "--changed",
          "Only tests that git's uncommitted changes can affect.", false},
         {"related", JSON_ARRAY, TO_FLAG, "--related",
          "Only tests that these source files can affect.", false},
         {"failed", JSON_BOOLEAN, TO_FLAG, "--failed", "Only tests that failed when they last ran.",
          false},
         {"name", JSON_STRING, TO_FLAG, "--test-name-pattern",
          "Only tests whose titles match this regular expression.", false},
         {"coverage", JSON_BOOLEAN, TO_FLAG, "--coverage",
          "Measure coverage, for the tools `coverage` and `tests_of_line`.", false},
         {"updateSnapshots", JSON_BOOLEAN, TO_FLAG, "--update-snapshots",
          "Rewrite the snapshots of the tests that run.", false},
         {"bail", JSON_NUMBER, TO_FLAG, "--bail", "Stop after this many failures.", false},
         {"retries", JSON_NUMBER, TO_FLAG, "--retries",
          "Run a failed test again, up to this often.", false},
         {"repeat", JSON_NUMBER, TO_FLAG, "--repeat", "Run each test this often.", false},
         TIMEOUT,
         WAIT,
         {0}}},
    {"wait", "", true,
     "Wait for a run or a diagnosis that has answered with a handle, or cancel it.",
     (const Parameter[]){
         {"handle", JSON_STRING, TO_HANDLE, NULL, "From the earlier answer.", true},
         {"cancel", JSON_BOOLEAN, TO_CANCEL, NULL, "Stop it, and give what is known.", false},
         WAIT,
         {0}}},
    {"report", "report", false,
     "Show the latest verdicts and failures without running anything, and say if an edit has made "
     "them stale. With one FILE:LINE it gives that test's whole failure and output.",
     (const Parameter[]){TARGETS, {0}}},
    {"tests_of_line", "list", false,
     "Name the tests that reach a line of a source file, by the last run with coverage. Without "
     "such a run, it names the test files that can reach the file.",
     (const Parameter[]){
         {"line", JSON_STRING, TO_FLAG, "--related", "FILE:LINE, as in src/cart.ts:42.", true},
         {0}}},
    {"coverage", "report --coverage", false,
     "Show the coverage that runs have measured so far, with the uncovered lines.",
     (const Parameter[]){{"sources", JSON_ARRAY, TO_TARGET, NULL,
                          "Source files or folders. The default is all.", false},
                         {0}}},
    {"explain", "explain", false,
     "Say why a file is a test or is not, and with which framework, config and command it runs.",
     (const Parameter[]){{"file", JSON_STRING, TO_TARGET, NULL, "Its path.", true}, {0}}},
    {"diagnose", "diagnose", true,
     "Find out when a test fails: alone, only after certain other tests (narrowed to the fewest), "
     "or in k of n runs. It runs the test many times, and gives a command that shows the failure.",
     (const Parameter[]){{"target", JSON_STRING, TO_TARGET, NULL,
                          "FILE:LINE of the test, or a file for its first failing test.", true},
                         TIMEOUT,
                         WAIT,
                         {0}}},
};

static const char *const TYPE_NAMES[] = {[JSON_BOOLEAN] = "boolean",
                                         [JSON_NUMBER] = "number",
                                         [JSON_STRING] = "string",
                                         [JSON_ARRAY] = "array"};

static void write_schema(JsonWriter *json, const Tool *tool) {
    json_open_object(json, "inputSchema");
    json_write_string(json, "type", S("object"));
    json_open_object(json, "properties");
    for (const Parameter *parameter = tool->parameters; parameter->name; parameter++) {
        json_open_object(json, parameter->name);
        json_write_string(json, "type", str_from(TYPE_NAMES[parameter->kind]));
        if (parameter->kind == JSON_ARRAY)
            json_write_raw(json, "items", S("{\"type\":\"string\"}"));
        json_write_string(json, "description", str_from(parameter->description));
        json_close_object(json);
    }
    json_close_object(json);
    json_open_array(json, "required");
    for (const Parameter *parameter = tool->parameters; parameter->name; parameter++) {
        if (parameter->is_required) json_write_string(json, NULL, str_from(parameter->name));
    }
    json_close_array(json);
    json_write_boolean(json, "additionalProperties", false);
    json_close_object(json);
}

void tools_write(JsonWriter *json, const char *key) {
    json_open_array(json, key);
    for (size_t i = 0; i < COUNT_OF(TOOLS); i++) {
        json_open_object(json, NULL);
        json_write_string(json, "name", str_from(TOOLS[i].name));
        json_write_string(json, "description", str_from(TOOLS[i].description));
        write_schema(json, &TOOLS[i]);
        json_open_object(json, "annotations");
        json_write_boolean(json, "readOnlyHint", !TOOLS[i].runs_code);
        json_close_object(json);
        json_close_object(json);
    }
    json_close_array(json);
}

static void take_value(Arena *out, const Parameter *parameter, const Json *value, ToolCall *call) {
    Str text = value->kind == JSON_STRING ? value->string : json_to_text(out, value);
    switch (parameter->destination) {
    case TO_TARGET: array_push(out, &call->targets, text); break;
    case TO_HANDLE: call->handle = text; break;
    case TO_CANCEL: call->cancels = value->boolean; break;
    case TO_WAIT:
        call->wait_seconds =
            value->number < LONGEST_WAIT_SECONDS ? value->number : LONGEST_WAIT_SECONDS;
        break;
    case TO_FLAG:
        // Models like to fill in every argument, with 0 for "none".
        if (value->kind == JSON_NUMBER && value->number == 0) break;
        if (value->kind != JSON_BOOLEAN)
            array_push(out, &call->words,
                       str_format(out, "%s=%.*s", parameter->flag, STR_ARG(text)));
        else if (value->boolean)
            array_push(out, &call->words, str_from(parameter->flag));
    }
}

static bool fits(const Json *value, JsonKind kind) {
    if (value->kind != kind) return false;
    for (size_t i = 0; kind == JSON_ARRAY && i < value->count; i++) {
        if (!fits(&value->items[i], JSON_STRING)) return false;
    }
    return kind != JSON_STRING || !str_contains(value->string, (Str){"", 1});
}

static void take_argument(Arena *out, const Parameter *parameter, const Json *value,
                          ToolCall *call) {
    bool is_absent = !value || value->kind == JSON_NULL;
    if (is_absent ? parameter->is_required : !fits(value, parameter->kind)) {
        call->problem = str_format(out, "\"%s\" must be %s%s.", parameter->name,
                                   parameter->kind == JSON_ARRAY ? "an " : "a ",
                                   parameter->kind == JSON_ARRAY ? "array of strings"
                                                                 : TYPE_NAMES[parameter->kind]);
    } else if (!is_absent && value->kind == JSON_ARRAY) {
        for (size_t i = 0; i < value->count; i++)
            take_value(out, parameter, &value->items[i], call);
    } else if (!is_absent) {
        take_value(out, parameter, value, call);
    }
}

// A mistyped name would otherwise run every test.
static Str check_names(Arena *out, const Tool *tool, const Json *arguments) {
    StrList names = {0};
    for (const Parameter *parameter = tool->parameters; parameter->name; parameter++)
        array_push(out, &names, str_from(parameter->name));
    for (size_t i = 0; arguments && i < arguments->count; i++) {
        Str key = arguments->items[i].key;
        if (!strlist_contains(names, key))
            return str_format(out, "%s has no argument \"%.*s\". It takes: %s.", tool->name,
                              STR_ARG(key), str_join(out, names, S(", ")).ptr);
    }
    return S("");
}

bool tool_call_read(Arena *out, Str name, const Json *arguments, ToolCall *call) {
    const Tool *tool = NULL;
    for (size_t i = 0; i < COUNT_OF(TOOLS); i++) {
        if (str_is(name, TOOLS[i].name)) tool = &TOOLS[i];
    }
    if (!tool) return false;
    *call = (ToolCall){.wait_seconds = USUAL_WAIT_SECONDS};
    for (Str rest = str_from(tool->command); rest.len > 0;)
        array_push(out, &call->words, str_cut(&rest, ' '));
    for (const Parameter *parameter = tool->parameters; parameter->name; parameter++)
        take_argument(out, parameter, json_get(arguments, parameter->name), call);
    Str unknown = check_names(out, tool, arguments);
    if (unknown.len) call->problem = unknown;
    return true;
}
