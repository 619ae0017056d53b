#include "stories.h"

#include "base/map.h"
#include "base/regex.h"

enum { MOST_EXTENSIONS = 20 };

typedef struct {
    SyntaxReader reader;
    StoryTags tags;
} StoriesReader;

typedef struct {
    Str name; // as exported
    Str title;
    const Node *place;
    const Node *value; // may be NULL
    const Node *assigned_tags;
    DerivedList tests;
} Story;

typedef struct {
    Arena *arena;
    Map variables; // the values of the top-level ones, as `const Node *`
    Map by_name;   // the stories
    Array(Story *) stories;
    const Node *meta;
    bool uses_factories; // its stories are calls of `meta.story`
} StoryFile;

static const Node *child(const Node *node, Field field) {
    return node ? node_child(node, field) : NULL;
}

static bool is_kind(const Node *node, NodeKind kind) {
    return node && node->kind == kind;
}

static const Node *resolved(const StoryFile *file, const Node *node) {
    if (!is_kind(node, NODE_IDENTIFIER)) return node;
    const Node **value = map_get(&file->variables, node->text);
    return value ? *value : NULL;
}

static const Node *property(const Node *object, const char *key) {
    const Node *found = NULL;
    for (const Node *member = is_kind(object, NODE_OBJECT) ? object->first : NULL; member;
         member = member->next) {
        const Node *name = member->kind == NODE_PAIR ? node_child(member, FIELD_KEY) : member;
        if (name && str_is(name->text, key))
            found = member->kind == NODE_PAIR ? node_child(member, FIELD_VALUE) : member;
    }
    return found;
}

static bool is_member(const Node *node, const char *name) {
    return is_kind(node, NODE_MEMBER) && child(node, FIELD_KEY) &&
           str_is(child(node, FIELD_KEY)->text, name);
}

static bool calls_method(const Node *node, const char *name) {
    return is_kind(node, NODE_CALL) && is_member(child(node, FIELD_CALLEE), name);
}

static const Node *first_argument(const Node *call) {
    const Node *arguments = child(call, FIELD_ARGUMENTS);
    return arguments ? arguments->first : NULL;
}

static bool is_factory_call(const Node *node) {
    return calls_method(node, "story") || calls_method(node, "extend");
}

static const Node *annotations(const Node *value) {
    return is_factory_call(value) ? first_argument(value) : value;
}

static bool is_between(char byte, char first, char last) {
    return byte >= first && byte <= last;
}

static bool is_letter(char byte) {
    return is_between((char)ascii_lower(byte), 'a', 'z');
}

static bool starts_word(Str name, size_t at) {
    char before = name.ptr[at - 1];
    char byte = name.ptr[at];
    bool precedes_lower = at + 1 < name.len && is_between(name.ptr[at + 1], 'a', 'z');
    if (is_between(byte, 'A', 'Z') && (precedes_lower || is_between(before, 'a', 'z'))) return true;
    return (is_letter(before) && ascii_is_digit(byte)) ||
           (ascii_is_digit(before) && is_letter(byte));
}

// "withHTMLText2" becomes "With HTML Text 2".
static Str title_of_export(Arena *out, Str name) {
    StrBuf title = {.arena = out};
    bool is_start = true;
    for (size_t i = 0; i < name.len; i++) {
        char byte = name.ptr[i];
        bool is_gap = byte_is_one_of(byte, "_-. ");
        is_start |= is_gap || (i > 0 && starts_word(name, i));
        if (is_gap) continue;
        if (is_start && title.len > 0) strbuf_add_byte(&title, ' ');
        if (is_start && is_between(byte, 'a', 'z')) byte = (char)(byte - 'a' + 'A');
        strbuf_add_byte(&title, byte);
        is_start = false;
    }
    return strbuf_str(&title);
}

static void add_story(StoryFile *file, Str name, const Node *place, const Node *value) {
    if (str_is(name, "__namedExportsOrder") || map_get(&file->by_name, name)) return;
    const Node *own = property(annotations(value), "name");
    Story *story = map_add(file->arena, &file->by_name, name, sizeof(Story));
    *story =
        (Story){name,  is_kind(own, NODE_STRING) ? own->text : title_of_export(file->arena, name),
                place, value,
                NULL,  {0}};
    array_push(file->arena, &file->stories, story);
}

static void add_variables(StoryFile *file, const Node *declaration) {
    for (const Node *part = declaration->first; part; part = part->next) {
        const Node *name = node_child(part, FIELD_NAME);
        const Node *value = node_child(part, FIELD_VALUE);
        if (!is_kind(name, NODE_IDENTIFIER) || !value || map_get(&file->variables, name->text))
            continue;
        *(const Node **)map_add(file->arena, &file->variables, name->text, sizeof(Node *)) = value;
        if (!calls_method(value, "meta")) continue;
        file->uses_factories = true;
        file->meta = resolved(file, first_argument(value));
    }
}

static void add_declared_stories(StoryFile *file, const Node *statement, const Node *declaration) {
    const Node *function = node_child(declaration, FIELD_NAME);
    if (declaration->kind == NODE_FUNCTION_DECLARATION && function)
        add_story(file, function->text, statement, NULL);
    if (declaration->kind != NODE_DECLARATION) return;
    for (const Node *part = declaration->first; part; part = part->next) {
        const Node *name = node_child(part, FIELD_NAME);
        if (is_kind(name, NODE_IDENTIFIER))
            add_story(file, name->text, statement, node_child(part, FIELD_VALUE));
    }
}

// A name that is only passed on from another file becomes no test.
static void add_listed_stories(StoryFile *file, const Node *list) {
    for (const Node *part = list->first; part; part = part->next) {
        if (part->kind == NODE_GROUP) add_listed_stories(file, part);
        const Node *local = part->kind == NODE_SPECIFIER ? node_child(part, FIELD_NAME) : NULL;
        const Node *value = resolved(file, local);
        if (!value || (part->flags & FLAG_TYPE)) continue;
        const Node *alias = node_child(part, FIELD_ALIAS);
        Str name = alias ? alias->text : local->text;
        if (!str_is(name, "default") && !(part->flags & FLAG_DEFAULT))
            add_story(file, name, value, value);
        else if (!file->uses_factories)
            file->meta = value;
    }
}

static void read_export(StoryFile *file, const Node *statement) {
    const Node *declaration = node_child(statement, FIELD_DECLARATION);
    if ((statement->flags & FLAG_TYPE) || node_child(statement, FIELD_SOURCE)) return;
    if (statement->flags & FLAG_DEFAULT) {
        if (!file->uses_factories) file->meta = resolved(file, statement->first);
    } else if (declaration) {
        add_declared_stories(file, statement, declaration);
    } else {
        add_listed_stories(file, statement);
    }
}

// `Story.storyName = …`, `Story.tags = …` and `Story.test(…)`.
static void read_addition(StoryFile *file, const Node *node) {
    const Node *target = child(node, is_kind(node, NODE_CALL) ? FIELD_CALLEE : FIELD_LEFT);
    const Node *owner = is_kind(target, NODE_MEMBER) ? child(target, FIELD_OBJECT) : NULL;
    Story *story = is_kind(owner, NODE_IDENTIFIER) ? map_get(&file->by_name, owner->text) : NULL;
    if (!story) return;
    const Node *value = node->kind == NODE_ASSIGN ? child(node, FIELD_RIGHT) : NULL;
    if (is_member(target, "storyName") && is_kind(value, NODE_STRING)) story->title = value->text;
    if (is_member(target, "tags") && value) story->assigned_tags = value;
    const Node *title = first_argument(node);
    if (calls_method(node, "test") && is_kind(title, NODE_STRING) && title->next)
        array_push(file->arena, &story->tests, (DerivedTest){.title = title->text, .node = node});
}

static StrList strings_of(const StoryFile *file, const Node *array) {
    StrList strings = {0};
    array = resolved(file, array);
    for (const Node *item = is_kind(array, NODE_ARRAY) ? array->first : NULL; item;
         item = item->next) {
        if (item->kind == NODE_STRING) array_push(file->arena, &strings, item->text);
    }
    return strings;
}

// `filter` is a list of names or a regex.
static bool names_story(const StoryFile *file, const Node *filter, Str name) {
    const Node *pattern = is_kind(filter, NODE_REGEX) ? child(filter, FIELD_PATTERN) : filter;
    if (!pattern || pattern->kind == NODE_ARRAY)
        return strlist_contains(strings_of(file, filter), name);
    const Node *flags = child(filter, FIELD_FLAGS);
    const Regex *regex =
        regex_compile(file->arena, pattern->text, flags ? flags->text : S("")).regex;
    return regex && regex_test(regex, name) == REGEX_MATCH;
}

static bool is_story(const StoryFile *file, const Story *story) {
    const Node *included = property(file->meta, "includeStories");
    return file->uses_factories == is_factory_call(story->value) &&
           (!included || names_story(file, included, story->name)) &&
           !names_story(file, property(file->meta, "excludeStories"), story->name);
}

// A story that extends another has that one's tags first.
static void add_own_tags(const StoryFile *file, StrList *tags, const Node *value, int depth) {
    if (calls_method(value, "extend") && depth < MOST_EXTENSIONS)
        add_own_tags(file, tags, resolved(file, child(child(value, FIELD_CALLEE), FIELD_OBJECT)),
                     depth + 1);
    StrList own = strings_of(file, property(annotations(value), "tags"));
    array_append(file->arena, tags, own);
}

// From the most general to the most particular.
static StrList tags_of(const StoryFile *file, const StoryTags *settings, const Story *story) {
    StrList tags = {0};
    array_push(file->arena, &tags, S("test"));
    array_push(file->arena, &tags, S("dev"));
    array_append(file->arena, &tags, settings->everywhere);
    StrList of_meta = strings_of(file, property(file->meta, "tags"));
    array_append(file->arena, &tags, of_meta);
    StrList assigned = strings_of(file, story->assigned_tags);
    array_append(file->arena, &tags, assigned);
    if (!story->assigned_tags) add_own_tags(file, &tags, story->value, 0);
    if (property(file->meta, "play") || property(annotations(story->value), "play"))
        array_push(file->arena, &tags, S("play-fn"));
    return tags;
}

// "!name" takes back an earlier "name".
static bool has_any_tag(StrList tags, StrList wanted) {
    for (size_t i = 0; i < wanted.count; i++) {
        bool has = false;
        for (size_t j = 0; j < tags.count; j++) {
            bool is_negated = str_starts_with(tags.items[j], S("!"));
            if (str_eq(str_skip(tags.items[j], is_negated), wanted.items[i])) has = !is_negated;
        }
        if (has) return true;
    }
    return false;
}

// A story with tests of its own is a suite, whose title Storybook marks with two spaces.
static DerivedTest test_of(Arena *out, const Story *story, TestMode mode) {
    DerivedTest test = {story->title, story->place, mode, {0}};
    if (story->tests.count == 0) return test;
    test.title = str_concat(out, story->title, S("  "));
    array_push(out, &test.children, (DerivedTest){S("base story"), story->place, mode, {0}});
    array_append(out, &test.children, story->tests);
    return test;
}

static DerivedList read_stories(Arena *out, const SyntaxReader *reader, Document *document) {
    const StoryTags *settings = &((const StoriesReader *)reader)->tags;
    StoryFile file = {.arena = out};
    const Node *first = document_statements(document, &document->root);
    for (const Node *node = first; node; node = node->next) {
        const Node *declared = node->kind == NODE_EXPORT ? child(node, FIELD_DECLARATION) : node;
        if (is_kind(declared, NODE_DECLARATION)) add_variables(&file, declared);
    }
    for (const Node *node = first; node; node = node->next) {
        if (node->kind == NODE_EXPORT) read_export(&file, node);
        if (node->kind == NODE_EXPRESSION_STATEMENT) read_addition(&file, node->first);
    }
    DerivedList tests = {0};
    for (size_t i = 0; i < file.stories.count; i++) {
        const Story *story = file.stories.items[i];
        StrList tags = tags_of(&file, settings, story);
        bool is_included = !settings->included.count || has_any_tag(tags, settings->included);
        if (!is_story(&file, story) || !is_included || has_any_tag(tags, settings->excluded))
            continue;
        array_push(
            out, &tests,
            test_of(out, story, has_any_tag(tags, settings->skipped) ? MODE_SKIP : MODE_NORMAL));
    }
    return tests;
}

const SyntaxReader *stories_reader_new(Arena *out, StoryTags tags) {
    StrList lists[] = {tags.everywhere, tags.included, tags.excluded, tags.skipped};
    uint64_t digest = 0;
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        digest = hash_combine(digest, str_hash(str_join(out, lists[i], S(" "))));
    return &arena_copy(out, (StoriesReader){{read_stories, digest | 1U}, tags})->reader;
}
