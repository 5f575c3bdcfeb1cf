/* How each of the engines' importers spells what assets need. Audits and mending both go by it. */
#ifndef TOONBAKE_FORMATS_ENGINE_IMPORTERS_H
#define TOONBAKE_FORMATS_ENGINE_IMPORTERS_H

#include "formats/engine/import_file.h"

/* Files from Unity 5 have one wrap for both axes, and live on in projects until they are edited. */
#define TB_OLD_WRAP_KEY "textureSettings.wrapMode"

typedef enum tb_rule_form {
    TB_RULE_PLAIN,
    TB_RULE_LIMIT,     /* any size that holds the texture is right too */
    TB_RULE_PER_AXIS,  /* it counts only where there is no TB_OLD_WRAP_KEY */
    TB_RULE_AUTOMATIC, /* it counts only where Unity chooses the platform's format */
    TB_RULE_UNTRIED,   /* it counts only until Godot has imported the asset */
    TB_RULE_FORMAT,    /* a format is right too if it is whole, or has the channels in use */
    TB_RULE_TYPE,      /* Single Channel is right too, if it keeps the one in use */
    TB_RULE_SWIZZLE    /* any that leaves the channels in use in their places is right too */
} tb_rule_form;

/* A list ends with a zeroed row. */
typedef struct tb_import_rule {
    tb_import_need need;
    const char *key;    /* keys parted by dots */
    const char *right;  /* values parted by spaces; the first is written. NULL for a size */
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

/* The channels of one of Unity's texture formats, as in tb_import_needs. 0 for a format that is
 * compressed or has under 8 bits in a channel. */
unsigned tb_unity_format_channels(int format);

#endif
