/* From a changed glTF document to files, as pieces that leave unchanged bytes where they lie. */
#ifndef TOONBAKE_FORMATS_GLTF_SAVE_H
#define TOONBAKE_FORMATS_GLTF_SAVE_H

#include "formats/gltf/store.h"

/* A path that ends in .gltf gives text, and any other a GLB. Unless `edited`, a file that needs no
 * change keeps its bytes. */
tb_status tb_gltf_save(tb_gltf_store *store, const char *path, bool edited, tb_model_files *files,
                       tb_log *log);

#endif
