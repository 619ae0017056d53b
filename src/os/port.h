// TCP ports.
#pragma once

// A port of 127.0.0.1 that nothing listens on just now; 0 if there is none.
unsigned port_find_free(void);
