/* What the model and its textures agree on. Lengths are in half widths of the head, whose middle is
 * the origin. */
#ifndef TOONBAKE_SAMPLES_LAYOUT_H
#define TOONBAKE_SAMPLES_LAYOUT_H

#include "base/vector.h"

/* A rectangle, by its top left corner: of a texture, or of the head seen from the front. */
typedef struct area {
    float left, top, width, height;
} area;

static inline tb_vec2 area_at(area self, float s, float t) {
    return (tb_vec2){self.left + s * self.width, self.top + t * self.height};
}

/* What the face's texture covers, and what each layer of the eye at +X does. */
#define FACE_VIEW ((area){-1.25F, 1.2F, 2.5F, -2.5F})
#define EYE_VIEW ((area){0.1F, 0.12F, 0.72F, -0.72F})
#define IRIS_X 0.43F

typedef enum eye_layer { EYE_WHITE, EYE_IRIS, EYE_GLINTS, EYE_LASHES, EYE_LAYERS } eye_layer;

static inline area eye_cell(eye_layer layer) {
    return (area){layer % 2 == 1 ? 0.5F : 0, layer >= 2 ? 0.5F : 0, 0.5F, 0.5F};
}

/* The hair, the body and the lightmap share one layout. */
#define HAIR_AREA ((area){0.02F, 0.02F, 0.21F, 0.96F})
#define SHIRT_AREA ((area){0.27F, 0.02F, 0.71F, 0.46F})
#define COLLAR_AREA ((area){0.27F, 0.52F, 0.21F, 0.21F})
#define SLEEVE_AREA ((area){0.52F, 0.52F, 0.46F, 0.21F})
#define RIBBON_AREA ((area){0.27F, 0.77F, 0.21F, 0.21F})
#define SKIN_AREA ((area){0.52F, 0.77F, 0.21F, 0.21F})
#define METAL_AREA ((area){0.77F, 0.77F, 0.21F, 0.21F})

/* The heights that the hair's and the skin's areas span. */
#define HAIR_TOP 1.4F
#define HAIR_BOTTOM (-2.6F)
#define SKIN_TOP (-0.6F)
#define SKIN_BOTTOM (-2.4F)

#endif
