/* What an engine's default import settings do to a baked texture. */
#ifndef TOONBAKE_RENDER_CARELESS_H
#define TOONBAKE_RENDER_CARELESS_H

#include "render/style.h"

typedef enum tb_mistake {
    TB_MISTAKE_RESCALE, /* to the nearest power of two */
    TB_MISTAKE_BC1,     /* alpha is kept as it is */
    TB_MISTAKE_REPEAT,  /* a matter for the style's wrap, not the image */
    TB_MISTAKE_SRGB,    /* on for data, off for colour */
    TB_MISTAKE_8_BIT,
    TB_MISTAKE_COUNT
} tb_mistake;

/* NULL past the last. */
const char *tb_mistake_name(int mistake);

/* Damages an image that is used as `map`, with bit 1 << mistake of `mistakes` for each. It is still
 * read by the convention that it was made with. Free it afterwards, whatever the result. */
tb_status tb_import_carelessly(tb_image *image, int map, unsigned mistakes, tb_log *log);

#endif
