/* Ids for new .meta files. Materials and scenes refer to an asset by its id, and Unity replaces one
 * of two that are equal, so no two files may share one. */
#ifndef TOONBAKE_JOBS_IMPORT_SETTINGS_GUID_H
#define TOONBAKE_JOBS_IMPORT_SETTINGS_GUID_H

#include "base/file.h"
#include "formats/engine/import_file.h"

#include <jansson.h>

/* Start it zeroed, and free it afterwards. It remembers the project that it last looked through. */
typedef struct guid_maker {
    tb_arena arena;
    const char *project;              /* its folder */
    char product[TB_GUID_DIGITS + 1]; /* its own id, or empty */
    json_t *taken; /* as keys: its assets' ids, and the folders that were searched for them */
} guid_maker;

/* In a Unity project the id comes from the project's own and the asset's path there, so that every
 * clone makes the same one; ids that the project already has are passed over. Elsewhere nobody
 * knows which files the asset will meet, so the id is a new one every time, as Unity's are. */
tb_status guid_make(guid_maker *self, const char *asset_path, char guid[TB_GUID_DIGITS + 1],
                    tb_log *log);

/* An id that depends on nothing but the name, and the set of files that it is one of. */
void guid_of_name(const char *set, const char *name, char guid[TB_GUID_DIGITS + 1]);

void guid_maker_free(guid_maker *self);

#endif
