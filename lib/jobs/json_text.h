/* JSON that people type: specs and manifests. */
#ifndef TOONBAKE_JOBS_JSON_TEXT_H
#define TOONBAKE_JOBS_JSON_TEXT_H

#include "base/memory.h"

#include <jansson.h>

/* Gives a new reference. An error has the line, the cause and, for common slips, the fix. */
tb_status json_text_parse(tb_span text, json_t **value, tb_log *log);

#endif
