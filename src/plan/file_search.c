#include "plan/file_search.h"

#include "base/path.h"

const Searcher *file_search_of(const FileSearch *search, const Project *project) {
    for (size_t i = 0; search && i < search->searchers.count; i++) {
        if (search->searchers.items[i].project == project) return &search->searchers.items[i];
    }
    return NULL;
}

bool file_search_covers(const FileSearch *search, Str path) {
    for (size_t i = 0; search && i < search->folders.count; i++) {
        if (path_is_inside(path, search->folders.items[i])) return true;
    }
    return false;
}
