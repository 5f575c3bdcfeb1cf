#include "jobs/face/rig_file.h"

#include "base/json_print.h"
#include "formats/seal.h"
#include "jobs/job_output.h"
#include "jobs/json_text.h"

#include <stdlib.h>
#include <string.h>

#define VERSION 1
#define MOST_SHAPES 32
#define MOST_STROKES 4096
#define MOST_CURVE_POINTS 64
#define MOST_STROKE_POINTS 1024
#define NEAREST_KEYS 0.1F /* degrees */
#define USUAL_CARRY 15

extern const char rig_rembrandt_json[], rig_soft_json[], rig_flat_json[];

static const char *style_name(int style) {
    static const char *const names[] = {"rembrandt", "soft", "flat", NULL};
    return names[style];
}

const char *rig_kind_name(int kind) {
    static const char *const names[] = {"light", "shadow", NULL};
    return names[kind];
}

#define ROUNDNESS_HELP "0 has the shadow follow the jaw and temples as drawn, and 1 a round head"
#define NOSE_HELP "The size of the nose's shadow and light; 0 is none, and 1 as drawn"

const option rig_choice_options[] = {
    {"rig", OPTION_INPUT, offsetof(rig_choice, path), "RIG.json", "Your own rig", "the style's"},
    {"style", OPTION_CHOICE, offsetof(rig_choice, style), "NAME", "One of the rigs that we ship",
     .choices = style_name},
    {"roundness", OPTION_FLOAT, offsetof(rig_choice, roundness), "R", ROUNDNESS_HELP, "the rig's",
     .low = 0, .high = 1},
    {"nose", OPTION_FLOAT, offsetof(rig_choice, nose), "SIZE", NOSE_HELP, "the rig's", .low = 0,
     .high = 2},
    {0},
};

/* The file as its tables read it. A list is a pointer and then a count. */
typedef struct key_entry {
    float angle;
    json_t *points;
} key_entry;

typedef struct key_list {
    key_entry *items;
    size_t count;
} key_list;

typedef struct shape_entry {
    tb_rig_shape shape;
    key_list keys;
} shape_entry;

typedef struct stroke_entry {
    tb_rig_stroke stroke;
    json_t *points;
} stroke_entry;

typedef struct rig_entry {
    int version;
    float roundness;
    float nose;
    key_list terminator;
    shape_entry *shapes;
    size_t shape_count;
    stroke_entry *strokes;
    size_t stroke_count;
} rig_entry;

static const option key_options[] = {
    {"angle", OPTION_FLOAT, offsetof(key_entry, angle), "DEGREES",
     "The light's angle from the front", .required = true, .low = 1, .high = 179},
    {"points", OPTION_JSON, offsetof(key_entry, points), "[[X,Y],...]",
     "What the curve passes through; [X,Y,1] is a corner", .required = true},
    {0},
};

static const option shape_options[] = {
    {"name", OPTION_TEXT, offsetof(shape_entry, shape.name), "TEXT", "What to call it"},
    {"kind", OPTION_CHOICE, offsetof(shape_entry, shape.kind), "KIND",
     "A light shrinks as the angle rises, and a shadow grows", .required = true,
     .choices = rig_kind_name},
    {"of-nose", OPTION_FLAG, offsetof(shape_entry, shape.of_nose), NULL,
     "The rig's nose setting scales it"},
    {"keys", OPTION_LIST, offsetof(shape_entry, keys), NULL,
     "Its closed outline at some angles; one point is where it vanishes", .required = true,
     .members = key_options, .item_size = sizeof(key_entry)},
    {0},
};

static const option stroke_options[] = {
    {"kind", OPTION_CHOICE, offsetof(stroke_entry, stroke.kind), "KIND", "What the brush paints",
     .required = true, .choices = rig_kind_name},
    {"angle", OPTION_FLOAT, offsetof(stroke_entry, stroke.angle), "DEGREES",
     "The light's angle when it was painted", .required = true, .low = 0, .high = 180},
    {"radius", OPTION_FLOAT, offsetof(stroke_entry, stroke.radius), "R", "The brush's radius",
     .required = true, .low = 0.001, .high = 1},
    {"carry", OPTION_FLOAT, offsetof(stroke_entry, stroke.carry), "DEGREES",
     "How much farther the light turns before the stroke has shrunk away", .low = 1, .high = 180},
    {"points", OPTION_JSON, offsetof(stroke_entry, points), "[[X,Y],...]", "The brush's path",
     .required = true},
    {0},
};

static void stroke_defaults(void *item) {
    ((stroke_entry *)item)->stroke.carry = USUAL_CARRY;
}

static void rig_defaults(void *item) {
    ((rig_entry *)item)->nose = 1;
}

static const option rig_options[] = {
    {"version", OPTION_INT, offsetof(rig_entry, version), "1", "The format's version, which is 1",
     .required = true, .low = VERSION, .high = VERSION},
    {"roundness", OPTION_FLOAT, offsetof(rig_entry, roundness), "R", ROUNDNESS_HELP, .low = 0,
     .high = 1},
    {"nose", OPTION_FLOAT, offsetof(rig_entry, nose), "SIZE", NOSE_HELP, .low = 0, .high = 2},
    {"terminator", OPTION_LIST, offsetof(rig_entry, terminator), NULL,
     "The edge of the main shadow at some angles, from the forehead to the chin", .required = true,
     .members = key_options, .item_size = sizeof(key_entry)},
    {"shapes", OPTION_LIST, offsetof(rig_entry, shapes), NULL,
     "Patches of light or shadow, each over those before it", .members = shape_options,
     .item_size = sizeof(shape_entry)},
    {"strokes", OPTION_LIST, offsetof(rig_entry, strokes), NULL, "Brush strokes, over the shapes",
     .members = stroke_options, .item_size = sizeof(stroke_entry),
     .item_defaults = stroke_defaults},
    {0},
};

const option rig_file_spec = {"RIG.json", OPTION_GROUP, .members = rig_options,
                              .item_size = sizeof(rig_entry), .item_defaults = rig_defaults};

static tb_status check_count(size_t count, size_t least, size_t most, const char *things,
                             tb_log *log) {
    if (count < least) {
        return tb_fail(log, TB_BAD_INPUT, "there are no %s; add one", things);
    }
    return count <= most ? TB_OK
                         : tb_fail(log, TB_UNSUPPORTED, "%zu %s are over the limit of %zu", count,
                                   things, most);
}

static tb_status blame_item(tb_log *log, tb_status status, const char *list, size_t index) {
    char place[64];
    tb_format(place, sizeof place, "\"%s\": item %zu", list, index + 1);
    return tb_blame(log, status, place);
}

static tb_status read_point(json_t *value, tb_rig_point *point, tb_log *log) {
    size_t count = json_array_size(value);
    bool numbers = count == 2 || count == 3;
    double parts[3] = {0};
    for (size_t i = 0; numbers && i < count; i++) {
        numbers = json_is_number(json_array_get(value, i));
        parts[i] = json_number_value(json_array_get(value, i));
    }
    if (!numbers || parts[2] < 0 || parts[2] > 1) {
        return tb_fail(log, TB_BAD_INPUT,
                       "expected two numbers, [X, Y], or [X, Y, 1] for a corner");
    }
    if (fabs(parts[0]) > TB_RIG_EXTENT || fabs(parts[1]) > TB_RIG_EXTENT) {
        return tb_fail(
            log, TB_BAD_INPUT,
            "[%g, %g] is off the head; the face is 2 wide, and points run from -%g to %g", parts[0],
            parts[1], TB_RIG_EXTENT, TB_RIG_EXTENT);
    }
    *point = (tb_rig_point){(float)parts[0], (float)parts[1], (float)parts[2]};
    return TB_OK;
}

static tb_status read_path(json_t *list, size_t most, tb_arena *arena, tb_rig_path *path,
                           tb_log *log) {
    if (!json_is_array(list)) {
        return tb_fail(log, TB_BAD_INPUT, "\"points\": expected a list, [[X, Y], ...]");
    }
    size_t count = json_array_size(list);
    TB_TRY(check_count(count, 1, most, "points", log));
    tb_rig_point *points = TB_NEW(arena, tb_rig_point, count);
    if (!points) {
        return tb_out_of_memory(log);
    }
    for (size_t i = 0; i < count; i++) {
        tb_status status = read_point(json_array_get(list, i), &points[i], log);
        TB_TRY(status == TB_OK ? TB_OK : blame_item(log, status, "points", i));
    }
    *path = (tb_rig_path){points, count};
    return TB_OK;
}

static int compare_angles(const void *a, const void *b) {
    float first = ((const tb_rig_key *)a)->angle;
    float second = ((const tb_rig_key *)b)->angle;
    return (first > second) - (first < second);
}

static tb_status read_keys(key_list list, const char *name, tb_arena *arena, tb_rig_keys *curve,
                           tb_log *log) {
    char quoted[32];
    tb_format(quoted, sizeof quoted, "\"%s\"", name);
    TB_TRY(tb_blame(log, check_count(list.count, 1, TB_RIG_MOST_KEYS, "keys", log), quoted));
    tb_rig_key *keys = TB_NEW(arena, tb_rig_key, list.count);
    if (!keys) {
        return tb_out_of_memory(log);
    }
    for (size_t i = 0; i < list.count; i++) {
        keys[i].angle = list.items[i].angle;
        tb_status status =
            read_path(list.items[i].points, MOST_CURVE_POINTS, arena, &keys[i].path, log);
        TB_TRY(blame_item(log, status, name, i));
    }
    qsort(keys, list.count, sizeof *keys, compare_angles);
    for (size_t i = 1; i < list.count; i++) {
        if (keys[i].angle - keys[i - 1].angle < NEAREST_KEYS) {
            return tb_fail(log, TB_BAD_INPUT, "%s: two keys stand at %g degrees; keep one", quoted,
                           keys[i].angle);
        }
    }
    *curve = (tb_rig_keys){keys, list.count};
    return TB_OK;
}

tb_status rig_file_parse(json_t *document, tb_arena *arena, tb_rig *rig, tb_log *log) {
    double version = json_number_value(json_object_get(document, "version"));
    if (version > VERSION) {
        return tb_fail(log, TB_UNSUPPORTED,
                       "it is a rig of version %g, and this toonbake reads %d; upgrade toonbake",
                       version, VERSION);
    }
    rig_entry entry = {0};
    rig_defaults(&entry);
    TB_TRY(options_apply(rig_options, document, &(option_source){arena, log, ""}, &entry));
    TB_TRY(check_count(entry.shape_count, 0, MOST_SHAPES, "shapes", log));
    TB_TRY(check_count(entry.stroke_count, 0, MOST_STROKES, "strokes", log));
    tb_rig_shape *shapes = TB_NEW(arena, tb_rig_shape, entry.shape_count);
    tb_rig_stroke *strokes = TB_NEW(arena, tb_rig_stroke, entry.stroke_count);
    if (!shapes || !strokes) {
        return tb_out_of_memory(log);
    }
    *rig = (tb_rig){entry.roundness,   entry.nose, .shapes = shapes,
                    entry.shape_count, strokes,    entry.stroke_count};
    for (size_t i = 0; i < entry.shape_count; i++) {
        shapes[i] = entry.shapes[i].shape;
        tb_status status = read_keys(entry.shapes[i].keys, "keys", arena, &shapes[i].outlines, log);
        TB_TRY(blame_item(log, status, "shapes", i));
    }
    for (size_t i = 0; i < entry.stroke_count; i++) {
        strokes[i] = entry.strokes[i].stroke;
        tb_status status =
            read_path(entry.strokes[i].points, MOST_STROKE_POINTS, arena, &strokes[i].path, log);
        TB_TRY(blame_item(log, status, "strokes", i));
    }
    return read_keys(entry.terminator, "terminator", arena, &rig->terminator, log);
}

static tb_status read_style(job *work, int style, json_t **document) {
    const char *const texts[] = {rig_rembrandt_json, rig_soft_json, rig_flat_json};
    tb_span text = {(const uint8_t *)texts[style], strlen(texts[style])};
    TB_TRY(json_text_parse(text, document, &work->log));
    return json_array_append_new(work->documents, *document) == 0 ? TB_OK
                                                                  : tb_out_of_memory(&work->log);
}

/* The option's value takes the place of the rig's own, under the key as the user spelled it. */
static tb_status override(job *work, const char *name, float value, json_t *document,
                          float *field) {
    const double places = 1e6;
    if (!job_given(work, name)) {
        return TB_OK;
    }
    *field = value;
    const char *spelled = name;
    for (void *at = json_object_iter(document); at; at = json_object_iter_next(document, at)) {
        spelled =
            option_key_is(json_object_iter_key(at), name) ? json_object_iter_key(at) : spelled;
    }
    return json_object_set_new(document, spelled, json_real(round(value * places) / places)) == 0
               ? TB_OK
               : tb_out_of_memory(&work->log);
}

tb_status rig_file_read(job *work, const rig_choice *choice, json_t **document, tb_rig *rig) {
    if (choice->path && job_given(work, "style")) {
        return tb_fail(&work->log, TB_BAD_USAGE, "a style is a rig too; drop `style` or `rig`");
    }
    TB_TRY(choice->path ? job_read_json(work, choice->path, document)
                        : read_style(work, choice->style, document));
    TB_TRY(tb_blame(&work->log, rig_file_parse(*document, &work->arena, rig, &work->log),
                    choice->path ? choice->path : style_name(choice->style)));
    TB_TRY(override(work, "roundness", choice->roundness, *document, &rig->roundness));
    return override(work, "nose", choice->nose, *document, &rig->nose);
}

static bool holds_objects(json_t *value) {
    bool found = json_is_object(json_array_get(value, 0));
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at)) {
        found |= json_is_object(json_array_get(json_object_iter_value(at), 0));
    }
    return found;
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as the JSON, which its parser limits */
static void print_value(tb_buffer *text, json_t *value, int indent) {
    const size_t flags = JSON_ENCODE_ANY | JSON_REAL_PRECISION(15);
    if (!holds_objects(value)) {
        tb_buffer_print_json(text, value, flags);
        return;
    }
    bool list = json_is_array(value);
    void *at = json_object_iter(value);
    size_t count = list ? json_array_size(value) : json_object_size(value);
    tb_buffer_print(text, "%s", list ? "[" : "{");
    for (size_t i = 0; i < count; i++) {
        tb_buffer_print(text, "%s\n%*s", i > 0 ? "," : "", indent + 2, "");
        if (!list) { /* A key has been matched to an option, so it needs no escapes. */
            tb_buffer_print(text, "\"%s\": ", json_object_iter_key(at));
        }
        print_value(text, list ? json_array_get(value, i) : json_object_iter_value(at), indent + 2);
        at = json_object_iter_next(value, at);
    }
    tb_buffer_print(text, "\n%*s%s", indent, "", list ? "]" : "}");
}

tb_status rig_file_write(job *work, const char *path, json_t *document) {
    const char *comment = json_string_value(json_object_get(document, "//"));
    if (comment && strstr(comment, TB_SEAL_MARK) == comment) {
        json_object_del(document, "//");
    }
    tb_buffer text = {0};
    print_value(&text, document, 0);
    tb_buffer_print(&text, "\n");
    tb_status status =
        text.failed ? tb_out_of_memory(&work->log) : job_write(work, path, tb_buffer_span(&text));
    tb_buffer_free(&text);
    return status;
}
