/* Numbers an OBJ's normals after an edit. New ones go before the first face, and the old ones that
 * only edited faces used are taken out. */
#ifndef TOONBAKE_FORMATS_OBJ_NORMALS_H
#define TOONBAKE_FORMATS_OBJ_NORMALS_H

#include "formats/obj/document.h"

typedef struct tb_obj_normals {
    uint32_t *by_corner; /* from 1, or 0 for none */
    uint32_t *old;       /* by old normal: its new number, or 0 if it goes */
    tb_buffer added;     /* of const float *; the caller frees it, even after a failure */
} tb_obj_normals;

/* `edits` is by mesh. */
tb_status tb_obj_number_normals(const tb_obj *obj, const tb_mesh_edits *edits,
                                tb_obj_normals *normals, tb_log *log);

#endif
