// Users' shaders: how long one takes to compile, and how fast two run beside llvmpipe.
#include "io/os/file.h"
#include "mesa.h"
#include "mote/scene.h"
#include "mote/sim.h"
#include "support/race.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define POINTS 262144
#define NEIGHBOURS 16
#define LONG_SHADER_LINES 1000
#define TEXT_SIZE (1 << 16)

// The points stand on a lattice of 64 a side, in order.
#define SCENE                                                                            \
    "mote: 1\n"                                                                          \
    "systems:\n"                                                                         \
    "  - name: points\n"                                                                 \
    "    attributes: {Nebr: \"uint[16]\"}\n"                                             \
    "    emit: [point: {count: 262144, speed: 1, spread: 180}]\n"                        \
    "    init:\n"                                                                        \
    "      - kernel:\n"                                                                  \
    "          name: place\n"                                                            \
    "          code: |\n"                                                                \
    "            vec3 draw() { return vec3(random(), random(), random()); }\n"           \
    "            void main() {\n"                                                        \
    "                uvec3 cell = uvec3(id, id >> 6, id >> 12) & 63u;\n"                 \
    "                P = vec3(cell) + draw() - 32.0;\n"                                  \
    "                for (int k = 0; k < 16; k++) {\n"                                   \
    "                    uvec3 other = cell + uvec3(%d.0 * draw()) - 2u & 63u;\n"        \
    "                    Nebr[TDIndex()][k] = other.x | other.y << 6 | other.z << 12;\n" \
    "                }\n"                                                                \
    "            }\n"                                                                    \
    "    integrator: none\n"                                                             \
    "    update: [kernel: {file: %s}]\n"

// What TouchDesigner puts before a shader: a buffer for each attribute, and checked reads.
static const char prelude[] = MESA_HEADING
    "layout(std430, binding = 0) readonly restrict buffer B0 { vec3 inP[]; };\n"
    "layout(std430, binding = 1) readonly restrict buffer B1 { vec3 inVel[]; };\n"
    "layout(std430, binding = 2) readonly restrict buffer B2 { uint inNebr[]; };\n"
    "layout(std430, binding = 3) writeonly restrict buffer B3 { vec3 P[]; };\n"
    "layout(std430, binding = 4) writeonly restrict buffer B4 { vec3 vel[]; };\n"
    "uint TDIndex() { return gl_GlobalInvocationID.x; }\n"
    "uint TDNumElements() { return 262144u; }\n"
    "vec3 TDIn_P(uint n, uint row) { return inP[min(row, TDNumElements() - 1u)]; }\n"
    "vec3 TDIn_vel(uint n, uint row) { return inVel[min(row, TDNumElements() - 1u)]; }\n"
    "uint TDIn_Nebr(uint n, uint row, uint k) { return inNebr[16u * row + k]; }\n"
    "vec3 TDIn_P() { return inP[TDIndex()]; }\n"
    "vec3 TDIn_vel() { return inVel[TDIndex()]; }\n";

typedef struct trial {
    const char *title;
    const char *shader;
    int reach;      // the side of the cube of cells that neighbours come from
    bool is_a_hash; // which makes the last bits of a sine decide the result
} trial;

static mote_context *context;
static mote_error error;

static mote_effect *load(const char *text, bool is_native) {
    mote_scene_desc desc = mote_scene_defaults();
    desc.text = text;
    desc.native = is_native;
    mote_effect *effect = mote_effect_load(context, FOLDER "scene.yaml", &desc, &error);
    race_require(effect, &error);
    return effect;
}

static void step_mote(void *sim) {
    race_require(mote_sim_step(sim, &error), &error);
}

static void step_mesa(void *unused) {
    (void)unused;
    mesa_run(POINTS);
}

// Lays an attribute out as a buffer has it, `stride` words to a point.
static void interleave(const mote_sim *sim, const char *name, int stride, uint32_t *words) {
    for (int k = 0; k < (stride == NEIGHBOURS ? NEIGHBOURS : 3); k++) {
        char column[32];
        if (stride == NEIGHBOURS)
            snprintf(column, sizeof column, "%s_%d", name, k);
        else
            snprintf(column, sizeof column, "%s.%c", name, "xyz"[k]);

        const uint32_t *values = mote_sim_column(sim, NULL, column);
        for (int i = 0; i < POINTS; i++)
            words[i * stride + k] = values[i];
    }
}

static void prepare_mesa(const trial *run, const mote_sim *sim, uint32_t *words) {
    static char text[TEXT_SIZE];
    file_contents file;
    arena memory = {.context = context, .error = &error};
    snprintf(text, sizeof text, FOLDER "%s", run->shader);
    race_require(mote_read_file(&memory, text, MEBIBYTE, &file, &error), &error);
    snprintf(text, sizeof text, "%s%s", prelude, file.bytes);
    mote_arena_release(&memory);

    const char *problem = mesa_use(text);
    race_demand(!problem, problem);

    static const char *const names[] = {"P", "vel", "Nebr", "P", "vel"};
    for (int i = 0; i < COUNT_OF(names); i++) {
        int stride = i == 2 ? NEIGHBOURS : 4;
        interleave(sim, names[i], stride, words);
        mesa_buffer(i, words, sizeof *words * stride * POINTS);
    }
}

// Both must push the points alike: each the same way, or under a hash equally hard on the whole.
static void check_first_step(const trial *run, mote_sim *sim, uint32_t *words) {
    uint32_t *before = words;
    uint32_t *ours = words + 4 * POINTS;
    uint32_t *theirs = words + 8 * POINTS;
    interleave(sim, "vel", 4, before);
    step_mote(sim);
    step_mesa(NULL);
    interleave(sim, "vel", 4, ours);
    mesa_read(4, theirs, sizeof *words * 4 * POINTS);

    double our_push = 0, their_push = 0, difference = 0;
    for (int i = 0; i < 4 * POINTS; i += 4) {
        double kept = float_of_bits(before[i]) * (run->is_a_hash ? 0.98 : 1.0);
        our_push += fabs(float_of_bits(ours[i]) - kept);
        their_push += fabs(float_of_bits(theirs[i]) - kept);
        difference += fabsf(float_of_bits(ours[i]) - float_of_bits(theirs[i]));
    }
    race_demand(run->is_a_hash ? fabs(our_push - their_push) < 0.05 * their_push
                               : difference < 1e-4 * their_push,
                "mote and llvmpipe disagree");
}

static bool race_shader(const trial *run) {
    static char text[TEXT_SIZE];
    snprintf(text, sizeof text, SCENE, run->reach, run->shader);
    mote_effect *effects[2];
    mote_sim *sims[2];
    for (int i = 0; i < 2; i++) {
        effects[i] = load(text, i == 1);
        sims[i] = mote_sim_create(effects[i], NULL, &error);
        race_require(sims[i], &error);
    }

    uint32_t *words = race_allocate(sizeof *words * NEIGHBOURS * POINTS);
    prepare_mesa(run, sims[0], words);
    check_first_step(run, sims[0], words);
    step_mote(sims[1]);
    race_demand(mote_sim_hash(sims[0]) == mote_sim_hash(sims[1]),
                "native code and the interpreter disagree");
    free(words);

    contender runners[] = {{"mote, interpreter", step_mote, sims[0], 0},
                           {"mote, native", step_mote, sims[1], 0},
                           {"llvmpipe", step_mesa, NULL, 0}};
    race(run->title, runners, COUNT_OF(runners), 12);
    for (int i = 0; i < 2; i++) {
        mote_sim_destroy(sims[i]);
        mote_effect_destroy(effects[i]);
    }

    race_figure("native against llvmpipe", runners[2].seconds / runners[1].seconds, "x");
    return race_at_least("the interpreter against llvmpipe",
                         runners[2].seconds / runners[0].seconds, 2);
}

// A library's worth of distance functions, each with its own numbers, and all of them called. @
// stands for a function's number, and $ for the one before.
#define SHAPE_LINES 20
static const char shape[] =
    "#define SIZE_@ (0.5 + @.0 / 64.0)\n"
    "float shape@(vec3 p, inout Hit hit) {\n"
    "    mat3 turn = TDRotateOnAxis(@.0 * p.y, normalize(vec3(1, 2, @)));\n"
    "    vec3 q = abs(turn * mod(p, 4.0 * SIZE_@)) - SIZE_@;\n"
    "    float d = length(max(q, 0.0)) + min(max(q.x, max(q.y, q.z)), 0.0);\n"
    "    for (int i = 0; i < 3; i++) {\n"
    "        q = q.yzx * 2.0 + sin(q * float(i + @));\n"
    "        d += smoothstep(0.0, 1.0, fract(dot(q, q))) / exp2(float(i));\n"
    "    }\n"
    "    for (int i = 0; i < 100 && d > 0.01; i++)\n"
    "        d *= mix(0.5, 0.9, clamp(TDSimplexNoise(q * d), 0.0, 1.0));\n"
    "    switch (int(d * 900.0) & 3) {\n"
    "    case 0: return hit.distance;\n"
    "    case 1: d = -d; break;\n"
    "    default: d += pow(abs(p.x), SIZE_@);\n"
    "    }\n"
    "    if (d < hit.distance)\n"
    "        hit = Hit(d, reflect(normalize(q), hit.normal));\n"
    "    return d + shape$(p + hit.normal, hit);\n"
    "}\n";

static void compile(void *scene) {
    mote_effect_destroy(load(scene, false));
}

static bool race_compiler(void) {
    static char text[TEXT_SIZE];
    int length = snprintf(text, sizeof text,
                          "mote: 1\nsystems:\n- name: s\n  emit: [point: {count: 1}]\n  update:\n  "
                          "- kernel:\n      code: |\n"
                          "        struct Hit { float distance; vec3 normal; };\n"
                          "        float shape0(vec3 p, inout Hit hit) { return 0.0; }\n");

    int shapes = LONG_SHADER_LINES / SHAPE_LINES;
    for (int i = 1; i <= shapes; i++) {
        for (const char *at = shape; *at; at++) {
            if (at == shape || at[-1] == '\n')
                length += snprintf(text + length, sizeof text - length, "        ");
            if (*at == '@' || *at == '$')
                length +=
                    snprintf(text + length, sizeof text - length, "%d", *at == '@' ? i : i - 1);
            else
                text[length++] = *at;
        }
    }
    snprintf(text + length, sizeof text - length,
             "        void main() { Hit hit = Hit(9.0, vel); P.x += shape%d(P, hit); }\n", shapes);

    contender runner = {"mote, from the scene's text to an effect", compile, text, 0};
    race("Compiling a shader of 1,000 lines", &runner, 1, 4);
    return race_at_most("of the 50 ms allowed", runner.seconds / 0.05, 1);
}

// The one argument, if there is one, is the number of threads.
int main(int count, char **arguments) {
    static const trial trials[] = {
        {"Flocking, 262,144 points with 16 neighbours from nearby rows", "flock.glsl", 5, false},
        {"Flocking, with the neighbours from any rows", "flock.glsl", 64, false},
        {"Noise from 96 sine hashes, 262,144 points", "sin_hash.glsl", 5, true},
    };

    mote_context_desc desc = race_context_desc(count > 1 ? (int)strtol(arguments[1], NULL, 10) : 0);
    context = mote_context_create(&desc, &error);
    race_require(context, &error);

    const char *problem = mesa_open(mote_context_threads(context));
    race_demand(!problem, problem);
    printf("Threads for each: %d\n", mote_context_threads(context));

    bool met = race_compiler();
    for (int i = 0; i < COUNT_OF(trials); i++)
        met &= race_shader(&trials[i]);
    mote_context_destroy(context);
    return !met;
}
