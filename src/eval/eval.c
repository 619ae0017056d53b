#include "eval/interpreter.h"

Eval *eval_new(Arena *arena, Sources *sources, EvalHooks hooks) {
    Eval *eval =
        arena_copy(arena, (Eval){.arena = arena, .sources = sources, .hooks = hooks, .search = 1});
    eval->activation = arena_new(arena, Activation);
    eval->globals = object_new(eval, OBJECT_PLAIN);
    eval->globals->is_open = true;
    renew_budget(eval);
    return eval;
}

Eval *eval_again(const Eval *earlier) {
    Eval *eval = eval_new(earlier->arena, earlier->sources, earlier->hooks);
    eval->bytes_before = eval->arena->used;
    eval->dependencies = earlier->dependencies;
    eval->reaches = earlier->reaches;
    return eval;
}

Arena *eval_arena(Eval *eval) {
    return eval->arena;
}

void *eval_context(Eval *eval) {
    return eval->hooks.context;
}

const Frame *eval_frame(Eval *eval) {
    return eval->frame;
}

Location eval_first_unknown_call(Eval *eval) {
    return eval->first_unknown_call;
}

Location eval_location(Eval *eval, Value unknown) {
    unknown = eval_force(eval, unknown);
    if (unknown.kind != VALUE_UNKNOWN || !unknown.unknown->source) return (Location){0};
    const Node *node = unknown.unknown->node;
    return source_location(unknown.unknown->source, node ? node->start : 0);
}

void depend_on(Eval *eval, Str path) {
    StrList *paths = arena_new(eval->arena, StrList);
    array_push(eval->arena, paths, str_copy(eval->arena, path));
    array_push(eval->arena, &eval->dependencies, paths);
}

Dependencies eval_dependencies(Eval *eval) {
    StrList paths = {0};
    Map seen = {0};
    for (size_t i = 0; i < eval->dependencies.count; i++) {
        const StrList *group = eval->dependencies.items[i];
        for (size_t j = 0; j < group->count; j++) {
            if (map_add_key(eval->arena, &seen, group->items[j]))
                array_push(eval->arena, &paths, group->items[j]);
        }
    }
    return (Dependencies){paths, eval->reaches};
}

ErrorList eval_problems(Eval *eval) {
    ErrorList problems = {0};
    for (size_t i = 0; i < eval->module_list.count; i++) {
        Source *source = eval->module_list.items[i]->source;
        for (size_t j = 0; source->document && j < source->document->prescan.flaws.count; j++) {
            Flaw flaw = source->document->prescan.flaws.items[j];
            array_push(eval->arena, &problems,
                       (Error){ERROR_SYNTAX, str_from(flaw.message),
                               source_location(source, flaw.offset)});
        }
    }
    array_append(eval->arena, &problems, eval->problems);
    return problems;
}
