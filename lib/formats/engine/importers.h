/* How each of the engines' importers spells what assets need. Checking and writing both go by it.
 */
#ifndef TOONBAKE_FORMATS_ENGINE_IMPORTERS_H
#define TOONBAKE_FORMATS_ENGINE_IMPORTERS_H

#include "formats/engine/import_file.h"

/* Files from Unity 5 have one wrap for both axes, and live on in projects until they are edited. */
#define TB_OLD_WRAP_KEY "textureSettings.wrapMode"

typedef enum tb_rule_form {
    TB_RULE_PLAIN,
    TB_RULE_LIMIT,    /* pixels: any that the texture fits in. With no `right`, a power of two */
    TB_RULE_PER_AXIS, /* it counts only where there is no TB_OLD_WRAP_KEY */
    TB_RULE_AUTOMATIC /* it counts only where Unity chooses the platform's format */
} tb_rule_form;

/* A list ends with a zeroed row. */
typedef struct tb_import_rule {
    tb_import_need need;
    const char *key;    /* keys parted by dots */
    const char *right;  /* values parted by spaces; the first is written */
    const char *absent; /* the engine's default */
    const char *remedy; /* in the editor's words */
    tb_rule_form form;
} tb_import_rule;

typedef struct tb_importer {
    tb_engine engine;
    bool model;
    const char *extensions; /* parted by spaces: those that it takes by default */
    const char *name;       /* Unity's top key, or the value of Godot's remap.importer */
    const char *start;      /* a new file's keys and values, as "key=value" parted by spaces */
    const tb_import_rule *rules;
    const tb_import_rule *platform_rules; /* for the default platform and each override */
} tb_importer;

/* Ends with a zeroed row. */
extern const tb_importer tb_importers[];

#endif
