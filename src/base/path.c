#include "base/path.h"

// Elsewhere `//a/b` is `/a/b`. The rest of what is Windows' own can be told from the text.
#ifdef _WIN32
static const bool HAS_SHARES = true;
#else
static const bool HAS_SHARES = false;
#endif

static bool is_slash(char byte) {
    return byte == '/' || byte == '\\';
}

// Past the slash that ends the name at `at`.
static size_t after_name(Str path, size_t at) {
    while (at < path.len && !is_slash(path.ptr[at++])) continue;
    return at;
}

// Of "/", "C:/" or "//server/share/", whose last slash may be missing; 0 for a relative path.
static size_t root_length(Str path) {
    if (HAS_SHARES && path.len > 2 && is_slash(path.ptr[0]) && is_slash(path.ptr[1]) &&
        !is_slash(path.ptr[2]))
        return after_name(path, after_name(path, 2));
    if (path.len >= 1 && path.ptr[0] == '/') return 1;
    if (path.len < 3 || path.ptr[1] != ':' || !is_slash(path.ptr[2])) return 0;
    int letter = path.ptr[0] | 0x20;
    return letter >= 'a' && letter <= 'z' ? 3 : 0;
}

bool path_is_absolute(Str path) {
    return root_length(path) > 0;
}

bool path_is_on_share(Str path) {
    return root_length(path) > 1 && is_slash(path.ptr[0]);
}

bool path_is_root(Str path) {
    return path.len > 0 && root_length(path) == path.len;
}

typedef struct {
    char *ptr;
    size_t len;
    size_t root;
    size_t fixed; // the root and the leading `..` names, which a later `..` cannot remove
} Normalizer;

static void add_name(Normalizer *path, Str name) {
    if (name.len == 0 || str_eq(name, S("."))) return;
    bool is_up = str_eq(name, S(".."));
    if (is_up && path->len > path->fixed) {
        while (path->len > path->fixed && path->ptr[--path->len] != '/') continue;
        return;
    }
    if (is_up && path->root) return;
    if (path->len > path->root) path->ptr[path->len++] = '/';
    memcpy(path->ptr + path->len, name.ptr, name.len);
    path->len += name.len;
    if (is_up) path->fixed = path->len;
}

static void add_root(Normalizer *path, Str root) {
    memcpy(path->ptr, root.ptr, root.len);
    path->len = root.len;
    if (root.ptr[0] != '/') path->ptr[0] &= ~0x20;
    if (!str_ends_with(root, S("/"))) path->ptr[path->len++] = '/';
    path->root = path->fixed = path->len;
}

static Str normalize_joined(Arena *out, Str first, Str second) {
    size_t root = root_length(first);
    if (root > 1) {
        first = str_replace(out, first, S("\\"), S("/"));
        second = str_replace(out, second, S("\\"), S("/"));
    }
    Normalizer path = {.ptr = arena_alloc_raw(out, first.len + second.len + 3)};
    if (root) add_root(&path, str_slice(first, 0, root));
    for (Str rest = str_skip(first, root); rest.len;) add_name(&path, str_cut(&rest, '/'));
    for (Str rest = second; rest.len;) add_name(&path, str_cut(&rest, '/'));
    if (path.len == 0) return S(".");
    path.ptr[path.len] = '\0';
    return (Str){path.ptr, path.len};
}

Str path_normalize(Arena *out, Str path) {
    return normalize_joined(out, path, S(""));
}

Str path_resolve(Arena *out, Str base, Str path) {
    // On Windows, a path that starts with a slash stays on the base's drive or share.
    if (path.len > 0 && is_slash(path.ptr[0]) && root_length(base) > 1 && !path_is_on_share(path))
        return normalize_joined(out, str_slice(base, 0, root_length(base)), path);
    return path_is_absolute(path) ? path_normalize(out, path) : normalize_joined(out, base, path);
}

Str path_child(Arena *out, Str folder, Str name) {
    if (folder.len == 0 || folder.ptr[folder.len - 1] == '/') return str_concat(out, folder, name);
    Str parts[] = {folder, name};
    return str_join(out, (StrList){.items = parts, .count = 2}, S("/"));
}

Str path_parent(Str path) {
    size_t slash = str_find_last(path, '/');
    if (slash == STR_NOT_FOUND) return S(".");
    size_t root = root_length(path);
    return str_slice(path, 0, slash < root ? root : slash);
}

Str path_name(Str path) {
    size_t slash = str_find_last(path, '/');
    return slash == STR_NOT_FOUND ? path : str_skip(path, slash + 1);
}

Str path_extension(Str path) {
    Str name = path_name(path);
    size_t dot = str_find_last(name, '.');
    if (dot == STR_NOT_FOUND || dot == 0 || str_eq(name, S(".."))) return S("");
    return str_skip(name, dot);
}

bool path_is_inside(Str path, Str folder) {
    if (!str_starts_with(path, folder)) return false;
    return path.len == folder.len || path_is_root(folder) || path.ptr[folder.len] == '/';
}

bool path_is_inside_any(Str path, StrList folders) {
    for (size_t i = 0; i < folders.count; i++) {
        if (path_is_inside(path, folders.items[i])) return true;
    }
    return false;
}

Str path_relative(Arena *out, Str from_folder, Str to) {
    StrBuf relative = {.arena = out};
    Str shared = from_folder;
    while (!path_is_inside(to, shared)) {
        Str parent = path_parent(shared);
        if (parent.len >= shared.len) return str_copy(out, to); // on another drive
        strbuf_add(&relative, relative.len ? S("/..") : S(".."));
        shared = parent;
    }
    Str below = str_skip(to, shared.len + (path_is_root(shared) ? 0 : 1));
    if (relative.len && below.len) strbuf_add_byte(&relative, '/');
    strbuf_add(&relative, below);
    return relative.len ? strbuf_str(&relative) : S(".");
}
