/* What moves a glTF mesh's vertices: joint weights and morph targets. */
#ifndef TOONBAKE_FORMATS_GLTF_DEFORMERS_H
#define TOONBAKE_FORMATS_GLTF_DEFORMERS_H

#include "formats/gltf/document.h"

/* Fills the influences and shapes of a mesh whose runs and vertices have been read from `json`. */
tb_status tb_gltf_read_deformers(const tb_gltf *gltf, const json_t *json,
                                 const tb_gltf_primitive *primitives, tb_mesh *mesh, tb_log *log);

#endif
