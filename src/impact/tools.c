// Links the installed packages that a project's configs and flags put to work on its modules.
#include "base/path.h"
#include "impact/decision.h"
#include "os/text.h"
#include "syntax/scanner.h"

// These read files, but only the module that they are given and settings that the graph follows.
static const char PLAIN_TOOLS[] =
    "^(@babel/[^/]+|@swc(-node)?/[^/]+|@(esbuild-kit|oxc-node)/[^/]+|typescript|ts-node|tsx|jiti|"
    "esm|sucrase|esbuild(-register)?|tsconfig-paths|source-map-support|core-js|dotenv(-expand|"
    "-flow)?|(global-)?jsdom(-global)?|happy-dom|babel-(core|register|polyfill)|"
    "babel-preset-(env|es20\\d\\d|react|react-app|expo|solid)|metro-react-native-babel-preset|"
    "@react-native/babel-preset|babel-plugin-(istanbul|react-compiler|styled-components|"
    "add-module-exports|dynamic-import-node|transform-import-meta)|@emotion/babel-[^/]+)(/|$)";

static bool is_plain(Resolver *resolver, Str specifier) {
    Str marker = S("node_modules/");
    for (size_t at; (at = str_find(specifier, marker, 0)) != STR_NOT_FOUND;)
        specifier = str_skip(specifier, at + marker.len);
    bool is_known = resolver_text_matches(resolver, PLAIN_TOOLS, specifier);
    for (const Framework *const *framework = frameworks; *framework && !is_known; framework++)
        is_known = resolver_text_matches(resolver, (*framework)->plain_tools, specifier);
    return is_known;
}

void tools_link(Graph *graph, Vertex *user, Str specifier, const Targets *targets) {
    if ((targets->installed.count || targets->is_opaque) &&
        !is_plain(&user->layer->resolver, specifier))
        array_push(graph->packages.disk->arena, &user->packages,
                   (PackageImport){specifier, targets});
}

// Babel completes a short name, also after a scope.
static void link_named(Graph *graph, Vertex *setup, Entry *folder, Str name, bool may_be_short) {
    static const char *const prefixes[] = {"", "babel-plugin-", "babel-preset-"};
    if (str_starts_with(name, S("module:")))
        name = str_skip(name, strlen("module:"));
    else if (!may_be_short && !str_contains(name, S("babel-p")))
        return;
    if (!name.len || specifier_is_relative(name) || path_is_absolute(name)) return;
    size_t scope = name.ptr[0] == '@' ? str_find_last(specifier_package(name), '/') + 1 : 0;
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        Str full = str_format(graph->packages.disk->arena, "%.*s%s%.*s", (int)scope, name.ptr,
                              prefixes[i], STR_ARG(str_skip(name, scope)));
        tools_link(graph, setup, full, resolver_resolve(&setup->layer->resolver, folder, full));
    }
}

static void link_names_in_json(Graph *graph, Vertex *setup, Entry *folder, const Json *json) {
    if (json->kind == JSON_STRING) link_named(graph, setup, folder, json->string, true);
    bool has_items = json->kind == JSON_ARRAY || json->kind == JSON_OBJECT;
    for (size_t i = 0; has_items && i < json->count; i++)
        link_names_in_json(graph, setup, folder, &json->items[i]);
}

void tools_link_named(Graph *graph, Vertex *setup, Entry *config, bool is_compilers) {
    Disk *disk = graph->packages.disk;
    if (!entry_is_file(config)) return;
    if (str_is(config->name, "package.json")) {
        const Json *section = is_compilers ? json_get(disk_json(disk, config), "babel") : NULL;
        if (section) link_names_in_json(graph, setup, config->parent, section);
        return;
    }
    ScopedArena scratch = {0};
    Str text = host_read_text(disk->host, &scratch, config->path).text;
    Tokens tokens = prescan_tokens(&scratch, text, DIALECT_TYPESCRIPT);
    for (size_t at = 0; at < tokens.list.count; at++) {
        if (!tokens_is(&tokens, at + 1, ":"))
            link_named(graph, setup, config->parent, tokens_literal(&scratch, &tokens, at).value,
                       is_compilers);
    }
}
