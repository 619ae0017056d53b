// Each answer to an agent is one line of JSON, whatever it sent and however the bytes arrive.
#include "mcp/connection.h"
#include "targets.h"

#include <assert.h>

static void keep_answer(void *context, Str line) {
    StrBuf *answers = context;
    const Json *answer = json_parse(answers->arena, line, JSON_STRICT).root;
    assert(json_get(answer, "id") && !json_get(answer, "result") != !json_get(answer, "error"));
    assert(!str_contains(line, S("\n")));
    strbuf_add(answers, line);
}

static void echo_call(void *context, Request *request, const ToolCall *call) {
    (void)context;
    for (size_t i = 1; i < call->words.count; i++)
        assert(str_starts_with(call->words.items[i], S("--")));
    Str text = str_concat(request->arena, str_join(request->arena, call->words, S(" ")),
                          str_join(request->arena, call->targets, S(" ")));
    json_write_raw(request->result, NULL, tool_result(request->arena, text, false));
}

static Str answers_to(Arena *arena, Str input, size_t piece_size) {
    StrBuf answers = {.arena = arena};
    McpConnection connection = {&answers, keep_answer, .on_call = echo_call};
    for (; input.len > 0; input = str_skip(input, piece_size))
        mcp_take(&connection, str_slice(input, 0, piece_size));
    mcp_free(&connection);
    return strbuf_str(&answers);
}

bool fuzz_mcp(Arena *arena, Str input) {
    assert(str_eq(answers_to(arena, input, input.len),
                  answers_to(arena, input, fuzz_piece_size(input))));
    return true;
}
