/* A PSD as parsed, after Adobe's "Photoshop File Formats Specification". */
#ifndef TOONBAKE_FORMATS_PSD_DOCUMENT_H
#define TOONBAKE_FORMATS_PSD_DOCUMENT_H

#include "base/bytes.h"
#include "formats/psd/psd.h"

#define PSD_NONE (-1)

/* Right and bottom are outside it. It may reach past the canvas. */
typedef struct psd_box {
    int left, top, right, bottom;
} psd_box;

typedef enum psd_compression { PSD_RAW, PSD_RLE, PSD_ZIP, PSD_ZIP_PREDICTED } psd_compression;

/* One channel's stored samples. */
typedef struct psd_plane {
    psd_box box; /* empty where there is no such channel */
    psd_compression compression;
    size_t sample_size;
    size_t count_size; /* of each entry of `counts` */
    tb_span counts;    /* RLE: the packed size of each row */
    tb_span data;
    size_t skipped_rows; /* ZIP: the merged picture's channels share one stream */
    size_t stream_rows;
} psd_plane;

/* The places of a record's planes. Grey uses the first of the colours. */
enum { PSD_ALPHA = 3, PSD_MASK, PSD_SECOND_MASK, PSD_PLANE_COUNT };

typedef struct psd_mask {
    int place; /* of its plane */
    bool enabled;
    float outside; /* its value beyond its box */
    float density;
} psd_mask;

/* Replaces `count` values of `upper` by their blend with `lower`. */
typedef void (*psd_blend)(const float *lower, float *upper, int count);

typedef struct tb_psd_record {
    psd_plane planes[PSD_PLANE_COUNT];
    psd_mask mask;
    psd_box box;     /* all that it or its layers can draw, cut to the canvas */
    psd_blend blend; /* NULL for Normal */
    bool passes_through;
    float opacity;
    float fill;
    bool solid; /* a fill layer of `color` */
    float color[3];
    const char *obstacle;       /* what it has that we cannot apply, or NULL */
    const char *blend_obstacle; /* the same, of how it meets the layers below */
    int first_child;
    int above; /* the next layer up in its group */
} psd_record;

/* A record as the file lists it. */
typedef struct psd_entry {
    tb_psd_layer layer;
    psd_record record;
    tb_span channels;
    bool has_second_mask;
    bool is_fill;
    bool divider; /* no layer, but the bottom of a group */
} psd_entry;

/* The header, and where the sections are. */
typedef struct psd_file {
    size_t length_size; /* of long lengths: 4, or 8 in a PSB */
    int width;
    int height;
    int colors;
    tb_depth depth;
    tb_transfer transfer;
    tb_span layer_info;
    psd_plane merged[PSD_ALPHA + 1];
    bool merged_is_real; /* false when saved without "Maximize Compatibility" */
    bool matted;         /* its alpha is transparency, and its colours are mixed with white */
} psd_file;

/* A tagged block of extra information. */
typedef struct psd_block {
    char key[5];
    tb_span data;
} psd_block;

static inline tb_reader psd_reader(tb_span bytes) {
    return (tb_reader){.bytes = bytes, .big_endian = true};
}

/* A length of `size` bytes, and then as many bytes. */
static inline tb_span psd_read_section(tb_reader *reader, size_t size) {
    return tb_read_span(reader, tb_read_uint(reader, size));
}

static inline bool psd_box_is_empty(psd_box box) {
    return box.right <= box.left || box.bottom <= box.top;
}

static inline psd_box psd_box_cut(psd_box a, psd_box b) {
    return (psd_box){tb_max_int(a.left, b.left), tb_max_int(a.top, b.top),
                     tb_min_int(a.right, b.right), tb_min_int(a.bottom, b.bottom)};
}

/* The root has a record too, before the first layer's. */
static inline psd_record *psd_record_of(const tb_psd *psd, int layer) {
    return psd->records + layer;
}

#define psd_damaged(log, part)                                                                     \
    tb_fail(log, TB_BAD_INPUT, "the PSD is cut off or damaged in %s; copy or save it again", part)

/* sections.c */
tb_status tb_psd_read_sections(tb_span bytes, psd_file *file, tb_log *log);

/* False at the end of the blocks, and where they are damaged, which sets `overrun`. */
bool tb_psd_next_block(tb_reader *reader, const psd_file *file, psd_block *block);

/* Whether `key` is one of `keys`, which are four letters each with a comma between. */
bool tb_psd_key_in(const char *key, const char *keys);

psd_box tb_psd_read_box(tb_reader *reader);

/* properties.c: reads what follows a record's list of channels. */
tb_status tb_psd_read_properties(tb_reader *reader, const psd_file *file, tb_arena *arena,
                                 psd_entry *entry, tb_log *log);

/* planes.c: finds `count` planes of one box, which share a compression, in `bytes`, and fills the
 * first `kept` of `planes`. False if the bytes cannot hold them. */
bool tb_psd_locate_planes(tb_span bytes, const psd_file *file, psd_box box, size_t count,
                          psd_plane *planes, size_t kept);

/* Decodes a plane from the top down. Start it zeroed. */
typedef struct psd_cursor {
    uint8_t *row;
    uint8_t *inflated;
    tb_reader packed;
    int next_row;
} psd_cursor;

/* The samples of canvas row `y`, which the plane's box must hold, from the box's left, in the
 * machine's byte order. They last until the next call, whose `y` must be greater. */
tb_status tb_psd_plane_row(const psd_plane *plane, psd_cursor *cursor, int y, tb_arena *arena,
                           const uint8_t **samples, tb_log *log);

/* Decodes the colours, and alpha if `image` has it, straight into the part `box` of an image.
 * Without an alpha plane the part is opaque. */
tb_status tb_psd_copy_planes(const psd_plane *planes, psd_box box, tb_image *image, tb_log *log);

/* Puts `count` texels into an image from (x, y), from a row of samples for each channel. */
void tb_psd_interleave(const uint8_t *const rows[4], tb_image *image, int x, int y, int count);

/* blend.c: false for a mode that we lack. */
bool tb_psd_find_blend(const char *key, psd_blend *blend);

#endif
