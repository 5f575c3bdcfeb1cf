/* What the user sees: messages and progress on standard error, answers on standard output. */
#ifndef TOONBAKE_TOOLS_CLI_CONSOLE_H
#define TOONBAKE_TOOLS_CLI_CONSOLE_H

#include "jobs/job.h"

/* On a terminal, shows the log's progress once the work has taken half a second. */
void console_watch(tb_log *log);

/* Prints a job's warnings and notes, unless `quiet`, and then its error. `name`, if not NULL, is
 * put before each warning and error. Safe on several threads. */
void console_tell(job *told, tb_status status, const char *name, bool quiet);

/* The job's result, with its status, outputs, warnings and error added. Borrowed. */
json_t *console_result(job *told, tb_status status);

/* Prints the result as JSON, or else the job's answer. False if standard output takes none. */
bool console_answer(job *told, tb_status status, bool json);

#endif
