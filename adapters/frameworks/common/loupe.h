// Values as the loupe package prints them, for Vitest before version 5.
#pragma once

#include "frameworks/common/printer.h"

// `room` is the length to aim at, or INFINITY. The result can be longer.
Str print_loupe(Printer *printer, Value value, double room);
