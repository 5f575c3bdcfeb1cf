/* The baked surface, cut into triangles as small as a measure needs, with a value at each point.
 * It lies on the model and not on a texture: triangles share their points across UV seams and
 * texture sets, so a seam cannot show, and the work does not grow with the texture's size. */
#ifndef TOONBAKE_LIGHTMAP_LATTICE_H
#define TOONBAKE_LIGHTMAP_LATTICE_H

#include "lightmap/subject.h"

typedef struct tb_lattice_point {
    tb_vec3 position;
    tb_vec3 normal;  /* of about unit length */
    uint32_t source; /* a triangle of the subject that it lies on */
    float value;
} tb_lattice_point;

typedef struct tb_lattice_triangle {
    uint32_t points[3];
    uint32_t source;
    tb_vec2 uvs[3];
} tb_lattice_triangle;

typedef struct tb_lattice {
    uint32_t point_count;
    uint32_t triangle_count;
    tb_lattice_point *points;
    tb_lattice_triangle *triangles;
} tb_lattice;

/* Starts from the subject's baked triangles. The two sides of a hard edge keep their own points.
 * Free it afterwards, whatever the result. */
tb_status tb_lattice_start(const tb_subject *subject, tb_lattice *lattice, tb_log *log);
void tb_lattice_free(tb_lattice *lattice);

/* Whether to halve the edge from a triangle's corner `from` to its corner `to`. */
typedef bool tb_edge_test(const void *context, const tb_lattice_triangle *triangle, int from,
                          int to);

/* Halves each edge that either of its triangles asks for. The new points go last. A lattice that
 * has grown to millions of points is left as it is. */
tb_status tb_lattice_split(tb_lattice *lattice, tb_edge_test *wanted, const void *context,
                           tb_log *log);

/* Blurs the values along the surface, over about `radius`. */
tb_status tb_lattice_smooth(tb_lattice *lattice, float radius, tb_log *log);

/* Mirrors across `level` each patch on one side of it that is smaller than `area`, and that lies
 * beside a larger patch on the other side. */
tb_status tb_lattice_remove_specks(tb_lattice *lattice, float level, float area, tb_log *log);

#endif
