/* Findings about how an engine imports an asset. */
#ifndef TOONBAKE_CHECK_IMPORT_H
#define TOONBAKE_CHECK_IMPORT_H

#include "check/check.h"
#include "conventions/import_needs.h"

/* `suffix` names the kind of file that has the setting, such as ".meta". */
void tb_import_report(const tb_import_fault *fault, const char *suffix, tb_findings *findings);

#endif
