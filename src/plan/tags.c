#include "plan/tags.h"

static bool has_sign(Str word) {
    return word.len > 1 && byte_is_one_of(word.ptr[0], "@#");
}

static bool is_among(StrList tags, Str tag) {
    tag = str_skip(tag, has_sign(tag));
    for (size_t i = 0; i < tags.count; i++) {
        if (str_eq(str_skip(tags.items[i], has_sign(tags.items[i])), tag)) return true;
    }
    return false;
}

// A tag that is not known may be any.
static bool is_tagged(const TestNode *node, StrList tags) {
    for (size_t i = 0; i < node->tags.count; i++) {
        if (!node->tags.items[i].len || is_among(tags, node->tags.items[i])) return true;
    }
    for (Str rest = node->title; rest.len > 0;) {
        Str word = str_cut(&rest, ' ');
        if (has_sign(word) && is_among(tags, word)) return true;
    }
    return node->parent && is_tagged(node->parent, tags);
}

static void pick_tagged(Arena *out, const FileSelection *file, TestList nodes, StrList tags,
                        PickList *picks) {
    for (size_t i = 0; i < nodes.count; i++) {
        const TestNode *node = nodes.items[i];
        if (selection_covers(file, node) && is_tagged(node, tags))
            array_push(out, picks, (Pick){file->file->path, .id = node->id});
        else
            pick_tagged(out, file, node->children, tags, picks);
    }
}

void selection_keep_tagged(Arena *out, Selection *selection, Str root, StrList tags) {
    FileSelectionList kept = {0};
    for (size_t i = 0; i < selection->files.count; i++) {
        const FileSelection *file = selection->files.items[i];
        const TestFile *tree = file->file;
        SelectionRequest wanted = {root, .files = {&tree, 1, 1}};
        pick_tagged(out, file, test_file_shown(tree)->tests, tags, &wanted.picks);
        if (wanted.picks.count > 0)
            array_push(out, &kept, selection_new(out, wanted).selection.files.items[0]);
    }
    selection->files = kept;
}
