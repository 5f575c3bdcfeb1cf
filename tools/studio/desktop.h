/* What the studio needs of the system. */
#ifndef TOONBAKE_TOOLS_STUDIO_DESKTOP_H
#define TOONBAKE_TOOLS_STUDIO_DESKTOP_H

#include <stdbool.h>
#include <stddef.h>

/* Fills `bytes` with what no other program can guess. */
bool desktop_random(unsigned char *bytes, size_t size);

/* Asks the user's browser to show the address, and does not wait for it. */
bool desktop_browse(const char *address);

#endif
