// A C++ program with an stb_image of its own, as most engines have: engine_host FOLDER
#define STB_IMAGE_IMPLEMENTATION
#include <stb/stb_image.h>
#define STB_SPRINTF_IMPLEMENTATION
#include <stb/stb_sprintf.h>

#include <toonbake/toonbake.h>

#include <cstdio>
#include <string>

// The library has private functions with these names.
extern "C" int job_start() {
    return 7;
}

extern "C" int tb_parallel_ranges() {
    return 8;
}

int main(int count, char **words) {
    if (count != 2) {
        return 2;
    }
    stbi_set_flip_vertically_on_load(1); // which must not turn the library's pictures over
    const std::string folder = words[1];
    const std::string options =
        R"({"input": ")" + folder + R"(/in.tga", "output": ")" + folder + R"(/out.png"})";
    tb_context *context = tb_context_create(nullptr);
    const tb_status status = tb_run(context, "convert", options.c_str(), nullptr);
    tb_context_destroy(context);

    int width = 0;
    int height = 0;
    int channels = 0;
    stbi_uc *pixels = stbi_load((folder + "/out.png").c_str(), &width, &height, &channels, 1);
    if (status != TB_OK || pixels == nullptr) {
        return 1;
    }
    std::printf("%dx%d, from %d up; %d\n", width, height, pixels[0],
                job_start() + tb_parallel_ranges());
    stbi_image_free(pixels);
    return 0;
}
