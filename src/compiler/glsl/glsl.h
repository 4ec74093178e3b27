// The GLSL front end: source to a checked syntax tree, and that tree into the IR.
//
// It knows nothing of scenes. Its host says which names exist outside the shader, and supplies
// their values.
#pragma once

#include "compiler/glsl/types.h"
#include "compiler/ir/ir.h"
#include "data/grid.h"
#include "data/scatter.h"

typedef enum storage {
    STORAGE_LOCAL,
    STORAGE_GLOBAL,
    STORAGE_UNIFORM,   // declared by the shader, and given by the host
    STORAGE_EXTERNAL,  // declared and given by the host
    STORAGE_ATTRIBUTE, // an external that belongs to the point: TDIn_X() reads it, X[i] writes it
    STORAGE_INPUT,     // an attribute of other points, which TDIn_X(input, row) reads
} storage;

// Of a global in a vertex or fragment shader.
typedef enum stage_role {
    ROLE_NONE,
    ROLE_INPUT,
    ROLE_OUTPUT,
} stage_role;

typedef struct glsl_variable {
    const char *name;
    const glsl_type *type;
    storage storage;
    int handle; // the host's; names with one handle are one variable
    int input;  // from 1, with STORAGE_INPUT
    bool read_only;
    bool is_precise;
    bool is_shared;   // among the threads of a work group
    bool is_constant; // `const`, with an initialiser that needs no point
    bool is_input;    // of a parameter
    bool is_output;
    stage_role role;
    const char *interpolation; // "flat", "centroid", "sample" or NULL
    struct glsl_expression *initializer;
    const uint32_t *default_bits; // of a uniform with an initialiser
    int number;                   // among all of the shader's variables

    source_location where;      // its declaration; for the host's, its first use
    source_location written_at; // nowhere, if it is never written
    bool is_used;
} glsl_variable;

typedef struct glsl_external {
    const char *name;
    const glsl_type *type;
    storage storage;
    int handle;
    bool read_only;
    int input;
} glsl_external;

typedef struct glsl_environment {
    const glsl_external *externals; // of two with one name, the first counts
    int external_count;

    // The text that an #include names; NULL after reporting an error.
    const source *(*include)(void *user, const char *name, source_location where);
    void *user;
    int extra_input_count;
    effort *effort;
    int dimension_count;  // TouchDesigner's; with 0, the points are one list
    bool has_work_groups; // globals may be `shared`; such a shader cannot be lowered
    bool is_stage;        // globals may be `in` or `out`; likewise
} glsl_environment;

typedef struct glsl_shader {
    LIST(glsl_variable *) globals; // its own, and those of the host's that it uses
    int variable_count;
    int function_count;
    int loop_count;
    source_location raised_at;   // nowhere, if it raises no event
    source_location searches_at; // nowhere, if it has no loop over neighbours
    int searched_input;
    const struct glsl_function *main;
    const struct glsl_expression *result; // in place of main, for a lone expression
    const glsl_type *result_type;

    // How many more times main runs. Each run goes on from the last one's outputs, and has the
    // same inputs as the first.
    int repeats;
} glsl_shader;

// Each returns NULL after reporting to the arena's error. The sources must outlive the shader.
glsl_shader *mote_glsl_parse(arena *memory, const source *text,
                             const glsl_environment *environment);

// A lone expression, converted to `type` unless that is NULL.
glsl_shader *mote_glsl_parse_expression(arena *memory, const source *text,
                                        const glsl_environment *environment, const glsl_type *type);

// The texels of a sampler2D or sampler3D, with x changing fastest.
typedef struct glsl_texture {
    int tables[4]; // one for each channel, for IR_FETCH
    int size[3];
    int wrap; // 0 clamps, 1 repeats, 2 mirrors and 3 has zeros outside
    bool is_nearest;
    float bounds[2][3]; // the corners of the space that it fills

    // Of an image sequence, whose frames follow one another in the tables; else 0.
    int frame_count;
    float fps;
    bool loops;

    // Whether it is a system's attribute, in place of `tables`; and that system's grid, if any.
    bool is_attribute;
    const mote_grid_info *grid;
} glsl_texture;

// Another cell of the point's own grid.
typedef struct glsl_cell {
    int offset[3]; // from the point's own; or else, if all are 0:
    ir_value row;
    int level_change; // 1 for the next coarser level, and -1 for the next finer
} glsl_cell;

// A function that fails reports its error, and sets the builder's `failed`.
typedef struct glsl_host glsl_host;
struct glsl_host {
    void (*read)(glsl_host *host, const glsl_variable *variable, ir_value *values);
    void (*write)(glsl_host *host, const glsl_variable *variable, const ir_value *values);
    void (*gather)(glsl_host *host, const glsl_variable *attribute, ir_value row, ir_value *values);
    void (*sample)(glsl_host *host, int gradient, ir_value coordinate, ir_value *color);
    ir_value (*evaluate)(glsl_host *host, int formula, const ir_value *at);
    const glsl_texture *(*texture)(glsl_host *host, int sampler);
    ir_value (*count)(glsl_host *host, ir_value input); // of that input's points

    // From this point to that row of the searched input.
    void (*offset)(glsl_host *host, ir_value row, ir_value offset[3]);

    // Both masks have a bit for each event: `events` that this point raises, and `possible` that
    // any point might.
    void (*raise)(glsl_host *host, ir_value events, uint32_t possible);

    // Keeps a copy of the words, and returns the number of that table for IR_FETCH.
    int (*tabulate)(glsl_host *host, const uint32_t *words, int count);

    // Of a sampler that is an attribute: four channels, and what to add to its bounds.
    void (*texel)(glsl_host *host, int sampler, ir_value row, ir_value *channels);
    void (*texture_origin)(glsl_host *host, ir_value *origin);
    void (*scatter)(glsl_host *host, int sampler, scatter_kind kind, ir_value row,
                    const ir_value *values, int count);

    // Of a sampler in an image pass: four channels at two whole coordinates.
    void (*pixel)(glsl_host *host, int sampler, const ir_value *at, ir_value *channels);

    // Replaces a component of an attribute with another cell's. False if `value` is no such thing.
    bool (*read_cell)(glsl_host *host, glsl_cell cell, ir_value *value);
    const mote_grid_info *grid; // NULL unless the point is a cell of it
    int level;
    int dimensions[3]; // the extents of the environment's dimensions

    ir_value random_key; // differs between points, and between runs of shaders
    ir_value time_high;  // the time is the sum of these two
    ir_value time_low;
    float loop_seconds; // after which the time starts again, or 0
    ir_value killed;    // kill() adds to this condition
    int repeat;         // during `read`: how many runs of main have gone before
};

// Appends the shader to a function, with its calls inlined. It reads all that the host gives
// first, and writes attributes last. `result` takes a lone expression's value.
bool mote_glsl_lower(const glsl_shader *shader, ir_builder *ir, glsl_host *host, ir_value *result);
