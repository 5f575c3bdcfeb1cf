/* Positions and polygons. A polygon's last vertex number has its bits inverted. */
#include "formats/fbx/fbx.h"

#include "base/kernel.h"
#include "base/session.h"
#include "base/text.h"

typedef struct polygon_counts {
    uint32_t faces;
    uint32_t corners;
    bool all_triangles;
} polygon_counts;

void tb_fbx_want_geometry(fbx_file *file, fbx_array **wanted) {
    FBX_EACH_OBJECT(object, &file->objects) {
        if (object->class == FBX_MESH) {
            tb_fbx_want(&file->document, wanted, object->node, "Vertices", FBX_FLOATS);
            tb_fbx_want(&file->document, wanted, object->node, "PolygonVertexIndex", FBX_INTEGERS);
            tb_fbx_want_layers(&file->document, wanted, object->node,
                               file->model->options.geometry_only);
        }
    }
}

static bool ends_polygon(const fbx_array *corners, uint32_t corner) {
    return corners->integers[corner] > INT32_MAX || corner + 1 == corners->count;
}

static polygon_counts count_polygons(const fbx_array *corners) {
    polygon_counts counts = {0};
    for (uint32_t corner = 0, start = 0; corner < corners->count; corner++) {
        if (ends_polygon(corners, corner)) {
            uint32_t size = corner + 1 - start;
            counts.faces += size >= 3;
            counts.corners += size >= 3 ? size : 0;
            start = corner + 1;
        }
    }
    counts.all_triangles = counts.corners == 3 * counts.faces;
    return counts;
}

/* Where polygons are left out, the others move up to close the gaps. */
static void find_faces(const fbx_array *corners, fbx_geometry *geometry, tb_mesh *mesh) {
    uint32_t face = 0;
    uint32_t kept = 0;
    for (uint32_t corner = 0, start = 0, polygon = 0; corner < corners->count; corner++) {
        if (!ends_polygon(corners, corner)) {
            continue;
        }
        uint32_t size = corner + 1 - start;
        if (size >= 3) {
            for (uint32_t i = 0; geometry->file_corners && i < size; i++) {
                geometry->file_corners[kept + i] = start + i;
                geometry->file_faces[face] = polygon;
                corners->integers[kept + i] = corners->integers[start + i];
            }
            kept += size;
            face++;
            if (mesh->face_starts) {
                mesh->face_starts[face] = kept;
            }
        }
        start = corner + 1;
        polygon++;
    }
}

/* Returns the largest vertex number. */
TB_KERNEL static uint32_t drop_end_marks(uint32_t *corners, uint32_t count) {
    uint32_t largest = 0;
    for (size_t i = 0; i < count; i++) {
        corners[i] = corners[i] > INT32_MAX ? ~corners[i] : corners[i];
        largest = corners[i] > largest ? corners[i] : largest;
    }
    return largest;
}

static tb_status damaged(fbx_file *file, const fbx_array *array, const tb_mesh *mesh,
                         const char *what, tb_log *log) {
    char cause[TB_MESSAGE_SIZE / 2];
    tb_format(cause, sizeof cause, "mesh '%.200s' %s", mesh->name, what);
    return tb_fbx_damaged(&file->document, array->node->name.data, cause, log);
}

static tb_status read_faces(fbx_file *file, fbx_geometry *geometry, tb_mesh *mesh, tb_log *log) {
    fbx_document *document = &file->document;
    const fbx_array *corners = fbx_decoded(geometry->node, "PolygonVertexIndex");
    polygon_counts counts = count_polygons(corners);
    mesh->face_count = counts.faces;
    mesh->corner_count = counts.corners;
    mesh->corner_vertices = corners->integers;
    geometry->file_corner_count = corners->count;
    if (!counts.all_triangles) {
        mesh->face_starts = tb_fbx_alloc(document, counts.faces + 1, sizeof(uint32_t));
    }
    if (counts.corners < corners->count) {
        geometry->file_corners = tb_fbx_alloc(document, counts.corners, sizeof(uint32_t));
        geometry->file_faces = tb_fbx_alloc(document, counts.faces, sizeof(uint32_t));
    }
    if (document->out_of_memory) {
        return tb_out_of_memory(log);
    }
    if (mesh->face_starts || geometry->file_corners) {
        find_faces(corners, geometry, mesh);
    }
    if (counts.corners > 0 &&
        drop_end_marks(mesh->corner_vertices, counts.corners) >= mesh->vertex_count) {
        return damaged(file, corners, mesh, "uses a vertex that it does not have", log);
    }
    return TB_OK;
}

/* Maya leaves a geometry's name empty, and then people know it by its first node's. */
static void name_meshes(fbx_file *file) {
    FBX_EACH_OBJECT(object, &file->objects) {
        const fbx_object *shown =
            object->class == FBX_MODEL ? tb_fbx_linked(object, FBX_MESH) : NULL;
        if (shown && !*file->scene->meshes[shown->index].name) {
            file->scene->meshes[shown->index].name = tb_fbx_object_name(&file->document, object);
        }
    }
}

static tb_status list_meshes(fbx_file *file, tb_log *log) {
    tb_scene *scene = file->scene;
    uint32_t count = tb_fbx_number_objects(&file->objects, FBX_MESH);
    scene->meshes = TB_NEW(file->document.arena, tb_mesh, count);
    file->geometries = TB_NEW(file->document.arena, fbx_geometry, count);
    if (!scene->meshes || !file->geometries) {
        return tb_out_of_memory(log);
    }
    scene->mesh_count = count;
    FBX_EACH_OBJECT(object, &file->objects) {
        if (object->class == FBX_MESH) {
            scene->meshes[object->index].name = tb_fbx_object_name(&file->document, object);
            file->geometries[object->index].node = object->node;
        }
    }
    name_meshes(file);
    return TB_OK;
}

tb_status tb_fbx_read_meshes(fbx_file *file, tb_log *log) {
    TB_TRY(list_meshes(file, log));
    uint64_t triangles = 0;
    for (uint32_t i = 0; i < file->scene->mesh_count; i++) {
        tb_mesh *mesh = &file->scene->meshes[i];
        fbx_geometry *geometry = &file->geometries[i];
        const fbx_array *positions = fbx_decoded(geometry->node, "Vertices");
        if (positions->not_finite) {
            return damaged(file, positions, mesh, "has a position that is not a finite number",
                           log);
        }
        mesh->positions = (tb_vec3 *)positions->floats;
        mesh->vertex_count = positions->count / 3;
        TB_TRY(tb_carry_on(log));
        TB_TRY(read_faces(file, geometry, mesh, log));
        triangles += mesh->corner_count - 2 * mesh->face_count;
        if (triangles > TB_MAX_TRIANGLES) {
            return tb_too_many_triangles(log);
        }
        if (mesh->face_count > 0) {
            tb_fbx_read_layers(&file->document, geometry, mesh, log);
        }
    }
    return TB_OK;
}
