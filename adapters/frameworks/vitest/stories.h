// The tests that Storybook makes of a file of stories. Like Storybook, this reads only its syntax.
#pragma once

#include "framework/syntax_reader.h"

typedef struct {
    StrList everywhere; // the preview gives these to every story
    StrList included;   // a story needs one of these, if there are any
    StrList excluded;
    StrList skipped;
} StoryTags;

// The lists must live as long as `out`.
const SyntaxReader *stories_reader_new(Arena *out, StoryTags tags);
