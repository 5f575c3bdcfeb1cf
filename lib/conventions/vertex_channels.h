/* Writing a bake into vertex channels, by the rules in toonbake/vertex_channels.h. */
#ifndef TOONBAKE_CONVENTIONS_VERTEX_CHANNELS_H
#define TOONBAKE_CONVENTIONS_VERTEX_CHANNELS_H

#include "conventions/tag.h"
#include "mesh/scene.h"
#include "toonbake/vertex_channels.h"

/* No channels unless `text` is one to four different letters of "rgba". */
tb_channels tb_channels_parse(const char *text);

/* Whether the bake is there and its values are still those that were written. */
bool tb_channels_intact(const tb_mesh *mesh, tb_slot slot, const char *bake);

/* The attribute's tag with each bake's checksum made anew, for a mesh that has just been cut into
 * triangles. */
tb_tag tb_channels_resummed(const tb_mesh *mesh, tb_slot slot);

/* Whether a channel is absent or blank throughout a run. */
bool tb_channel_is_blank(const tb_mesh *mesh, tb_slot slot, const tb_mesh_run *run, int place);

/* The float to store in a colour for a value from 0 to 1. It gives the nearest byte both in
 * engines that round and in those that truncate, as Unreal does. */
static inline float tb_color_channel(float value) {
    float code = (float)(int)(tb_saturate(value) * 255 + 0.5F);
    return code > 0 ? tb_min((code + 0.25F) / 255, 1) : 0;
}

typedef struct tb_channel_bake {
    const char *name;
    tb_slot slot;
    int slot_width;       /* of the attribute, if the mesh does not have it yet */
    const char *channels; /* one for each of `values.width` */
    tb_attribute values;  /* as they are to be stored; the tag has the bake's own keys */
    const bool *runs;     /* those to write, or NULL for all */
    bool per_vertex;      /* the format has one value for each vertex, and so has `values` */
    bool replace;         /* overwrite what is painted */
    const char *advice;   /* ends the refusal: the options that get around it */
    /* Optional, by vertex. The others keep their normal or tangent, or what this bake gave them
     * last time. Where there is no such thing, they take `values` too. */
    const bool *vertices;
} tb_channel_bake;

/* Fills `edit`, but for its mesh number, with the attribute after the bake. Other channels, runs
 * and bakes are kept, and channels that an earlier bake of this name no longer needs are blanked.
 * Fails with TB_BAD_INPUT rather than overwrite paint or another bake; normals and tangents count
 * as neither. */
tb_status tb_channels_edit(const tb_mesh *mesh, const tb_channel_bake *bake, tb_arena *arena,
                           tb_edit *edit, tb_log *log);

/* Blanks a bake's channels in `runs`, or with NULL in all, and takes those runs out of its tag.
 * Leaves `edit` without values if there is nothing to erase, or if the bake was painted over. */
tb_status tb_channels_erase(const tb_mesh *mesh, tb_slot slot, const char *bake, const bool *runs,
                            tb_arena *arena, tb_edit *edit, tb_log *log);

/* Makes a copy of a mesh look as it will once `edit` is saved, for a second bake into the same
 * attribute. What the copy points to is not changed. */
tb_status tb_mesh_take_edit(tb_mesh *copy, const tb_edit *edit, tb_arena *arena, tb_log *log);

/* False if the mesh has exactly these values and this tag already. Leave such an edit out, and
 * baking twice gives the bytes of baking once. */
bool tb_edit_changes(const tb_mesh *mesh, const tb_edit *edit);

#endif
