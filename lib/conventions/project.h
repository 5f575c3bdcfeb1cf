/* The files by which a project and an export are known. */
#ifndef TOONBAKE_CONVENTIONS_PROJECT_H
#define TOONBAKE_CONVENTIONS_PROJECT_H

#define TB_MANIFEST_NAME "toonbake.json"
#define TB_OUTPUTS_NAME "out" /* the folder beside it that a project bakes into */

/* A folder with a file of this name is an export, which other characters do not draw on. */
#define TB_EXPORT_NOTE "toonbake-export.txt"

#endif
