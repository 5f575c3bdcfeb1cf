/* Hands requests from the server's threads to the main one. That has the large stack, and keeps the
 * one team of OpenMP threads. */
#ifndef TOONBAKE_TOOLS_STUDIO_DESK_H
#define TOONBAKE_TOOLS_STUDIO_DESK_H

#include "workshop.h"

/* From then on, Ctrl+C and a request to end close the desk. */
void desk_open(void);

/* For a host's `cancelled`. */
bool desk_is_closed(void *unused);

/* Answers requests until the desk is closed. */
void desk_work(workshop *shop);

/* As workshop_answer, from any other thread. */
int desk_ask(const char *action, tb_span body, tb_buffer *reply);

#endif
