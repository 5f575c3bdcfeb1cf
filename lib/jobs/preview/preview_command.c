#include "jobs/command.h"
#include "jobs/preview/preview.h"

#include "conventions/project.h"
#include "jobs/job_output.h"
#include "jobs/preview/questions.h"
#include "render/careless.h"
#include "render/sheet.h"

#include <string.h>

/* The frames of each import, right and then careless, and how they go into the output. */
typedef struct plan {
    unsigned mistakes;
    int count; /* for one import */
    int imports;
    int columns;
    int rows;
    tb_image *frames;
} plan;

static tb_status read_mistakes(job *work, tb_strings words, unsigned *mistakes) {
    for (size_t i = 0; i < words.count; i++) {
        for (const char *at = words.items[i]; *(at += strspn(at, ", "));) {
            size_t size = strcspn(at, ", ");
            const char *word = tb_arena_text(&work->arena, at, size);
            int mistake = 0;
            if (!word) {
                return tb_out_of_memory(&work->log);
            }
            if (tb_equal_ignoring_case(word, "all") || strcmp(word, "true") == 0) {
                *mistakes = (1U << TB_MISTAKE_COUNT) - 1;
            } else if (strcmp(word, "false") != 0) {
                tb_status status =
                    tb_choose(tb_mistake_name, word, &mistake, TB_BAD_USAGE, &work->log);
                TB_TRY(tb_blame(&work->log, status, "`careless`"));
                *mistakes |= 1U << mistake;
            }
            at += size;
        }
    }
    return TB_OK;
}

/* Four bytes for each pixel, row by row from the top, and nothing else. */
static bool is_bare(const char *path) {
    return tb_path_has_extension(path, "rgba");
}

static tb_status settle_output(job *work, preview_settings *settings) {
    if (!settings->output) {
        return tb_fail(&work->log, TB_BAD_USAGE, "`output` is missing; add -o preview.png");
    }
    bool apng = tb_path_has_extension(settings->output, "apng");
    settings->animate = settings->animate || apng;
    if (settings->animate && !apng && !tb_path_has_extension(settings->output, "png")) {
        return tb_fail(&work->log, TB_BAD_USAGE, "%s: an animation needs a .png or .apng output",
                       settings->output);
    }
    if (is_bare(settings->output)) {
        settings->render.depth = TB_U8;
        return TB_OK;
    }
    tb_image_format format = TB_PNG;
    TB_TRY(apng ? TB_OK : tb_image_format_for(settings->output, &format, &work->log));
    if (format == TB_JPEG && settings->render.background.w == 0) {
        settings->render.background = (tb_vec4){1, 1, 1, 1};
    }
    TB_TRY(apng ? TB_OK : job_image_depth(work, settings->output, &settings->render.depth));
    settings->render.depth = tb_image_format_depth(format, settings->render.depth);
    return TB_OK;
}

/* Refuses an output over the limits before any frame is drawn. */
static tb_status lay_out(const preview *shown, plan *made) {
    const preview_settings *settings = &shown->settings;
    tb_log *log = &shown->work->log;
    made->count = preview_frame_count(settings);
    made->imports = made->mistakes ? 2 : 1;
    int cells = settings->animate ? made->imports : made->imports * made->count;
    bool grid = settings->sweep > 1 && settings->turntable > 1;
    made->columns = made->count == 1 ? cells : tb_sheet_columns(made->count);
    made->columns = grid ? settings->sweep : made->columns;
    made->columns = settings->columns > 0 ? settings->columns : made->columns;
    made->columns = settings->animate ? cells : tb_min_int(made->columns, cells);
    made->rows = (cells + made->columns - 1) / made->columns;
    int64_t width = (int64_t)made->columns * shown->render.width;
    int64_t height = (int64_t)made->rows * shown->render.height;
    double bytes = 4.0 * (double)tb_sample_size(shown->render.depth) * made->count * made->imports *
                   shown->render.width * shown->render.height;
    if (width > TB_MAX_SIDE || height > TB_MAX_SIDE || bytes > (double)TB_MAX_BYTES) {
        return tb_fail(
            log, TB_UNSUPPORTED,
            "%s: %d frames of %dx%d are over the limit of %d pixels a side or 2 GiB; use "
            "a smaller `size` or fewer frames",
            settings->output, made->count * made->imports, shown->render.width,
            shown->render.height, TB_MAX_SIDE);
    }
    made->frames = TB_NEW(&shown->work->arena, tb_image, (size_t)made->count * made->imports);
    return made->frames ? TB_OK : tb_out_of_memory(log);
}

static bool has_data_map(const preview *shown) {
    for (size_t i = 0; i < shown->parts.count; i++) {
        for (int map = TB_TEXTURE_ROLE_COUNT; map < TB_MAP_COUNT; map++) {
            if (has_map(&shown->parts.items[i].style, map)) {
                return true;
            }
        }
    }
    return false;
}

static tb_status render_imports(preview *shown, const plan *made) {
    if (made->mistakes && !has_data_map(shown)) {
        return tb_fail(
            &shown->work->log, TB_BAD_USAGE,
            "`careless` has no baked texture to import; add `ramp`, `face-map` or `skin-lut`");
    }
    for (int i = 0; i < made->imports; i++) {
        const char *title = i == 0 ? "right import" : "careless import";
        TB_TRY(preview_stage(shown, i == 0 ? 0 : made->mistakes));
        TB_TRY(preview_render(shown, made->mistakes ? title : "", made->frames + i * made->count));
    }
    return TB_OK;
}

static tb_status write_animation(job *work, const preview_settings *settings, const plan *made) {
    for (int i = 0; made->imports == 2 && i < made->count; i++) {
        tb_image pair[] = {made->frames[i], made->frames[made->count + i]};
        tb_image joined = {0};
        TB_TRY(tb_contact_sheet(pair, 2, 2, &joined, &work->log));
        tb_image_free(&made->frames[i]);
        tb_image_free(&made->frames[made->count + i]);
        made->frames[i] = joined;
    }
    tb_buffer file = {0};
    tb_status status =
        tb_animation_encode(made->frames, (size_t)made->count, settings->fps, &file, &work->log);
    status = status == TB_OK ? job_write(work, settings->output, tb_buffer_span(&file)) : status;
    tb_buffer_free(&file);
    return status;
}

static void free_frames(const plan *made) {
    for (int i = 0; made->frames && i < made->count * made->imports; i++) {
        tb_image_free(&made->frames[i]);
    }
}

static tb_status write_picture(job *work, const char *path, const tb_image *picture) {
    if (!is_bare(path)) {
        return job_write_image(work, path, picture);
    }
    work->kind = NULL; /* there is no room for a seal */
    size_t size = tb_image_row_size(picture) * (size_t)picture->height;
    return job_write(work, path, (tb_span){picture->pixels, size});
}

static tb_status write_still(job *work, const char *path, const plan *made) {
    int cells = made->count * made->imports;
    if (cells == 1) {
        return write_picture(work, path, made->frames);
    }
    tb_image sheet = {0};
    TB_TRY(tb_contact_sheet(made->frames, cells, made->columns, &sheet, &work->log));
    free_frames(made);
    tb_status status = write_picture(work, path, &sheet);
    tb_image_free(&sheet);
    return status;
}

/* Says what was chosen for the user: the look, and the parts that are left out. */
static void report_look(const preview *shown) {
    job *work = shown->work;
    const character *subject = &shown->subject;
    job_set(work, "look", json_string(tb_look_name((int)subject->look.look)));
    if (subject->look.look != TB_LOOK_NONE && shown->settings.assets.look == 0) {
        job_say(work, "The look is %s: %s.", tb_look_name((int)subject->look.look),
                subject->look.evidence);
    }
    size_t shells = 0;
    for (size_t i = 0; i < shown->parts.count; i++) {
        const tb_part *part = &shown->parts.items[i];
        bool same_run = i > 0 && part[-1].node == part->node && part[-1].run == part->run;
        shells += shown->shells[i] && part->style.hidden && !same_run;
    }
    if (shells > 0 && !shown->settings.only) {
        job_say(work,
                "Left out %zu hidden part%s or effect shell%s; 'toonbake inspect' says why, and "
                "`show` draws one.",
                shells, tb_plural(shells), tb_plural(shells));
    }
}

static tb_status draw(preview *shown, plan *made) {
    job *work = shown->work;
    const preview_settings *settings = &shown->settings;
    TB_TRY(lay_out(shown, made));
    TB_TRY(render_imports(shown, made));
    size_t triangles = tb_stage_triangle_count(shown->stage);
    TB_TRY(preview_answer(shown));
    report_look(shown);
    preview_close(shown);
    TB_TRY(settings->animate ? write_animation(work, settings, made)
                             : write_still(work, settings->output, made));
    int width = made->columns * shown->render.width;
    int height = made->rows * shown->render.height;
    job_set(work, "width", json_integer(width));
    job_set(work, "height", json_integer(height));
    job_set(work, "frames", json_integer(made->count));
    job_set(work, "columns", json_integer(made->columns));
    job_set(work, "rows", json_integer(made->rows));
    job_set(work, "triangles", json_integer((json_int_t)triangles));
    job_say(work, "Wrote %s: %dx%d, %d frame%s of %zu triangles.", settings->output, width, height,
            made->count, tb_plural(made->count), triangles);
    return TB_OK;
}

static tb_status answer_alone(preview *shown) {
    TB_TRY(preview_stage(shown, 0));
    return preview_answer(shown);
}

/* The manifest's section, with the job's own options over it. */
static tb_status merge_manifest(job *work, const preview_settings *given,
                                preview_settings *merged) {
    TB_TRY(preview_read_manifest(work, given->input, merged));
    const char *model = merged->input;
    option_source source = {&work->arena, &work->log, work->folder};
    TB_TRY(options_apply(preview_options, work->given, &source, merged));
    merged->input = model;
    merged->flags = given->look;
    return TB_OK;
}

/* A folder that has a manifest is a project, and any other a character. */
static tb_status prefer_manifest(job *work, const char **input) {
    if (job_stat(work, *input).kind != TB_FOLDER) {
        return TB_OK;
    }
    const char *manifest = tb_path_join(&work->arena, *input, TB_MANIFEST_NAME);
    if (!manifest) {
        return tb_out_of_memory(&work->log);
    }
    *input = job_stat(work, manifest).kind == TB_REGULAR ? manifest : *input;
    return TB_OK;
}

static tb_status run(job *work, const void *given) {
    preview_settings stated = *(const preview_settings *)given;
    TB_TRY(prefer_manifest(work, &stated.input));
    preview_settings settings = stated;
    if (tb_path_has_extension(settings.input, "json")) {
        TB_TRY(merge_manifest(work, &stated, &settings));
    }
    plan made = {0};
    bool draws = job_given(work, "output") || !preview_is_asked(given);
    TB_TRY(draws ? settle_output(work, &settings) : TB_OK);
    TB_TRY(read_mistakes(work, settings.careless, &made.mistakes));
    preview shown;
    tb_status status = preview_open(work, &settings, &shown);
    if (status == TB_OK) {
        status = draws ? draw(&shown, &made) : answer_alone(&shown);
    }
    preview_close(&shown);
    free_frames(&made);
    return status;
}

const command preview_command = {
    .name = "preview",
    .summary = "Draw a character with its baked assets, as a game's shader would",
    .details = "With no settings it finds the character's textures and draws the look that they "
               "were made for. A face map, ramp "
               "or LUT as the input is shown on a stand-in. The \"preview\" section of "
               "toonbake.json can set every material, light and pose, and flags override it.",
    .example = "preview out/character.glb --face-map out/face.png --part face --ramp out/ramp.png "
               "--sweep 8 -o try/sweep.png",
    .options = preview_options,
    .settings_size = sizeof(preview_settings),
    .defaults = preview_defaults,
    .run = run,
};
