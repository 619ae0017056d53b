#include "os/platform.h"

#ifdef __APPLE__
const char platform_name[] = "darwin";
#else
const char platform_name[] = "linux";
#endif
