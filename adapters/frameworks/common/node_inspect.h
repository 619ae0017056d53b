// Values as Node's util.format prints them.
#pragma once

#include "frameworks/common/printer.h"

// `letter` is one of s, d, i, f, j, o, O and c.
Str print_node_placeholder(Printer *printer, char letter, Value value);
// A value for which the format string has no placeholder left.
Str print_node_surplus(Printer *printer, Value value);
