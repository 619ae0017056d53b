// The system that jtr was built for.
#pragma once

// As in Node's process.platform.
extern const char platform_name[];
