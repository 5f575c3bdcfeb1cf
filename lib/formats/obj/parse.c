/* OBJ text into lists. A first pass counts each chunk's values, so that the second can put them
 * in their places and resolve negative indices. */
#include "base/parallel.h"
#include "formats/obj/document.h"

#include <stdlib.h>

#define CHUNK_SIZE ((size_t)1 << 20)
#define LONGEST_VERTEX 7 /* x y z r g b a */
#define QUOTED 60

static const char *line_start_after(const tb_obj *obj, const char *at, const char *limit) {
    /* From the middle of a line there is no telling a comment, so pass every joined line. */
    for (;;) {
        const char *found = memchr(at, obj->newline, (size_t)(limit - at));
        if (!found) {
            return limit;
        }
        at = found + 1;
        if (found[-1] != '\\' && !(found[-1] == '\r' && found[-2] == '\\')) {
            return at;
        }
    }
}

static bool cut_chunks(tb_obj *obj) {
    const char *at = (const char *)obj->text.data;
    const char *limit = at + obj->text.size;
    obj->chunks = TB_NEW(&obj->model->arena, tb_obj_chunk, obj->text.size / CHUNK_SIZE + 2);
    while (obj->chunks && at < limit) {
        tb_obj_chunk *chunk = &obj->chunks[obj->chunk_count++];
        chunk->start = at;
        at = (size_t)(limit - at) > CHUNK_SIZE ? line_start_after(obj, at + CHUNK_SIZE, limit)
                                               : limit;
        chunk->end = at;
    }
    return obj->chunks != NULL;
}

static void count_lines(const tb_obj *obj, const tb_obj_chunk *chunk, size_t *totals) {
    size_t counts[OBJ_OTHER + 1] = {0};
    for (const char *at = chunk->start; at < chunk->end;) {
        tb_obj_line line = tb_obj_line_at(at, chunk->end, obj->newline);
        counts[tb_obj_take_kind(&line)]++;
        at = line.next;
    }
    memcpy(totals, counts, OBJ_OTHER * sizeof *counts);
}

/* What cannot be read is marked with NaN, and matters only if a face uses it. */
static void parse_value(tb_obj *obj, tb_obj_chunk *chunk, tb_obj_line *line, int list,
                        size_t index) {
    float numbers[LONGEST_VERTEX] = {0, 0, 0, 1, 1, 1, 1};
    int count = tb_obj_numbers(line, numbers, LONGEST_VERTEX);
    int width = tb_obj_width(list);
    bool whole = count >= width || (list == OBJ_UV && count == 1 && !tb_obj_has_word(line));
    if (!whole) {
        chunk->bad_value = chunk->bad_value ? chunk->bad_value : line->start;
        numbers[0] = NAN;
    }
    memcpy(obj->lists[list] + index * width, numbers, width * sizeof *numbers);
    if (list == OBJ_POSITION && count >= 6) {
        memcpy(obj->colors + 4 * index, numbers + 3, 4 * sizeof *numbers);
        obj->colored[index] = true;
        chunk->has_colors = true;
    }
}

/* Returns where the index stops, or NULL if there is none or it is out of range. */
static inline const char *parse_index(const char *at, const char *end, size_t seen, size_t total,
                                      uint32_t *index) {
    bool backward = at < end && *at == '-';
    at += backward || (at < end && *at == '+');
    uint64_t number = 0;
    for (; at < end && *at >= '0' && *at <= '9' && number <= UINT32_MAX; at++) {
        number = number * 10 + (uint64_t)(*at - '0');
    }
    *index = (uint32_t)(backward ? seen - number : number - 1);
    return number > 0 && number <= (backward ? seen : total) ? at : NULL;
}

static bool parse_corner(tb_obj_line *line, const size_t *seen, const size_t *totals,
                         uint32_t indices[OBJ_LISTS]) {
    const char *at = parse_index(line->at, line->end, seen[0], totals[0], &indices[0]);
    for (int list = 1; at && list < OBJ_LISTS && at < line->end && *at == '/'; list++) {
        at++;
        if (tb_obj_ends_word(line, at) || *at == '/') {
            continue;
        }
        /* Some exporters number a list that they do not write. */
        bool listed = totals[list] > 0;
        uint32_t unused = 0;
        at = parse_index(at, line->end, listed ? seen[list] : UINT32_MAX,
                         listed ? totals[list] : UINT32_MAX, listed ? &indices[list] : &unused);
    }
    if (!at || !tb_obj_ends_word(line, at)) {
        return false;
    }
    line->at = at;
    tb_obj_skip_gaps(line);
    return true;
}

static inline void append_index(tb_buffer *buffer, uint32_t index) {
    tb_append_uint(buffer, index, sizeof index, false);
}

/* Returns the attributes that some corner lacks, as a run's bits. */
static uint32_t parse_face(const tb_obj *obj, tb_obj_chunk *chunk, tb_obj_line line,
                           const size_t *seen) {
    const size_t *totals = obj->chunks[obj->chunk_count].first;
    uint32_t absent = 0;
    int count = 0;
    bool good = true;
    for (; good && tb_obj_has_word(&line); count += count < 3) {
        uint32_t indices[OBJ_LISTS] = {OBJ_NO_INDEX, OBJ_NO_INDEX, OBJ_NO_INDEX};
        good = parse_corner(&line, seen, totals, indices);
        for (int list = 0; list < OBJ_LISTS; list++) {
            if (totals[list] > 0) {
                append_index(&chunk->indices[list], indices[list]);
            }
        }
        absent |= indices[OBJ_UV] == OBJ_NO_INDEX ? 1U << TB_UV0 : 0;
        absent |= indices[OBJ_NORMAL] == OBJ_NO_INDEX ? 1U << TB_NORMAL : 0;
    }
    if ((!good || count < 3) && !chunk->bad_face) {
        chunk->bad_face = line.start;
    }
    append_index(&chunk->face_ends, (uint32_t)(chunk->indices[0].size / sizeof(uint32_t)));
    return absent;
}

static void parse_chunk(tb_obj *obj, tb_obj_chunk *chunk) {
    size_t seen[OBJ_OTHER + 1] = {0};
    memcpy(seen, chunk->first, sizeof chunk->first);
    uint32_t absent = UINT32_MAX;
    for (const char *at = chunk->start; at < chunk->end;) {
        tb_obj_line line = tb_obj_line_at(at, chunk->end, obj->newline);
        tb_obj_kind kind = tb_obj_take_kind(&line);
        tb_obj_statement statement = {line, (uint32_t)seen[OBJ_FACE], absent, kind == OBJ_FACE};
        if (kind == OBJ_FACE) {
            statement.absent = parse_face(obj, chunk, line, seen);
            if (seen[OBJ_FACE] == 0) {
                obj->normals_before_faces = seen[OBJ_NORMAL];
            }
        } else if (kind != OBJ_OTHER) {
            parse_value(obj, chunk, &line, (int)kind, seen[kind]);
        } else if (!chunk->bad_space && tb_obj_has_odd_space(&line)) {
            chunk->bad_space = line.start;
        }
        if (statement.absent != absent || (kind == OBJ_OTHER && line.at < line.end)) {
            tb_buffer_append(&chunk->statements, &statement, sizeof statement);
        }
        absent = statement.absent;
        seen[kind]++;
        at = line.next;
    }
}

static tb_status bad_line(const tb_obj *obj, const char *start, const char *cause, tb_log *log) {
    const char *text = (const char *)obj->text.data;
    size_t number = 1;
    for (const char *at = text; at < start; at++) {
        number += *at == obj->newline;
    }
    tb_obj_line line = tb_obj_line_at(start, text + obj->text.size, obj->newline);
    int length = line.end - start < QUOTED ? (int)(line.end - start) : QUOTED;
    return tb_fail(log, TB_BAD_INPUT, "line %zu, '%.*s': %s; export the model again", number,
                   length, start, cause);
}

static const char *find_vertex_line(const tb_obj *obj, size_t vertex) {
    const char *limit = (const char *)obj->text.data + obj->text.size;
    for (const char *at = (const char *)obj->text.data;;) {
        tb_obj_line line = tb_obj_line_at(at, limit, obj->newline);
        if (tb_obj_take_kind(&line) == OBJ_POSITION && vertex-- == 0) {
            return at;
        }
        at = line.next;
    }
}

static tb_status settle_bad_values(tb_obj *obj, const char *first, tb_log *log) {
    for (size_t corner = 0; corner < obj->chunks[obj->chunk_count].first_corner; corner++) {
        size_t vertex = obj->indices[OBJ_POSITION][corner];
        if (isnan(obj->lists[OBJ_POSITION][3 * vertex])) {
            return bad_line(
                obj, find_vertex_line(obj, vertex),
                "a vertex needs three finite numbers, with a point for the decimal mark", log);
        }
    }
    for (int list = 0; list < OBJ_LISTS; list++) {
        for (size_t i = 0; i < tb_obj_total(obj, (tb_obj_kind)list) * tb_obj_width(list); i++) {
            obj->lists[list][i] = isnan(obj->lists[list][i]) ? 0 : obj->lists[list][i];
        }
    }
    tb_obj_line line =
        tb_obj_line_at(first, (const char *)obj->text.data + obj->text.size, obj->newline);
    tb_warn(log, "%s: what is not a number, as in '%.*s', is taken as 0", obj->model->path,
            line.end - first < QUOTED ? (int)(line.end - first) : QUOTED, first);
    return TB_OK;
}

static void join_chunk(tb_obj *obj, tb_obj_chunk *chunk) {
    const uint32_t *ends = (const uint32_t *)chunk->face_ends.data;
    for (size_t i = 0; i < chunk->face_ends.size / sizeof *ends; i++) {
        obj->face_starts[chunk->first[OBJ_FACE] + i + 1] = (uint32_t)chunk->first_corner + ends[i];
    }
    tb_buffer_free(&chunk->face_ends);
    for (int list = 0; list < OBJ_LISTS; list++) {
        tb_buffer *indices = &chunk->indices[list];
        if (indices->size > 0) {
            memcpy(obj->indices[list] + chunk->first_corner, indices->data, indices->size);
        }
        tb_buffer_free(indices);
    }
}

static tb_status join_one(void *context, tb_range range, tb_log *log) {
    (void)log;
    tb_obj *obj = context;
    join_chunk(obj, &obj->chunks[range.first]);
    return TB_OK;
}

static tb_status join_chunks(tb_obj *obj, tb_log *log) {
    const char *bad_value = NULL;
    bool failed = false;
    for (size_t i = 0; i < obj->chunk_count; i++) {
        tb_obj_chunk *chunk = &obj->chunks[i];
        if (chunk->bad_space) {
            return bad_line(obj, chunk->bad_space, "this has a non-breaking or full-width space",
                            log);
        }
        if (chunk->bad_face) {
            return bad_line(obj, chunk->bad_face,
                            "a face needs three or more corners, whose numbers are in the file",
                            log);
        }
        chunk[1].first_corner = chunk->first_corner + chunk->indices[0].size / sizeof(uint32_t);
        bad_value = bad_value ? bad_value : chunk->bad_value;
        obj->has_colors |= chunk->has_colors;
        failed |= chunk->statements.failed || chunk->face_ends.failed || chunk->indices[0].failed ||
                  chunk->indices[1].failed || chunk->indices[2].failed;
    }
    size_t corners = obj->chunks[obj->chunk_count].first_corner;
    if (!failed && corners - 2 * tb_obj_total(obj, OBJ_FACE) > TB_MAX_TRIANGLES) {
        return tb_too_many_triangles(log);
    }
    obj->face_starts = TB_NEW(&obj->model->arena, uint32_t, tb_obj_total(obj, OBJ_FACE) + 1);
    for (int list = 0; list < OBJ_LISTS; list++) {
        if (tb_obj_total(obj, (tb_obj_kind)list) > 0) {
            obj->indices[list] = TB_NEW(&obj->model->arena, uint32_t, corners);
            failed |= !obj->indices[list];
        }
    }
    if (failed || !obj->face_starts) {
        return tb_out_of_memory(log);
    }
    TB_TRY(tb_parallel_tasks((uint32_t)obj->chunk_count, 1, join_one, obj, log));
    return bad_value ? settle_bad_values(obj, bad_value, log) : TB_OK;
}

static tb_status make_lists(tb_obj *obj, tb_log *log) {
    tb_arena *arena = &obj->model->arena;
    for (size_t i = 0; i < obj->chunk_count; i++) {
        for (int kind = 0; kind < OBJ_OTHER; kind++) {
            obj->chunks[i + 1].first[kind] += obj->chunks[i].first[kind];
        }
    }
    size_t vertex_count = tb_obj_total(obj, OBJ_POSITION);
    if (vertex_count == 0) {
        return tb_fail(log, TB_BAD_INPUT,
                       "there are no vertices ('v' lines), so this is not an OBJ model; check its "
                       "type, or export it again");
    }
    for (int list = 0; list < OBJ_LISTS; list++) {
        size_t count = tb_obj_total(obj, (tb_obj_kind)list);
        if (count > 3 * (size_t)TB_MAX_TRIANGLES ||
            tb_obj_total(obj, OBJ_FACE) > TB_MAX_TRIANGLES) {
            return tb_too_many_triangles(log);
        }
        obj->lists[list] = TB_NEW(arena, float, count *tb_obj_width(list));
    }
    obj->colors = TB_NEW(arena, float, 4 * vertex_count);
    obj->colored = TB_NEW(arena, uint8_t, vertex_count);
    bool made = obj->lists[0] && obj->lists[1] && obj->lists[2] && obj->colors && obj->colored;
    return made ? TB_OK : tb_out_of_memory(log);
}

static tb_status count_one(void *context, tb_range range, tb_log *log) {
    (void)log;
    tb_obj *obj = context;
    count_lines(obj, &obj->chunks[range.first], obj->chunks[range.end].first);
    return TB_OK;
}

static tb_status parse_one(void *context, tb_range range, tb_log *log) {
    (void)log;
    tb_obj *obj = context;
    tb_obj_chunk chunk = obj->chunks[range.first]; /* apart from those that others are filling */
    parse_chunk(obj, &chunk);
    obj->chunks[range.first] = chunk;
    return TB_OK;
}

tb_status tb_obj_parse(tb_obj *obj, tb_log *log) {
    if (!cut_chunks(obj)) {
        return tb_out_of_memory(log);
    }
    TB_TRY(tb_parallel_tasks((uint32_t)obj->chunk_count, 1, count_one, obj, log));
    TB_TRY(make_lists(obj, log));
    TB_TRY(tb_parallel_tasks((uint32_t)obj->chunk_count, 1, parse_one, obj, log));
    return join_chunks(obj, log);
}
