/* What materials already do with the attributes that a bake may write. */
#ifndef TOONBAKE_OUTLINE_MATERIAL_NEEDS_H
#define TOONBAKE_OUTLINE_MATERIAL_NEEDS_H

#include "mesh/scene.h"

typedef enum tb_material_need {
    TB_NEEDS_FRAME = 1,  /* it has a normal map */
    TB_SHOWS_COLORS = 2, /* a glTF viewer multiplies the vertex colour in; MToon does not */
    TB_SHOWS_ALPHA = 4   /* and the vertex alpha into its opacity */
} tb_material_need;

/* By mesh and then by run, the needs of all the materials that show it. NULL if memory runs out. */
uint8_t **tb_material_needs(const tb_scene *scene, tb_arena *arena);

#endif
