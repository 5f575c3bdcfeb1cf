#include "formats/engine/importers.h"

/* By the numbers of Unity's TextureImporterFormat. */
unsigned tb_unity_format_channels(int format) {
    enum { R = 1, RG = 3, RGB = 7, A = 8, RGBA = 15 };
    static const unsigned char channels[] = {
        [1] = A,   [3] = RGB, [4] = RGBA,  [5] = RGBA, [9] = R,    [14] = RGBA,
        [15] = R,  [16] = RG, [17] = RGBA, [18] = R,   [19] = RG,  [20] = RGBA,
        [62] = RG, [63] = R,  [72] = RG,   [73] = RGB, [74] = RGBA};
    return (size_t)format < TB_COUNT(channels) ? channels[format] : 0;
}

/* 0x03020100: each byte names the channel that fills its place. */
#define NO_SWIZZLE "50462976"

static const tb_import_rule unity_texture[] = {
    {TB_NEED_NO_MIPMAPS, "mipmaps.enableMipMap", "0", "1", "turn off Generate Mipmaps"},
    {TB_NEED_SRGB, "mipmaps.sRGBTexture", "1", "1", "turn on sRGB"},
    {TB_NEED_LINEAR, "mipmaps.sRGBTexture", "0", "1", "turn off sRGB"},
    {TB_NEED_BILINEAR, "textureSettings.filterMode", "1 2 -1", "1", "set Filter Mode to Bilinear"},
    {TB_NEED_CLAMP, "textureSettings.wrapU", "1 3", "0", "set Wrap Mode to Clamp",
     TB_RULE_PER_AXIS},
    {TB_NEED_CLAMP, "textureSettings.wrapV", "1 3", "0", "set Wrap Mode to Clamp",
     TB_RULE_PER_AXIS},
    {TB_NEED_CLAMP, TB_OLD_WRAP_KEY, "1", "1", "set Wrap Mode to Clamp"},
    {TB_NEED_ANY_SIDE, "nPOTScale", "0", "1", "set Non-Power of 2 to None"},
    {TB_NEED_ALPHA, "alphaUsage", "1", "1", "set Alpha Source to Input Texture Alpha"},
    {TB_NEED_HIDDEN_COLOR, "alphaIsTransparency", "0", "0", "turn off Alpha Is Transparency"},
    /* Default, GUI and Sprite, and what Unity 5 had for the default and for Advanced. */
    {TB_NEED_CHANNELS, "textureType", "0 2 8 -1 5", "0", "set Texture Type to Default",
     TB_RULE_TYPE},
    {TB_NEED_CHANNELS, "textureShape", "1", "1", "set Texture Shape to 2D"},
    {TB_NEED_CHANNELS, "swizzle", NO_SWIZZLE, NO_SWIZZLE, "set Swizzle to R, G, B, A",
     TB_RULE_SWIZZLE},
    {0},
};

static const tb_import_rule unity_platform[] = {
    {TB_NEED_SIZE, "maxTextureSize", NULL, "2048", "raise Max Size", TB_RULE_LIMIT},
    {TB_NEED_CHANNELS, "textureFormat", "-1", "-1", "set Format to Automatic", TB_RULE_FORMAT},
    {TB_NEED_EXACT, "textureFormat", "-1", "-1", "choose an uncompressed Format", TB_RULE_FORMAT},
    {TB_NEED_EXACT, "textureCompression", "0", "1", "set Compression to None", TB_RULE_AUTOMATIC},
    {0},
};

static const tb_import_rule unity_model[] = {
    {TB_NEED_EXACT, "meshes.meshCompression", "0", "0", "set Mesh Compression to Off"},
    {TB_NEED_UV_ORDER, "meshes.swapUVChannels", "0", "0", "turn off Swap UVs"},
    {TB_NEED_UV1, "meshes.generateSecondaryUV", "0", "0", "turn off Generate Lightmap UVs"},
    {TB_NEED_NORMALS, "tangentSpace.normalImportMode", "0", "0", "set Normals to Import"},
    {TB_NEED_SHAPE_NORMALS,
     "tangentSpace.legacyComputeAllNormalsFromSmoothingGroupsWhenMeshHasBlendShapes", "0", "0",
     "turn off Legacy Blend Shape Normals"},
    {TB_NEED_SHAPE_NORMALS, "tangentSpace.blendShapeNormalImportMode", "0 2", "1",
     "set Blend Shape Normals to Import"},
    {TB_NEED_FILE_TANGENTS, "tangentSpace.tangentImportMode", "0", "3", "set Tangents to Import"},
    {TB_NEED_MIKK_TANGENTS, "tangentSpace.tangentImportMode", "3", "3",
     "set Tangents to Calculate Mikktspace"},
    {0},
};

/* glTF and VRM come through plug-ins, none of whose settings harms a bake: glTFast makes lightmap
 * UVs only for a mesh that has no second set. */
static const tb_import_rule unity_plug_in[] = {{0}};

/* In Godot, a shader's uniform sets the wrap, the filter and sRGB. */
static const tb_import_rule godot_texture[] = {
    {TB_NEED_EXACT, "compress/mode", "0 3", "0", "set Compress > Mode to Lossless"},
    {TB_NEED_NO_MIPMAPS, "mipmaps/generate", "false", "false", "turn off Mipmaps > Generate"},
    {TB_NEED_HIDDEN_COLOR, "process/fix_alpha_border", "false", "true",
     "turn off Fix Alpha Border"},
    {TB_NEED_HIDDEN_COLOR, "process/premult_alpha", "false", "false", "turn off Premult Alpha"},
    {TB_NEED_CHANNELS, "process/normal_map_invert_y", "false", "false",
     "turn off Normal Map Invert Y"},
    {TB_NEED_CHANNELS, "process/channel_remap/red", "0", "0", "reset Channel Remap"},
    {TB_NEED_CHANNELS, "process/channel_remap/green", "1", "1", "reset Channel Remap"},
    {TB_NEED_CHANNELS, "process/channel_remap/blue", "2", "2", "reset Channel Remap"},
    {TB_NEED_CHANNELS, "process/channel_remap/alpha", "3", "3", "reset Channel Remap"},
    {TB_NEED_LINEAR_FLOATS, "process/hdr_as_srgb", "false", "false", "turn off HDR as sRGB"},
    {TB_NEED_SIZE, "process/size_limit", "0", "0", "set Size Limit to 0", TB_RULE_LIMIT},
    {TB_NEED_EXACT, "detect_3d/compress_to", "0", "1", "set Detect 3D > Compress To to Disabled"},
    {0},
};

static const tb_import_rule godot_scene[] = {
    /* Where the key is missing Godot takes 1, for FBX2glTF, a program that it does not come with.
     */
    {TB_NEED_IMPORTER, "fbx/importer", "0", "1", "set FBX > Importer to ufbx", TB_RULE_UNTRIED},
    {TB_NEED_MIKK_TANGENTS, "meshes/ensure_tangents", "true", "true", "turn on Ensure Tangents"},
    {TB_NEED_UV1, "meshes/light_baking", "1 0 3", "1", "set Light Baking to Static"},
    {TB_NEED_EXACT, "meshes/force_disable_compression", "true", "false",
     "turn on Force Disable Compression"},
    {0},
};

static const tb_import_rule godot_obj[] = {
    {TB_NEED_EXACT, "force_disable_mesh_compression", "true", "false",
     "turn on Force Disable Mesh Compression"},
    {0},
};

const tb_importer tb_importers[] = {
    {TB_UNITY, false, "png tga exr jpg jpeg bmp psd", "TextureImporter",
     "serializedVersion=11 mipmaps.enableMipMap=1 mipmaps.sRGBTexture=1 "
     "textureSettings.serializedVersion=2 textureSettings.filterMode=1 textureSettings.aniso=1 "
     "textureSettings.mipBias=0 textureSettings.wrapU=0 textureSettings.wrapV=0 "
     "textureSettings.wrapW=0 nPOTScale=1 alphaUsage=1 alphaIsTransparency=0 textureType=0 "
     "textureShape=1",
     unity_texture, unity_platform},
    {TB_UNITY, true, "fbx obj", "ModelImporter",
     "serializedVersion=19301 meshes.globalScale=1 meshes.meshCompression=0 "
     "meshes.swapUVChannels=0 meshes.generateSecondaryUV=0 meshes.useFileUnits=1 "
     "meshes.useFileScale=1 tangentSpace.normalImportMode=0 tangentSpace.tangentImportMode=3",
     unity_model},
    /* Which plug-in is installed is not known, so a new file has only its id. */
    {TB_UNITY, true, "glb gltf vrm pmx", "ScriptedImporter", "", unity_plug_in},
    {TB_GODOT, false, "png tga exr jpg jpeg bmp", "texture",
     "remap.importer=\"texture\" remap.type=\"CompressedTexture2D\" params.compress/mode=0 "
     "params.mipmaps/generate=true",
     godot_texture},
    {TB_GODOT, true, "glb gltf fbx vrm", "scene",
     "remap.importer=\"scene\" remap.importer_version=1 remap.type=\"PackedScene\" "
     "params.meshes/ensure_tangents=true params.meshes/light_baking=1",
     godot_scene},
    {TB_GODOT, true, "obj", "wavefront_obj",
     "remap.importer=\"wavefront_obj\" remap.importer_version=1 remap.type=\"Mesh\" "
     "params.generate_tangents=true",
     godot_obj},
    {0},
};
