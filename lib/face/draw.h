/* Face maps that need no masks: drawn from a rig, or carried over from another head. */
#ifndef TOONBAKE_FACE_DRAW_H
#define TOONBAKE_FACE_DRAW_H

#include "face/face.h"
#include "face/rig_frame.h"

/* A face's texture, ready to be drawn on with any rig. Threads may share it. */
typedef struct tb_face_canvas {
    const tb_face_mesh *mesh; /* borrowed */
    tb_image places;          /* each texel's x and y in a rig, as floats, padded */
    tb_image island;
    tb_image neck;  /* lilToon's blend, if it was asked for */
    bool flippable; /* 1 − u gives the other side: the face is centred, or has a copy there */
} tb_face_canvas;

/* `neck` is as in tb_face_options, or 0. Free the canvas whatever the result. */
tb_status tb_face_canvas_create(const tb_face_mesh *mesh, const tb_rig_frame *frame, int size,
                                float neck, tb_face_canvas *canvas, tb_log *log);
void tb_face_canvas_free(tb_face_canvas *canvas);

/* Fills a float plane with angle/180 at `places`, as tb_rig_field_draw does. */
typedef tb_status tb_face_painter(const void *source, const tb_image *places, float side,
                                  tb_image *plane, tb_log *log);

/* The tagged map, at the canvas's size. Of `output` it takes the target and the depth. Fails with
 * TB_BAD_INPUT where the target's shader cannot mirror this face. */
tb_status tb_face_canvas_paint(const tb_face_canvas *canvas, tb_face_painter *painter,
                               const void *source, const tb_face_output *output, tb_image *map,
                               tb_log *log);

/* The same from a rig. */
tb_status tb_face_draw(const tb_face_canvas *canvas, const tb_rig *rig,
                       const tb_face_output *output, tb_image *map, tb_log *log);

/* The masks that tb_face_cut would cut from that map. They start zeroed; free them whatever the
 * result. */
tb_status tb_face_draw_masks(const tb_face_canvas *canvas, const tb_rig *rig, tb_face_side side,
                             int count, tb_image *masks, tb_log *log);

/* A finished map, and the head that it was made for. */
typedef struct tb_face_source {
    const tb_image *map;
    tb_face_convention convention;
    const tb_face_mesh *mesh;
    const tb_rig_frame *frame;
} tb_face_source;

/* As tb_face_canvas_paint, from another head's map. */
tb_status tb_face_transfer(const tb_face_source *source, const tb_face_canvas *canvas,
                           const tb_face_output *output, tb_image *map, tb_log *log);

#endif
