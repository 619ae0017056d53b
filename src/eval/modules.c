// ES modules and CommonJS, which may be mixed as bundlers allow.
#include "eval/builtins/builtins.h"

#include "base/path.h"

static Value exports_of(Eval *eval, const Module *module) {
    if (module->namespace) return value_object(module->namespace);
    return get_property(eval, value_object(module->record), S("exports"));
}

static void publish(Eval *eval, Scope *scope, Str name, Value value) {
    Module *module = scope->module;
    if (!scope->exports && !module->namespace) {
        module->namespace = object_new(eval, OBJECT_PLAIN);
        module->namespace->data = module;
    }
    if (name.len)
        object_define(eval, scope->exports ? scope->exports : module->namespace, name,
                      present(value), 0);
}

static void run_module(Eval *eval, Module *module) {
    Scope *scope = scope_new(eval, NULL);
    scope->module = module;
    scope->holds_vars = true;
    Eval outer = *eval;
    eval->activation = &(Activation){0};
    eval->source = module->source;
    eval->node = NULL;
    // A module runs once, so it counts even when a trial turn is the first to need it.
    eval->condition.is_trial = false;
    eval->try_depth = 0;
    module->is_loading = true;
    execute_body(eval, scope, &module->source->document->root);
    for (size_t i = 0; i < module->exports.count; i++) {
        Export export = module->exports.items[i];
        const Property *variable = scope_find(scope, export.local);
        if (variable) publish(eval, scope, export.name, variable->value);
    }
    module->is_loading = false;
    eval->activation = outer.activation;
    eval->source = outer.source;
    eval->node = outer.node;
    eval->condition = outer.condition;
    eval->try_depth = outer.try_depth;
}

static Module *load_module(Eval *eval, Source *source) {
    Module *module = map_get(&eval->modules, source->path);
    if (module) return module;
    module = arena_copy(eval->arena,
                        (Module){.source = source, .record = object_new(eval, OBJECT_PLAIN)});
    map_put(eval->arena, &eval->modules, source->path, module);
    array_push(eval->arena, &eval->module_list, module);
    Value exports = source->json ? value_from_json(eval, source->json) : eval_new_object(eval);
    object_define(eval, module->record, S("exports"), exports, 0);
    module->record->is_open = true;
    if (source->document) run_module(eval, module);
    lose_late_module(eval, module);
    return module;
}

Value default_export(Eval *eval, Value exports) {
    if (exports.kind != VALUE_OBJECT) return exports;
    const Properties *own = &exports.object->properties;
    bool is_namespace = exports.object->kind == OBJECT_PLAIN && exports.object->data;
    bool has_default =
        properties_find(own, S("default")) &&
        (is_namespace || properties_find(own, S("__esModule")) || own->list.count == 1);
    return has_default ? get_property(eval, exports, S("default")) : exports;
}

ModuleResult eval_source(Eval *eval, Source *source) {
    depend_on(eval, source->path);
    if (source->error.code) return (ModuleResult){.error = source->error};
    Value exports = eval_force(eval, exports_of(eval, load_module(eval, source)));
    return (ModuleResult){exports, eval_force(eval, default_export(eval, exports)), {0}};
}

ModuleResult eval_module(Eval *eval, Str path) {
    return eval_source(eval, sources_get(eval->sources, path));
}

ModuleResult eval_module_text(Eval *eval, Str path, Str text) {
    Sources *sources = eval->sources;
    Source *source = map_get(&sources->by_path, path);
    if (!source || source->text.ptr != text.ptr) {
        source = source_from_text(sources, &sources->arena, path, text);
        map_put(&sources->arena, &sources->by_path, source->path, source);
    }
    return eval_source(eval, source);
}

static const Resolution *resolve(Eval *eval, Str from, Str specifier) {
    const Resolution *resolution = sources_resolve(eval->sources, from, specifier);
    array_push(eval->arena, &eval->dependencies, &resolution->tried);
    return resolution;
}

Str eval_resolve(Eval *eval, Str from, Str specifier) {
    return resolve(eval, from, specifier)->path;
}

Source *import_source(Eval *eval, const Source *from, Str specifier) {
    // A specifier's bytes lie in the file that wrote it, so their address makes a quick key.
    struct {
        const Source *from;
        Str specifier;
    } key = {from, specifier};
    Str bytes = {(const char *)&key, sizeof key};
    Source **known = (Source **)map_get(&eval->imports, bytes);
    if (known) return *known;
    known = (Source **)map_add(eval->arena, &eval->imports, bytes, sizeof(Source *));
    if (from) *known = sources_import(eval->sources, resolve(eval, from->path, specifier));
    return *known;
}

Value load_import(Eval *eval, const Lazy *import) {
    Source *source = import_source(eval, import->source, import->key);
    // Of packages, only JSON is read, and the files of a shared config that the caller chose.
    bool is_in_package = import->source && str_starts_with(import->key, S(".")) &&
                         str_contains(import->source->path, S("/node_modules/"));
    if (!source && import->source && (is_in_package || str_ends_with(import->key, S(".json")))) {
        Str path = eval_resolve(eval, import->source->path, import->key);
        source = path.len ? sources_get(eval->sources, path) : NULL;
        if (source && !is_in_package && !source->json) source = NULL;
    }
    if (!source || map_get(&eval->forgotten, source->path)) return eval_unknown(eval);
    depend_on(eval, source->path);
    if (eval->hooks.may_declare && !eval->hooks.may_declare(source)) {
        eval->has_plain_module = true;
        run_put_off_imports(eval);
        // One of those may have mocked it.
        if (map_get(&eval->forgotten, source->path)) return eval_unknown(eval);
    }
    Frame frame = {eval->frame, import->source, import->node};
    if (import->node) eval->frame = &frame;
    const Module *module = load_module(eval, source);
    eval->frame = frame.outer;
    return exports_of(eval, module);
}

void eval_forget_module(Eval *eval, Value name) {
    if (value_is(name, OBJECT_PROMISE)) name = name.object->items.items[0];
    Source *source = NULL;
    if (name.kind == VALUE_LAZY) source = source_of_lazy(eval, name.lazy);
    if (name.kind == VALUE_STRING) source = import_source(eval, eval->source, name.string);
    if (source) map_put(eval->arena, &eval->forgotten, source->path, source);
}

void run_put_off_imports(Eval *eval) {
    ValueList imports = eval->put_off;
    if (imports.count == 0) return;
    eval->put_off = (ValueList){0};
    Condition condition = eval->condition;
    eval->condition = (Condition){0};
    for (size_t i = 0; i < imports.count; i++) eval_force(eval, imports.items[i]);
    eval->condition = condition;
}

static bool has_own_globals(const Eval *eval) {
    const Properties *globals = &eval->globals->properties;
    for (size_t i = 0; i < globals->list.count; i++) {
        const Property *global = globals->list.items[i];
        if (!(global->flags & PROPERTY_HIDDEN) || str_is(global->key, "process")) return true;
    }
    return false;
}

// An import that leads to no test can only matter through a global or another module's state. It
// waits until one of these is read, so a library that every test file loads costs them nothing.
static bool put_off(Eval *eval, Source *source, Value exports) {
    if (!eval->hooks.may_declare || eval->has_plain_module || eval->condition.since > 0 ||
        eval->try_depth > 0 || has_own_globals(eval))
        return false;
    ImportReach *reach = reach_of(eval->sources, source, eval->hooks.may_declare);
    array_push(eval->arena, &eval->reaches, reach);
    if (reach->flags) return false;
    array_push(eval->arena, &eval->put_off, exports);
    return true;
}

Value import_unknown(Eval *eval, const Call *call) {
    eval_note_doubt(eval);
    return call_unknown(eval, call);
}

Value import_module(Eval *eval, Str specifier, bool for_effect) {
    Value exports;
    if (eval->hooks.import && eval->hooks.import(eval, specifier, &exports)) return exports;
    if (node_module(eval, specifier, &exports)) return exports;
    exports = lazy_new(eval, LAZY_IMPORT, value_undefined(), specifier);
    bool must_look = for_effect || eval->hooks.may_declare || eval->try_depth > 0;
    Source *source = must_look ? import_source(eval, eval->source, specifier) : NULL;
    if (!source) eval->unknown_calls++;
    if (!source || !source->document) return exports;
    if (for_effect ? !put_off(eval, source, exports)
                   : eval->hooks.may_declare && eval->hooks.may_declare(source))
        eval_force(eval, exports);
    return exports;
}

// This test saves evaluating every module behind an index file.
static bool cannot_export(Eval *eval, Value star, Str key) {
    if (star.kind != VALUE_LAZY) return false;
    const Source *source = import_source(eval, star.lazy->source, star.lazy->key);
    return source && !str_contains(source->text, key) &&
           !str_contains(source->text, S("export *")) && !str_contains(source->text, S("exports"));
}

Value star_export(Eval *eval, Module *module, Str key) {
    Value found = module->is_loading ? eval_unknown(eval) : value_undefined();
    if (str_is(key, "default") || module->is_searched || !enter(eval)) return found;
    module->is_searched = true;
    for (size_t i = 0; i < module->stars.count; i++) {
        if (cannot_export(eval, module->stars.items[i], key)) continue;
        Value value = get_property(eval, eval_force(eval, module->stars.items[i]), key);
        if (value.kind != VALUE_UNDEFINED) found = value;
        if (value.kind != VALUE_UNDEFINED && value.kind != VALUE_UNKNOWN) break;
    }
    module->is_searched = false;
    leave(eval);
    return found;
}

static Value imported(Eval *eval, Value exports, Str name) {
    if (!str_is(name, "default")) return get_property(eval, exports, name);
    return exports.kind == VALUE_LAZY ? lazy_new(eval, LAZY_DEFAULT, exports, name)
                                      : default_export(eval, exports);
}

// The JavaScript grammar has `default` as a keyword, which leaves no node.
static Str name_of(const Node *specifier) {
    const Node *name = node_child(specifier, FIELD_NAME);
    return name ? name->text : S("default");
}

static Str alias_of(const Node *specifier) {
    const Node *alias = node_child(specifier, FIELD_ALIAS);
    if (alias) return alias->text;
    return specifier->flags & FLAG_DEFAULT ? S("default") : name_of(specifier);
}

static void bind_imports(Eval *eval, Scope *scope, const Node *first, Value exports) {
    for (const Node *part = first; part; part = part->next) {
        if (part->kind == NODE_GROUP) {
            bind_imports(eval, scope, part->first, exports);
        } else if (part->kind == NODE_IDENTIFIER) {
            bind_pattern(eval, scope, part, imported(eval, exports, S("default")), BIND_LET);
        } else if (part->kind == NODE_STAR_AS || part->kind == NODE_IMPORT_REQUIRE) {
            bind_pattern(eval, scope, part->first, exports, BIND_LET);
        } else if (part->kind == NODE_SPECIFIER && !(part->flags & FLAG_TYPE)) {
            properties_define(eval, &scope->variables, alias_of(part),
                              imported(eval, exports, name_of(part)));
        }
    }
}

void execute_import(Eval *eval, Scope *scope, const Node *node) {
    if (!node->first || (node->flags & FLAG_TYPE)) return;
    const Node *source =
        node_child(node->first->kind == NODE_IMPORT_REQUIRE ? node->first : node, FIELD_SOURCE);
    if (!source) return;
    const Node *outer = eval->node;
    eval->node = node;
    bind_imports(eval, scope, node->first,
                 import_module(eval, source->text, node->first == source));
    eval->node = outer;
}

static void export_variable(Eval *eval, Scope *scope, Str name, Str local) {
    const Property *variable = scope_find(scope, local);
    publish(eval, scope, variable ? name : S(""), variable ? variable->value : value_undefined());
    if (!scope->exports) array_push(eval->arena, &scope->module->exports, (Export){name, local});
}

static void export_declaration(Eval *eval, Scope *scope, const Node *declaration, bool is_default) {
    execute(eval, scope, declaration);
    StrList names = {0};
    node_bound_names(eval->arena, declaration, &names);
    for (size_t i = 0; i < names.count; i++)
        export_variable(eval, scope, is_default ? S("default") : names.items[i], names.items[i]);
}

static void export_list(Eval *eval, Scope *scope, const Node *node) {
    const Node *source = node_child(node, FIELD_SOURCE);
    Value from = source ? import_module(eval, source->text, false) : value_undefined();
    const Node *clause = node->first;
    publish(eval, scope, S(""), from);
    if (clause == source) {
        array_push(eval->arena, &scope->module->stars, from);
    } else if (clause->kind == NODE_STAR_AS) {
        publish(eval, scope, clause->first ? clause->first->text : S("default"), from);
    }
    for (const Node *part = clause->kind == NODE_GROUP ? clause->first : NULL; part;
         part = part->next) {
        if (part->flags & FLAG_TYPE) continue;
        if (source)
            publish(eval, scope, alias_of(part), imported(eval, from, name_of(part)));
        else
            export_variable(eval, scope, alias_of(part), name_of(part));
    }
}

void execute_export(Eval *eval, Scope *scope, const Node *node) {
    const Node *declaration = node_child(node, FIELD_DECLARATION);
    if (!node->first || (node->flags & FLAG_TYPE)) return;
    if (declaration) {
        export_declaration(eval, scope, declaration, node->flags & FLAG_DEFAULT);
    } else if (node->flags & FLAG_DEFAULT) {
        publish(eval, scope, S("default"), evaluate_named(eval, scope, node->first, S("default")));
    } else if (node->flags & FLAG_EQUALS) {
        eval_set(eval, value_object(scope->module->record), S("exports"),
                 evaluate(eval, scope, node->first));
    } else {
        export_list(eval, scope, node);
    }
}

// `require` keeps the path that it resolves from as its data.
static Value call_require(Eval *eval, const Call *call) {
    Value specifier = call_argument(eval, call, 0);
    if (specifier.kind != VALUE_STRING) return import_unknown(eval, call);
    const Str *from = call->callee->data;
    if (eval->source && !str_eq(*from, eval->source->path) &&
        str_starts_with(specifier.string, S("."))) {
        specifier.string = path_resolve(eval->arena, path_parent(*from), specifier.string);
    }
    return import_module(eval, specifier.string, call->is_statement);
}

static Value call_resolve(Eval *eval, const Call *call) {
    Value specifier = call_argument(eval, call, 0);
    if (specifier.kind != VALUE_STRING) return specifier;
    Str path = eval_resolve(eval, *(const Str *)call->callee->data, specifier.string);
    if (!path.len) return call_unknown(eval, call);
    return value_string(call_variant(call) ? url_of_path(eval, path) : path);
}

Value require_new(Eval *eval, Str path) {
    static const Native require = {.name = "require", .call = call_require};
    static const Native resolver = {.name = "resolve", .call = call_resolve};
    Str *from = arena_copy(eval->arena, path);
    Value function = native_new(eval, &require, from);
    object_define(eval, function.object, S("resolve"), native_new(eval, &resolver, from), 0);
    return function;
}

Value import_meta(Eval *eval) {
    static const Native resolver = {.name = "resolve", .call = call_resolve, .variant = true};
    Str path = eval->source->path;
    Value meta = eval_new_object(eval);
    meta.object->is_open = true;
    eval_set(eval, meta, S("url"), value_string(url_of_path(eval, path)));
    eval_set(eval, meta, S("filename"), value_string(path));
    eval_set(eval, meta, S("dirname"), value_string(path_parent(path)));
    eval_set(eval, meta, S("dir"), value_string(path_parent(path)));
    eval_set(eval, meta, S("resolve"), native_new(eval, &resolver, &eval->source->path));
    return meta;
}

bool module_variable(Eval *eval, Module *module, Str name, Value *value) {
    Str path = module->source->path;
    if (str_is(name, "require"))
        *value = require_new(eval, path);
    else if (str_is(name, "module"))
        *value = value_object(module->record);
    else if (str_is(name, "exports"))
        *value = get_property(eval, value_object(module->record), name);
    else if (str_is(name, "__filename"))
        *value = value_string(path);
    else if (str_is(name, "__dirname"))
        *value = value_string(path_parent(path));
    else
        return false;
    return true;
}
