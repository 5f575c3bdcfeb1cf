/* How a mesh says that its normals were made for toon shadows. */
#ifndef TOONBAKE_CONVENTIONS_SHADING_NORMALS_H
#define TOONBAKE_CONVENTIONS_SHADING_NORMALS_H

#include "conventions/tag.h"
#include "mesh/scene.h"

/* A word in the normals' tag. It claims no channels, so an outline may share the attribute. */
#define TB_NORMALS_KEY "normals"
#define TB_NORMALS_VALUE "toon"
#define TB_NORMALS_FACE_KEY TB_NORMALS_KEY ".face" /* 1 where some of them are the face's */

static inline bool tb_has_toon_normals(const tb_mesh *mesh) {
    return tb_tag_is(&mesh->attributes[TB_NORMAL].tag, TB_NORMALS_KEY, TB_NORMALS_VALUE);
}

static inline bool tb_has_toon_face(const tb_mesh *mesh) {
    return tb_tag_is(&mesh->attributes[TB_NORMAL].tag, TB_NORMALS_FACE_KEY, "1");
}

#endif
