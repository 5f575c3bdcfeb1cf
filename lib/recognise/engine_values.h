/* The values of a Unity material, read without running its shader. Shader authors name their
 * properties alike, so the names tell what each is for. */
#ifndef TOONBAKE_RECOGNISE_ENGINE_VALUES_H
#define TOONBAKE_RECOGNISE_ENGINE_VALUES_H

#include "recognise/binding.h"

/* The first of several `names`, parted by spaces, that the material has; or `otherwise`. */
float tb_engine_number(const tb_engine_material *engine, const char *names, float otherwise);

bool tb_engine_is_mtoon(const tb_engine_material *engine);

/* Takes colours, alpha, sides and ramp indices from the material's `engine`, once its maps are
 * bound. `base_map` may be NULL. */
void tb_take_engine_values(tb_binder *self, int material, const tb_property *base_map);

#endif
