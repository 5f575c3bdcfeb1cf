/* Sharing the channels of a vertex attribute between artists and bakes.
 *
 * Channels are named r, g, b and a in every attribute: a UV set has r and g. A bake called NAME
 * records in the attribute's tag
 *
 *   NAME=rgb         its channels, in the order of its values
 *   NAME.parts=HEX   where it covers only some runs: bit n % 4 of digit n / 4 stands for the
 *                    material slot before n
 *   NAME.sum=HEX     a checksum of its values at 8 bits, which shows whether they were painted over
 *
 * and keys of its own that start with "NAME.". In each run, a channel may be written if it is
 * absent, if it is blank (white in a colour, zero in a UV set) and no other bake's, if the same
 * bake wrote it and the checksum holds, or if it already has the new values, as after an exporter
 * has dropped the tag. */
#ifndef TOONBAKE_VERTEX_CHANNELS_H
#define TOONBAKE_VERTEX_CHANNELS_H

#include "toonbake/scene.h"

TB_BEGIN_C

#define TB_CHANNEL_LETTERS "rgba"

typedef struct tb_channels {
    int count;
    int places[4]; /* 0 for r, up to 3 for a */
} tb_channels;

/* The channels that the tag gives to a bake, which are none if it is not there. */
TB_API tb_channels tb_channels_of(const tb_attribute *attribute, const char *bake);

/* Whether the tag says that the bake covers this run. */
TB_API bool tb_channels_cover(const tb_mesh *mesh, tb_slot slot, const char *bake,
                              const tb_mesh_run *run);

TB_END_C

#endif
