#ifndef TOONBAKE_JOBS_CONTEXT_H
#define TOONBAKE_JOBS_CONTEXT_H

#include "base/session.h"

/* Begins a session with the context's host, or with none if `context` is NULL. */
void context_begin(tb_context *context, tb_session *session);

#endif
