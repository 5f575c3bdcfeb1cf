/* `toonbake studio`: a page, and a server that runs the library's commands for it. */
#ifndef TOONBAKE_TOOLS_STUDIO_STUDIO_H
#define TOONBAKE_TOOLS_STUDIO_STUDIO_H

#include <toonbake/toonbake.h>

/* Serves until the user stops it; the process must then end.
 * `plan_json` is the library's answer to `studio`, and `console`
 * gives the threads and takes the messages, of which the first is the address. */
tb_status studio_serve(const char *plan_json, const tb_host *console, tb_log *log);

#endif
