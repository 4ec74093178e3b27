// Searches a list of colliders for the first that stops each point. collide/list.h explains the
// broad phase, and collide/gpu/list_search.glsl is the version for a GPU.
#include "base/simd/lanes.h"
#include "collide/parts.h"
#include "collide/searches.h"

#define MESHES_AT_ONCE 64
#define ROWS_AT_ONCE 32 // in the broad phase

enum {
    INPUT_FROM,
    INPUT_TO = INPUT_FROM + 3,
    INPUT_RADIUS = INPUT_TO + 3,
    INPUT_SHARE,
    INPUT_LEFT,
    INPUT_ROUND,
    INPUT_SKIPPED,
    INPUT_LAYERS
};

enum {
    OUTPUT_UP,
    OUTPUT_HEIGHT = OUTPUT_UP + 3,
    OUTPUT_START,
    OUTPUT_RECORD = OUTPUT_START + 3
};

// Meshes are searched faster many at a time, so those that points come near wait here.
typedef struct mesh_queue {
    int count;
    int rows[MESHES_AT_ONCE];
    int records[MESHES_AT_ONCE];
    uint32_t inputs[MESH_INPUTS][MESHES_AT_ONCE];
} mesh_queue;

typedef struct list_job {
    Words list;
    Words shapes;
    const void *const *inputs;
    void *const *outputs;
    mesh_queue meshes;
} list_job;

FORCE_INLINE float float_in(const void *array, int row) {
    return ((const float *)array)[row];
}

FORCE_INLINE int int_in(const void *array, int row) {
    return ((const int32_t *)array)[row];
}

FORCE_INLINE vec3 vector_in(const void *const *arrays, int row) {
    return vec3(float_in(arrays[0], row), float_in(arrays[1], row), float_in(arrays[2], row));
}

FORCE_INLINE void store_vector(void *const *arrays, int row, vec3 value) {
    ((float *)arrays[0])[row] = value.x;
    ((float *)arrays[1])[row] = value.y;
    ((float *)arrays[2])[row] = value.z;
}

FORCE_INLINE Probe probe_at(const list_job *job, int row) {
    return (Probe){
        vector_in(job->inputs + INPUT_FROM, row), vector_in(job->inputs + INPUT_TO, row),
        float_in(job->inputs[INPUT_RADIUS], row), float_in(job->inputs[INPUT_SHARE], row),
        float_in(job->inputs[INPUT_LEFT], row),   int_in(job->inputs[INPUT_ROUND], row)};
}

// The outputs hold each row's first contact so far.
FORCE_INLINE void offer(const list_job *job, int row, Touch touch, vec3 to) {
    const void *const *found = (const void *const *)job->outputs;
    float record = float_in(found[OUTPUT_RECORD], row);
    if (!touch.isFound)
        return;

    if (record >= 0) {
        Touch best = {true,
                      (int)record,
                      vector_in(found + OUTPUT_START, row),
                      {vector_in(found + OUTPUT_UP, row), float_in(found[OUTPUT_HEIGHT], row)}};
        if (!comesBefore(touch, best, to))
            return;
    }

    store_vector(job->outputs + OUTPUT_UP, row, touch.plane.up);
    store_vector(job->outputs + OUTPUT_START, row, touch.start);
    ((float *)job->outputs[OUTPUT_HEIGHT])[row] = touch.plane.height;
    ((float *)job->outputs[OUTPUT_RECORD])[row] = (float)touch.record;
}

static void search_meshes(list_job *job) {
    mesh_queue *queue = &job->meshes;
    float planes[4][MESHES_AT_ONCE];
    void *outputs[] = {planes[0], planes[1], planes[2], planes[3]};
    const void *inputs[MESH_INPUTS];
    for (int k = 0; k < MESH_INPUTS; k++)
        inputs[k] = queue->inputs[k];
    for (int i = queue->count; i % LANE_COUNT; i++)
        for (int k = 0; k < MESH_INPUTS; k++)
            queue->inputs[k][i] = bits_of_float(-1);
    LANES_NAME(mote_search_mesh)(&job->shapes, inputs, outputs, queue->count);

    for (int i = 0; i < queue->count; i++) {
        Plane found = {{planes[0][i], planes[1][i], planes[2][i]}, planes[3][i]};
        if (!(found.height < FAR))
            continue;

        Words record = recordOf(job->list, queue->records[i]);
        Probe probe = probe_at(job, queue->rows[i]);
        float scale = floatAt(record, RECORD_SIZE);
        float give = meshGive(job->shapes + intAt(record, RECORD_TREE), scale,
                              probe.radius + floatAt(record, RECORD_POINT_RADIUS));
        found = leaveMesh(scale, floatAt(queue->inputs[MESH_RADIUS], i), found);
        offer(job, queue->rows[i],
              leaveRecord(job->list, queue->records[i], probe, startOf(record, probe), found, give),
              probe.to);
    }
    queue->count = 0;
}

static void queue_mesh(list_job *job, int row, int index, Sweep sweep) {
    mesh_queue *queue = &job->meshes;
    Words record = recordOf(job->list, index);
    MeshSweep entered =
        enterMesh(job->shapes + intAt(record, RECORD_TREE), floatAt(record, RECORD_SIZE),
                  floatAt(record, RECORD_SIDE), sweep);
    const float floats[] = {entered.from.x, entered.from.y, entered.from.z, entered.to.x,
                            entered.to.y,   entered.to.z,   entered.radius, entered.skin,
                            entered.reach,  entered.side};

    int at = queue->count++;
    queue->rows[at] = row;
    queue->records[at] = index;
    queue->inputs[MESH_TREE][at] = record[RECORD_TREE];
    queue->inputs[MESH_LOOKS_BACK][at] = entered.looksBack;
    for (int k = 0; k < COUNT_OF(floats); k++)
        queue->inputs[MESH_FROM + k][at] = bits_of_float(floats[k]);
    if (queue->count == MESHES_AT_ONCE)
        search_meshes(job);
}

NEVER_INLINE Plane sweep_field(Shape shape, Sweep sweep) {
    return sweepField(shape, sweep);
}

FORCE_INLINE void try_record(list_job *job, int row, int index) {
    Words record = recordOf(job->list, index);
    Probe probe = probe_at(job, row);
    if (!isWanted(record, int_in(job->inputs[INPUT_LAYERS], row), probe.round,
                  index == int_in(job->inputs[INPUT_SKIPPED], row)))
        return;

    vec3 start = startOf(record, probe);
    Sweep sweep = enterRecord(record, probe, start);
    Shape shape = shapeOf(record, job->shapes);
    if (intAt(record, RECORD_TREE) != NO_DATA)
        queue_mesh(job, row, index, sweep);
    if (shape.kind == SHAPE_MESH)
        return;

    bool is_field = shape.kind > SHAPE_MESH;
    Plane plane = is_field ? sweep_field(shape, sweep) : sweepConvex(shape, sweep);
    offer(job, row,
          leaveRecord(job->list, index, probe, start, plane, is_field ? fieldGive(shape) : 0),
          probe.to);
}

// Stores from `place` on where each lane's six masks start, as sliceAt and maskAt have it. Returns
// a bit for each lane that asks for a search, and whose path comes near the list's bounds.
FORCE_INLINE uint32_t find_masks(const list_job *job, int row, int32_t masks[6][ROWS_AT_ONCE],
                                 int place) {
    Words list = job->list;
    vint is_near =
        vi_less(vi_set(UINT32_MAX), vi_load((const int32_t *)job->inputs[INPUT_ROUND] + row));
    if (!vi_lane_bits(is_near))
        return 0;

    vfloat ends[3][2];
    vfloat extent = vf_set(0);
    UNROLL
    for (int axis = 0; axis < 3; axis++) {
        vfloat from = vf_load((const float *)job->inputs[INPUT_FROM + axis] + row);
        vfloat to = vf_load((const float *)job->inputs[INPUT_TO + axis] + row);
        ends[axis][0] = vf_max(from, to);
        ends[axis][1] = vf_min(from, to);
        extent = vf_max(extent, vf_max(ends[axis][0], vf_neg(ends[axis][1])));
    }

    vfloat reach = vf_mul_add(extent, vf_set(BOUNDS_MARGIN),
                              vf_load((const float *)job->inputs[INPUT_RADIUS] + row));
    vfloat last_slice = vf_set((float)(intAt(list, LIST_SLICES) - 1));
    UNROLL
    for (int axis = 0; axis < 3; axis++) {
        ends[axis][0] = vf_add(ends[axis][0], reach);
        ends[axis][1] = vf_sub(ends[axis][1], reach);
        is_near =
            vi_and(is_near, vf_less_equal(vf_set(floatAt(list, LIST_MIN + axis)), ends[axis][0]));
        is_near =
            vi_and(is_near, vf_less_equal(ends[axis][1], vf_set(floatAt(list, LIST_MAX + axis))));

        UNROLL
        for (int end = 0; end < 2; end++) {
            vfloat slice = vf_sub(ends[axis][end], vf_set(floatAt(list, LIST_SLICE_START + axis)));
            slice = vf_mul(slice, vf_set(floatAt(list, LIST_SLICE_SCALE + axis)));
            vint offset = vi_mul(vf_to_int(vf_clamp(slice, vf_set(0), last_slice)),
                                 vi_set(list[LIST_MASK_WORDS]));
            vi_store(masks[2 * axis + end] + place,
                     vi_add(offset, vi_set((uint32_t)maskAt(list, axis, end, 0))));
        }
    }
    return vi_lane_bits(is_near);
}

// Points that are near a collider are few and scattered, so they are gathered without a branch, 64
// colliders at a time, and then tried.
#define CANDIDATES_AT_ONCE 128

typedef struct candidates {
    uint64_t records;
    int first; // the record of the lowest bit
    int row;
} candidates;

static void try_candidates(list_job *job, const candidates *found, int count) {
    for (const candidates *each = found; each < found + count; each++) {
        for (uint64_t bits = each->records; bits; bits &= bits - 1) {
            int bit = (uint32_t)bits ? lowest_bit((uint32_t)bits)
                                     : 32 + lowest_bit((uint32_t)(bits >> 32));
            try_record(job, each->row, each->first + bit);
        }
    }
}

FORCE_INLINE uint64_t common_bits(Words masks, int32_t starts[6][ROWS_AT_ONCE], int lane) {
    uint64_t common = UINT64_MAX;
    UNROLL
    for (int k = 0; k < 6; k++) {
        uint64_t bits;
        memcpy(&bits, masks + starts[k][lane], sizeof bits);
        common &= bits;
    }
    return common;
}

void LANES_NAME(mote_search_list)(const uint32_t *const *tables, const void *const *inputs,
                                  void *const *outputs, int count) {
    list_job job;
    job.list = tables[0];
    job.shapes = tables[1];
    job.inputs = inputs;
    job.outputs = outputs;
    job.meshes.count = 0;
    for (int k = 0; k < OUTPUT_RECORD; k++)
        memset(outputs[k], 0, ROUND_UP(count, LANE_COUNT) * sizeof(float));
    float *records_found = outputs[OUTPUT_RECORD];
    for (int row = 0; row < count; row += LANE_COUNT)
        vf_store(records_found + row, vf_set(-1.0f));

    candidates found[CANDIDATES_AT_ONCE + ROWS_AT_ONCE];
    int found_count = 0;
    int used_words = intAt(job.list, LIST_USED_WORDS);
    for (int first = 0; first < count; first += ROWS_AT_ONCE) {
        int32_t masks[6][ROWS_AT_ONCE];
        uint32_t rows = 0;
        for (int row = 0; row < MIN(count - first, ROWS_AT_ONCE); row += LANE_COUNT)
            rows |= find_masks(&job, first + row, masks, row) << row;

        for (int word = 0; rows && word < used_words; word += 2) {
            for (uint32_t left = rows; left; left &= left - 1) {
                int row = lowest_bit(left);
                uint64_t records = common_bits(job.list + word, masks, row);
                found[found_count] = (candidates){records, 32 * word, first + row};
                found_count += records != 0;
            }
            if (found_count >= CANDIDATES_AT_ONCE) {
                try_candidates(&job, found, found_count);
                found_count = 0;
            }
        }
    }

    try_candidates(&job, found, found_count);
    if (job.meshes.count > 0)
        search_meshes(&job);
}
