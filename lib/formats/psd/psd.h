/* Photoshop documents, PSD and PSB: grey and RGB, at 8, 16 and 32 bits. tb_image_decode reads the
 * merged picture, and this reads the layers. */
#ifndef TOONBAKE_FORMATS_PSD_PSD_H
#define TOONBAKE_FORMATS_PSD_PSD_H

#include "base/file.h"
#include "base/memory.h"
#include "image/image.h"

/* The parent of the outermost layers. */
#define TB_PSD_ROOT (-1)

typedef struct tb_psd_layer {
    const char *name; /* UTF-8, and never NULL */
    int parent;       /* the group that holds it, or TB_PSD_ROOT */
    bool group;
    bool hidden;  /* its own eye is off, whatever its groups' are */
    bool clipped; /* to the nearest layer below it in its group that is not */
    bool adjusts; /* an adjustment layer: it changes what is below, and is no picture */
} tb_psd_layer;

typedef struct tb_psd {
    int width;
    int height;
    int colors;     /* 1 or 3 */
    tb_depth depth; /* TB_FLOAT values are linear light */
    int layer_count;
    tb_psd_layer *layers; /* from the bottom up, so a group follows its layers; none if flat */
    struct tb_psd_record *records;
} tb_psd;

bool tb_is_psd(tb_span bytes);

/* Lists the layers and decodes no pixels. `psd` borrows `bytes`. */
tb_status tb_psd_open(tb_span bytes, tb_arena *arena, tb_psd *psd, tb_log *log);

/* One layer or group alone, hidden or not, or all that shows for TB_PSD_ROOT. The image has the
 * document's size, depth and colours, and alpha unless the layer is known to be opaque.
 *
 * Its mask, opacity and fill apply, and so do the masks of the groups around it. Visible layers
 * that are clipped to it are drawn on it, and a clipped layer is cut to its base's shape. A group's
 * visible layers are blended. What cannot be applied (an effect, an adjustment layer, a vector
 * mask) fails with TB_UNSUPPORTED and the layer's name. Threads may share `psd`. */
tb_status tb_psd_render(const tb_psd *psd, int layer, tb_image *image, tb_log *log);

static inline bool tb_is_psd_path(const char *path) {
    return tb_path_has_extension(path, "psd") || tb_path_has_extension(path, "psb");
}

#endif
