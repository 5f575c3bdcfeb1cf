/* glTF's URIs: escaped paths, and base64 data. Text results are NULL if memory runs out. */
#ifndef TOONBAKE_FORMATS_GLTF_URI_H
#define TOONBAKE_FORMATS_GLTF_URI_H

#include "base/memory.h"

const char *tb_uri_to_path(tb_arena *arena, const char *uri);
const char *tb_uri_from_path(tb_arena *arena, const char *path);

bool tb_uri_is_data(const char *uri);
tb_status tb_uri_decode_data(tb_arena *arena, const char *uri, tb_span *bytes, tb_log *log);

#endif
