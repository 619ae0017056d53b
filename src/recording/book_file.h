// A book as a file of the cache folder.
#pragma once

#include "recording/book.h"

// It differs for each build of jtr, whose injected code may record or judge differently.
uint64_t book_file_version(void);
// Leaves the book empty if its file is missing, damaged or of another version.
void book_file_read(Book *book);
// Leaves out what no recording needs. To be called at most once.
void book_file_write(Book *book);
// Today, as Recording.day.
uint64_t book_file_day(void);
