// Puts the bindings of mote's shaders in front of their translation into WGSL.
#include "device/webgpu/translate.h"

_Static_assert(GPU_MAX_ARGUMENTS == 4 * 64 && GPU_MAX_CONSTANTS == 4 * 1024,
               "compute.wgsl declares these");

static void write_banks(string_builder *text, int banks) {
    for (int i = 1; i < banks; i++)
        mote_string_line(
            text, "@group(0) @binding(%d) var<storage, read_write> bank%d: array<u32>;", i, i);

    // The last bank needs no test.
    mote_string_line(text, "fn load_word(bank: u32, at: u32) -> u32 {");
    for (int i = 1; i < banks - 1; i++)
        mote_string_line(text, "if bank == %du { return bank%d[at]; }", i, i);
    if (banks > 1)
        mote_string_line(text, "return bank%d[at]; }", banks - 1);
    else
        mote_string_line(text, "return 0u; }");

    mote_string_line(text, "fn store_word(bank: u32, at: u32, word: u32) {");
    for (int i = 1; i < banks - 1; i++)
        mote_string_line(text, "if bank == %du { bank%d[at] = word; } else", i, i);
    if (banks > 1)
        mote_string_line(text, "{ bank%d[at] = word; }", banks - 1);
    mote_string_line(text, "}");
}

const char *mote_translate_compute(arena *memory, const char *text, int banks) {
    string_builder wgsl = {.memory = memory};
    mote_string_print(&wgsl, "%s", mote_find_shader("compute.wgsl")->text);
    write_banks(&wgsl, banks);
    mote_write_wgsl(&wgsl, &(source){.name = "shader", .text = text, .length = strlen(text)},
                    WGSL_COMPUTE);
    return wgsl.failed ? NULL : wgsl.bytes;
}

// Defines what webgpu_stages.glsl declares.
static void write_textures(string_builder *text, const sampler_list *samplers) {
    static const char *const types[] = {[SAMPLER_PLAIN] = "2d",
                                        [SAMPLER_MULTISAMPLED] = "multisampled_2d",
                                        [SAMPLER_ARRAY] = "2d_array"};
    mote_string_line(text, "fn discard_fragment() { discard; }");
    mote_string_line(text, "@group(0) @binding(1) var linear: sampler;");

    for (int i = 0; i < samplers->count; i++) {
        const shader_sampler *sampler = &samplers->items[i];
        mote_string_line(text, "@group(0) @binding(%d) var image%d: texture_%s<f32>;",
                         FIRST_TEXTURE_BINDING + i, i, types[sampler->kind]);
        mote_string_line(text,
                         sampler->kind == SAMPLER_ARRAY
                             ? "fn filter_%s(at: vec3<f32>, level: f32) -> vec4<f32> { return "
                               "textureSampleLevel(image%d, linear, at.xy, i32(at.z), level); }"
                             : "fn fetch_%s(at: vec2<i32>, part: i32) -> vec4<f32> { return "
                               "textureLoad(image%d, at, part); }",
                         sampler->name, i);
        mote_string_line(
            text, "fn size_%s() -> vec2<i32> { return vec2<i32>(textureDimensions(image%d)); }",
            sampler->name, i);
    }
}

const char *mote_translate_stage(arena *memory, const char *text, const sampler_list *samplers,
                                 wgsl_stage stage) {
    string_builder glsl = {.memory = memory}, wgsl = {.memory = memory};
    mote_string_print(&glsl, "#define %s\n%s", stage == WGSL_VERTEX ? "VERTEX" : "FRAGMENT", text);
    if (glsl.failed)
        return NULL;

    mote_string_line(&wgsl, "@group(0) @binding(0) var<uniform> arguments: array<vec4<u32>, %d>;",
                     GPU_MAX_ARGUMENTS / 4);
    if (stage == WGSL_FRAGMENT)
        write_textures(&wgsl, samplers);
    mote_write_wgsl(&wgsl, &(source){.name = "shader", .text = glsl.bytes, .length = glsl.length},
                    stage);
    return wgsl.failed ? NULL : wgsl.bytes;
}
