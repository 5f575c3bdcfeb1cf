/* Findings about how an engine imports an asset. */
#ifndef TOONBAKE_CHECK_IMPORT_H
#define TOONBAKE_CHECK_IMPORT_H

#include "check/check.h"
#include "conventions/import_needs.h"

/* Adds the finding for a fault. The caller gives it its fix. */
void tb_import_report(const tb_import_fault *fault, tb_findings *findings);

#endif
