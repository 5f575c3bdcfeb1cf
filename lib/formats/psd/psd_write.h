/* Writes a layered Photoshop document: RGB at 8 bits, with run-length coded layers. */
#ifndef TOONBAKE_FORMATS_PSD_PSD_WRITE_H
#define TOONBAKE_FORMATS_PSD_PSD_WRITE_H

#include "base/memory.h"
#include "image/image.h"

typedef struct tb_psd_new_layer {
    const char *name; /* UTF-8 */
    /* 8-bit, of the document's size. NULL makes a group of the `members` layers below it. */
    const tb_image *image;
    int members;
    uint8_t opacity;
    bool hidden;
    bool locked;
} tb_psd_new_layer;

/* Appends a document of `layers`, from the bottom up; the first is no group, and groups do not
 * nest. `note` goes into an image resource. */
tb_status tb_psd_encode(const tb_psd_new_layer *layers, int count, const char *note,
                        tb_buffer *file, tb_log *log);

#endif
