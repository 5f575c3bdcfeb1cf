/* The `three` target: a GLB that holds its look, a module that dresses it, and a page. */
#ifndef TOONBAKE_JOBS_EXPORT_THREE_H
#define TOONBAKE_JOBS_EXPORT_THREE_H

#include "jobs/export/export.h"

tb_status export_three(exporter *from);

#endif
