/* draw_with_llvmpipe MANIFEST SHADER AZIMUTH ELEVATION...: for each light, writes the picture to
 * standard output as premultiplied RGBA floats. */
#include "llvmpipe/llvmpipe.h"

int main(int count, char **words) {
    demand(count >= 5, "usage: draw_with_llvmpipe MANIFEST SHADER AZIMUTH ELEVATION...");
    static gl_scene scene;
    gl_scene_open(&scene, words[1], words[2]);
    const tb_render_options *options = &scene.shown.render;
    size_t pixel_count = (size_t)options->width * options->height;
    tb_vec4 *pixels = TB_NEW(&scene.shown.subject.model.arena, tb_vec4, pixel_count);
    demand(pixels, "out of memory");
    for (int i = 3; i + 1 < count; i += 2) {
        gl_scene_draw(&scene, (tb_vec2){strtof(words[i], NULL), strtof(words[i + 1], NULL)});
        glBindFramebuffer(GL_READ_FRAMEBUFFER, scene.resolved);
        glReadPixels(0, 0, options->width, options->height, GL_RGBA, GL_FLOAT, pixels);
        demand(glGetError() == GL_NO_ERROR, "OpenGL refused to draw");
        demand(fwrite(pixels, sizeof *pixels, pixel_count, stdout) == pixel_count, "cannot write");
    }
    return EXIT_SUCCESS;
}
