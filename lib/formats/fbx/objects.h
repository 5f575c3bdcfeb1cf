/* A file's objects, the connections between them, and their properties. */
#ifndef TOONBAKE_FORMATS_FBX_OBJECTS_H
#define TOONBAKE_FORMATS_FBX_OBJECTS_H

#include "formats/fbx/document.h"

typedef enum fbx_class {
    FBX_OTHER,
    FBX_MODEL,
    FBX_MESH,
    FBX_SHAPE,
    FBX_SKIN,
    FBX_CLUSTER,
    FBX_BLEND_SHAPE,
    FBX_CHANNEL,
    FBX_MATERIAL,
    FBX_TEXTURE,
    FBX_LAYERED_TEXTURE,
    FBX_VIDEO
} fbx_class;

typedef struct fbx_link {
    struct fbx_object *source;
    tb_span property; /* of the object that holds the link, or empty */
    struct fbx_link *next;
} fbx_link;

typedef struct fbx_object {
    int64_t id;
    fbx_class class;
    fbx_node *node;
    fbx_link *links; /* what is connected to it, in the file's order */
    int index;       /* of what it became in the scene, or -1 */
    bool taken;      /* it is read once, however often it is connected */
} fbx_object;

/* In the file's order, without those of no class that we know. */
typedef struct fbx_objects {
    fbx_object *items;
    size_t count;
} fbx_objects;

#define FBX_EACH_LINK(each, object)                                                                \
    for (const fbx_link *(each) = (object)->links; (each); (each) = (each)->next)

#define FBX_EACH_OBJECT(each, objects)                                                             \
    for (fbx_object * (each) = (objects)->items; (each) < (objects)->items + (objects)->count;     \
         (each)++)

tb_status tb_fbx_list_objects(fbx_document *document, fbx_objects *objects, tb_log *log);

/* Gives the objects of a class the indices from 0 up, and returns how many there are. */
uint32_t tb_fbx_number_objects(const fbx_objects *objects, fbx_class class);

/* The first object of a class that is connected to `object`, or NULL. */
fbx_object *tb_fbx_linked(const fbx_object *object, fbx_class class);

uint32_t tb_fbx_count_linked(const fbx_object *object, fbx_class class);

/* Without the class that the file joins to it. */
const char *tb_fbx_object_name(fbx_document *document, const fbx_object *object);

/* A property of one or three numbers, and the floats of a struct that take it. */
typedef struct fbx_property {
    const char *name;
    size_t offset;
    size_t size;
} fbx_property;

#define FBX_PROPERTY(name, type, field)                                                            \
    { name, offsetof(type, field), sizeof(((type *)0)->field) }

/* Overwrites those floats of `out` that `node` has finite values for. The table ends with a row
 * that has no name. `node` may be NULL. */
void tb_fbx_read_properties(const fbx_document *document, const fbx_node *node,
                            const fbx_property *table, void *out);

/* A property's row, whose value is number FBX_PROPERTY_VALUE, or NULL. */
fbx_node *tb_fbx_property(const fbx_document *document, const fbx_node *node, const char *name);
#define FBX_PROPERTY_VALUE 4

/* The node with the properties that objects of a type have where they state none, or NULL. */
const fbx_node *tb_fbx_template(const fbx_document *document, const char *type);

#endif
