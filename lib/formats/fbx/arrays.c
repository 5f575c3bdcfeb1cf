#include "formats/fbx/arrays.h"

#include "base/bytes.h"
#include "base/kernel.h"
#include "base/parallel.h"
#include "base/text.h"
#include "formats/deflate.h"
#include "formats/model_format.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#define TEXT_PER_TASK ((size_t)256 << 10)
#define BLOCK 1024 /* numbers narrowed at a time */
#define SPARE_SIZE (FBX_SPARE_NUMBERS * sizeof(float))
#define COUNTED_AT_ONCE 224 /* whole vectors, and no more commas than a byte can count */

/* One thread's work: a binary array, or a stretch of an ASCII one that ends with a comma. */
typedef struct task {
    fbx_array *array;
    tb_span body;
    size_t first;
    size_t count;
    uint32_t largest;
    bool not_finite;
    bool out_of_memory;
    const uint8_t *damage;
} task;

void tb_fbx_want(fbx_document *document, fbx_array **wanted, const fbx_node *parent,
                 const char *name, fbx_number_type type) {
    fbx_node *node = tb_fbx_child(parent, name);
    fbx_value source = tb_fbx_value(document, node, 0);
    if (!node || node->values.size == 0 || node->array) {
        return;
    }
    node->array = tb_fbx_alloc(document, 1, sizeof *node->array);
    if (node->array) {
        *node->array = (fbx_array){.type = type, .source = source, .node = node, .next = *wanted};
        *wanted = node->array;
    }
}

/* Puts a block of numbers in their place in the task's array. */
TB_KERNEL static void store(task *t, size_t at, const double *numbers, size_t count) {
    if (t->array->type == FBX_INTEGERS) {
        uint32_t *out = t->array->integers + at;
        for (size_t i = 0; i < count; i++) {
            out[i] = (uint32_t)(int32_t)(fabs(numbers[i]) <= INT32_MAX ? numbers[i] : INT32_MAX);
        }
        return;
    }
    float *out = t->array->floats + at;
    int64_t bad = 0;
    for (size_t i = 0; i < count; i++) {
        bool finite = fabs(numbers[i]) <= FLT_MAX;
        bad |= !finite;
        out[i] = (float)(finite ? numbers[i] : 0);
    }
    t->not_finite |= bad != 0;
}

static void widen(const uint8_t *bytes, char type, bool big_endian, double *numbers, size_t count) {
    size_t size = tb_fbx_type_size(type);
    if (type == 'd' && !big_endian) {
        memcpy(numbers, bytes, count * size);
        return;
    }
    tb_reader reader = {.bytes = {bytes, count * size}, .big_endian = big_endian};
    for (size_t i = 0; i < count; i++) {
        if (type == 'd') {
            uint64_t bits = tb_read_uint(&reader, size);
            memcpy(&numbers[i], &bits, sizeof bits);
        } else {
            numbers[i] = type == 'f' ? tb_read_float(&reader) : (double)tb_read_int(&reader, size);
        }
    }
}

static void convert(task *t, const uint8_t *bytes, bool big_endian) {
    char type = t->array->source.type;
    for (size_t at = 0; at < t->count; at += BLOCK) {
        double numbers[BLOCK];
        size_t count = t->count - at < BLOCK ? t->count - at : BLOCK;
        widen(bytes + at * tb_fbx_type_size(type), type, big_endian, numbers, count);
        store(t, at, numbers, count);
    }
}

/* Inflates to the end of the array's block and converts from there to its start, so that doubles
 * become floats in the memory that they came in. */
static void decode_binary(task *t, bool big_endian, tb_arena *arena) {
    fbx_array *array = t->array;
    size_t size = t->count * tb_fbx_type_size(array->source.type);
    size_t kept = t->count * sizeof(float);
    size_t room = array->source.deflated && size > kept ? size : kept;
    uint8_t *block = tb_alloc(room + SPARE_SIZE, 1);
    array->floats = (float *)block;
    const uint8_t *bytes = t->body.data;
    if (block && array->source.deflated) {
        tb_status status = tb_inflate(t->body, &block, room - size, size);
        t->damage = status == TB_BAD_INPUT ? t->body.data : NULL;
        t->out_of_memory = status != TB_OK && !t->damage;
        bytes = status == TB_OK ? block + room - size : bytes;
    }
    if (!block || t->damage || t->out_of_memory) {
        t->out_of_memory |= !block;
        array->floats = NULL;
        free(block);
        return;
    }
    if (array->source.type != 'i' || array->type != FBX_INTEGERS || big_endian) {
        convert(t, bytes, big_endian);
    } else if (bytes != block) {
        memcpy(block, bytes, size);
    }
    uint8_t *fitted = realloc(block, kept + SPARE_SIZE);
    array->floats = tb_arena_adopt(arena, fitted ? fitted : block);
    t->out_of_memory = !array->floats;
}

/* C libraries print what is not finite as nan, -nan(ind), inf, 1.#INF, -1.#IND and the like. */
static bool is_not_finite(const char *at, const char *end) {
    at += at < end && (*at == '-' || *at == '+');
    char word[4] = {0};
    for (int i = 0; i < 3 && at + i < end; i++) {
        word[i] = tb_lower(at[i]);
    }
    return !strcmp(word, "nan") || !strcmp(word, "inf") || !strcmp(word, "1.#");
}

/* Reads a number and the comma after it. NULL if something else stands there. */
static const char *parse_element(const char *at, const char *end, double *number) {
    while (at < end && (uint8_t)*at <= ' ') {
        at++;
    }
    const char *stop = tb_parse_number(at, end, number);
    while (stop && stop < end && (uint8_t)*stop <= ' ') {
        stop++;
    }
    if (stop && (stop == end || *stop == ',')) {
        return stop + (stop < end);
    }
    *number = NAN;
    stop = memchr(at, ',', (size_t)(end - at));
    return !is_not_finite(at, end) ? NULL : stop ? stop + 1 : end;
}

static void decode_text(task *t) {
    const char *at = (const char *)t->body.data;
    const char *end = at + t->body.size;
    for (size_t done = 0; done < t->count; done += BLOCK) {
        double numbers[BLOCK];
        size_t count = t->count - done < BLOCK ? t->count - done : BLOCK;
        for (size_t i = 0; i < count; i++) {
            const char *next = parse_element(at, end, &numbers[i]);
            if (!next) {
                t->damage = tb_trim(fbx_between((const uint8_t *)at, (const uint8_t *)end)).data;
                return;
            }
            at = next;
        }
        store(t, t->first + done, numbers, count);
    }
}

TB_KERNEL static size_t count_elements(tb_span text) {
    size_t count = text.data[text.size - 1] != ',';
    for (size_t at = 0; at < text.size; at += COUNTED_AT_ONCE) {
        size_t end = text.size - at < COUNTED_AT_ONCE ? text.size : at + COUNTED_AT_ONCE;
        uint8_t commas = 0; /* a byte, so that a vector counts 32 at a time */
        for (size_t i = at; i < end; i++) {
            commas += text.data[i] == ',';
        }
        count += commas;
    }
    return count;
}

static tb_status damaged(const fbx_document *document, const fbx_array *array, const uint8_t *place,
                         const char *what, tb_log *log) {
    char cause[TB_MESSAGE_SIZE / 4];
    tb_format(cause, sizeof cause, "the array %.*s %s", (int)array->node->name.size,
              (const char *)array->node->name.data, what);
    return tb_fbx_damaged(document, place ? place : array->node->name.data, cause, log);
}

/* Checks the declared length against the bytes that are there, before any room is made. */
static tb_status prepare(fbx_document *document, fbx_array *array, tb_log *log) {
    const fbx_value *source = &array->source;
    if (source->kind != FBX_ARRAY) {
        return damaged(document, array, NULL, "does not state its length", log);
    }
    size_t size = document->ascii ? sizeof(float) : tb_fbx_type_size(source->type);
    uint64_t room = source->body.size * (source->deflated ? TB_MAX_DEFLATE_RATIO : 1);
    if (source->count > TB_MAX_BYTES / size || (source->deflated && source->count * size > room)) {
        damaged(document, array, NULL, "is over 2 GiB, or over what its bytes can hold", log);
        return TB_UNSUPPORTED;
    }
    if (source->count * (document->ascii ? 1 : size) > room) {
        return damaged(document, array, NULL, "is shorter than it says", log);
    }
    array->count = (uint32_t)source->count;
    if (document->ascii) { /* its tasks share the memory */
        array->floats = tb_fbx_alloc(document, source->count + FBX_SPARE_NUMBERS, sizeof(float));
    }
    return TB_OK;
}

static void add_tasks(bool ascii, fbx_array *array, tb_buffer *tasks) {
    const uint8_t *end = array->source.body.data + array->source.body.size;
    for (const uint8_t *at = array->source.body.data; at < end;) {
        size_t left = (size_t)(end - at);
        const uint8_t *comma = ascii && left > TEXT_PER_TASK
                                   ? memchr(at + TEXT_PER_TASK, ',', left - TEXT_PER_TASK)
                                   : NULL;
        task t = {array, fbx_between(at, comma ? comma + 1 : end), 0, array->count};
        tb_buffer_append(tasks, &t, sizeof t);
        at += t.body.size;
    }
}

typedef struct decoding {
    const fbx_document *document;
    task *tasks;
} decoding;

/* A small file is one range, which needs no second thread. */
static tb_status run_on_all(const fbx_document *document, task *tasks, size_t count, tb_task *step,
                            tb_log *log) {
    uint32_t grain = document->bytes.size > TEXT_PER_TASK ? 1 : (uint32_t)count;
    return tb_parallel_tasks((uint32_t)count, grain, step, &(decoding){document, tasks}, log);
}

static tb_status count_texts(void *context, tb_range range, tb_log *log) {
    (void)log;
    const decoding *self = context;
    for (task *t = self->tasks + range.first; t < self->tasks + range.end; t++) {
        t->count = count_elements(t->body);
    }
    return TB_OK;
}

static tb_status decode_some(void *context, tb_range range, tb_log *log) {
    const decoding *self = context;
    const fbx_document *document = self->document;
    for (task *t = self->tasks + range.first; t < self->tasks + range.end; t++) {
        if (document->ascii) {
            decode_text(t);
        } else {
            decode_binary(t, document->big_endian, document->arena);
        }
        TB_TRY(tb_carry_on(log)); /* a cancel leaves the array out, as a want of memory does */
        if (t->array->type == FBX_INTEGERS && t->array->integers) {
            t->largest = tb_largest_index(t->array->integers + t->first, t->count);
        }
    }
    return TB_OK;
}

/* Finds where each stretch of text goes in its array. */
static tb_status place_text(const fbx_document *document, task *tasks, size_t count, tb_log *log) {
    TB_TRY(run_on_all(document, tasks, count, count_texts, log));
    for (size_t i = 0; i < count; i++) {
        size_t end = tasks[i].first + tasks[i].count;
        if (i + 1 < count && tasks[i + 1].array == tasks[i].array) {
            tasks[i + 1].first = end;
        } else if (end != tasks[i].array->count) {
            return damaged(document, tasks[i].array, NULL,
                           "has more or fewer numbers than it says, or decimal commas", log);
        }
    }
    return TB_OK;
}

static int largest_first(const void *a, const void *b) {
    tb_span x = ((const task *)a)->body;
    tb_span y = ((const task *)b)->body;
    return x.size != y.size ? (x.size < y.size) - (x.size > y.size)
                            : (x.data > y.data) - (x.data < y.data);
}

static tb_status run_tasks(const fbx_document *document, task *tasks, size_t count, tb_log *log) {
    if (document->ascii) {
        TB_TRY(place_text(document, tasks, count, log));
    } else if (count > 1) {
        qsort(tasks, count, sizeof *tasks, largest_first);
    }
    TB_TRY(run_on_all(document, tasks, count, decode_some, log));
    for (size_t i = 0; i < count; i++) {
        fbx_array *array = tasks[i].array;
        if (tasks[i].out_of_memory) {
            return tb_out_of_memory(log);
        }
        if (tasks[i].damage) {
            return damaged(document, array, tasks[i].damage,
                           document->ascii ? "holds what is not a number" : "does not inflate",
                           log);
        }
        array->not_finite |= tasks[i].not_finite;
        array->largest = tasks[i].largest > array->largest ? tasks[i].largest : array->largest;
    }
    return TB_OK;
}

tb_status tb_fbx_decode(fbx_document *document, fbx_array *wanted, tb_log *log) {
    tb_buffer tasks = {0};
    tb_status status = TB_OK;
    for (fbx_array *array = wanted; array && status == TB_OK; array = array->next) {
        status = prepare(document, array, log);
        if (status == TB_OK && (document->ascii || array->count > 0)) {
            add_tasks(document->ascii, array, &tasks);
        }
    }
    if (status == TB_OK) {
        status = tasks.failed || document->out_of_memory
                     ? tb_out_of_memory(log)
                     : run_tasks(document, (task *)tasks.data, tasks.size / sizeof(task), log);
    }
    tb_buffer_free(&tasks);
    return status;
}
