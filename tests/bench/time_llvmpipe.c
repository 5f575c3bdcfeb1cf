/* time_llvmpipe MANIFEST SHADER LIGHTS: times a frame, and a sweep if LIGHTS is above 0. Uploads,
 * compiling and reading the pixels back are left out. */
#include "llvmpipe/llvmpipe.h"
#include "stopwatch.h"

typedef struct trial {
    gl_scene scene;
    long lights;
} trial;

static tb_status draw_frames(void *context, tb_log *log) {
    (void)log;
    const trial *self = context;
    for (long i = 0; i < self->lights; i++) {
        gl_scene_draw(&self->scene, (tb_vec2){45 + 360 * (float)i / (float)self->lights, 30});
        glFlush();
    }
    glFinish();
    return TB_OK;
}

int main(int count, char **words) {
    demand(count == 4, "usage: time_llvmpipe MANIFEST SHADER LIGHTS");
    static trial self = {.lights = 1};
    gl_scene_open(&self.scene, words[1], words[2]);
    draw_frames(&self, NULL); /* llvmpipe compiles as it first draws */
    time_call("frame", draw_frames, &self);
    self.lights = strtol(words[3], NULL, 10);
    if (self.lights > 0) {
        time_call("sweep", draw_frames, &self);
    }
    return EXIT_SUCCESS;
}
