// Reads the typed arrays in a glTF's buffers.
#include "io/mesh/gltf/gltf.h"

// As OpenGL numbers them. glTF itself has no signed 32-bit type, but Draco's output does.
enum {
    TYPE_BYTE = 5120,
    TYPE_UNSIGNED_BYTE,
    TYPE_SHORT,
    TYPE_UNSIGNED_SHORT,
    TYPE_INT,
    TYPE_UNSIGNED_INT,
    TYPE_FLOAT
};

static int size_of(int type) {
    return type >= TYPE_INT ? 4 : type >= TYPE_SHORT ? 2 : 1;
}

static bool is_signed(int type) {
    return type == TYPE_BYTE || type == TYPE_SHORT || type == TYPE_INT;
}

static double read_component(const char *bytes, int type) {
    if (type == TYPE_FLOAT)
        return float_of_bits(little_endian(bytes, 4));

    uint32_t bits = little_endian(bytes, size_of(type));
    int unused = 32 - 8 * size_of(type);
    return is_signed(type) ? (double)((int32_t)(bits << unused) >> unused) : (double)bits;
}

static int read_type(gltf *file, const json_t *of) {
    return (int)mote_json_whole(&file->json, of, "componentType", TYPE_BYTE, TYPE_FLOAT, REQUIRED);
}

static int read_width(gltf *file, const json_t *of) {
    static const char *const names[MAX_COMPONENTS + 1] = {
        [1] = "SCALAR", [2] = "VEC2", [3] = "VEC3", [4] = "VEC4", [16] = "MAT4"};
    const char *name = mote_json_text(&file->json, of, "type", "");
    for (int width = 1; width <= MAX_COMPONENTS; width++)
        if (names[width] && same_text(names[width], name))
            return width;
    return 0;
}

// `stride` comes as the size of an element.
static const char *find_elements(gltf *file, const json_t *user, uint32_t count, size_t *stride) {
    uint64_t size = *stride;
    uint64_t offset = (uint64_t)mote_json_whole(&file->json, user, "byteOffset", 0, UINT32_MAX, 0);
    span view;
    if (!mote_gltf_view(file, user, &view, stride))
        return NULL;

    *stride = *stride ? *stride : (size_t)size;
    uint64_t end = offset + (count ? (uint64_t)*stride * (count - 1) + size : 0);
    if (*stride >= size && end <= (uint64_t)(view.end - view.start))
        return view.start + offset;

    mote_json_fail(&file->json, "an accessor of %u elements does not fit its buffer view", count);
    return NULL;
}

static uint32_t sparse_index(const accessor *from, uint32_t place) {
    int size = size_of(from->sparse_index_type);
    return little_endian(from->sparse_indices + (size_t)place * size, size);
}

static bool open_sparse(gltf *file, const json_t *sparse, accessor *opened) {
    json_reader *json = &file->json;
    const json_t *indices = json_map(json, sparse, "indices");
    uint32_t count = (uint32_t)mote_json_whole(json, sparse, "count", 0, opened->count, REQUIRED);
    opened->sparse_index_type = read_type(file, indices);

    size_t index_size = (size_t)size_of(opened->sparse_index_type);
    size_t value_size = (size_t)size_of(opened->type) * opened->width;
    opened->sparse_indices = find_elements(file, indices, count, &index_size);
    opened->sparse_values =
        find_elements(file, json_map(json, sparse, "values"), count, &value_size);
    if (json->has_failed)
        return false;

    for (uint32_t i = 0; i < count; i++)
        if (sparse_index(opened, i) >=
            (i + 1 < count ? sparse_index(opened, i + 1) : opened->count))
            return mote_json_fail(json, "a sparse accessor's indices must rise, up to its count");
    opened->sparse_count = count;
    return true;
}

bool mote_open_accessor(gltf *file, const json_t *from, const char *key, uint32_t widths,
                        accessor *opened) {
    json_reader *json = &file->json;
    const json_t *given = gltf_link(file, from, key, "accessors");
    *opened = (accessor){.unit = 1};
    if (!given)
        return !json->has_failed;

    opened->count = (uint32_t)mote_json_whole(json, given, "count", 0, UINT32_MAX, REQUIRED);
    opened->type = read_type(file, given);
    opened->width = read_width(file, given);
    if (!(widths & WIDTH(opened->width)))
        return mote_json_fail(json, "the accessor of \"%s\" has the wrong \"type\"", key);

    // Colours and weights are fractions, even if an exporter forgets to say so.
    bool is_fraction = json_is_true(json_object_get(given, "normalized")) ||
                       starts_with(key, "COLOR") || starts_with(key, "WEIGHTS");
    if (is_fraction && opened->type != TYPE_FLOAT)
        opened->unit = ldexp(1, 8 * size_of(opened->type) - is_signed(opened->type)) - 1;

    opened->stride = (size_t)size_of(opened->type) * opened->width;
    if (mote_json_member(json, given, "bufferView", JSON_REAL))
        opened->bytes = find_elements(file, given, opened->count, &opened->stride);

    const json_t *sparse = json_map(json, given, "sparse");
    return !json->has_failed && (!sparse || open_sparse(file, sparse, opened));
}

// Integers stay as normalised as the accessor says.
void mote_replace_values(accessor *opened, const void *values, bool are_floats, uint32_t count) {
    *opened = (accessor){.count = count,
                         .width = opened->width,
                         .type = are_floats ? TYPE_FLOAT : TYPE_INT,
                         .unit = are_floats ? 1 : opened->unit,
                         .bytes = values,
                         .stride = sizeof(float) * opened->width};
}

static const char *find_element(const accessor *from, uint32_t index) {
    for (uint32_t low = 0, high = from->sparse_count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (sparse_index(from, middle) == index)
            return from->sparse_values + (size_t)middle * size_of(from->type) * from->width;
        if (sparse_index(from, middle) < index)
            low = middle + 1;
        else
            high = middle;
    }
    return from->bytes ? from->bytes + index * from->stride : NULL;
}

void mote_read_element(const accessor *from, uint32_t index, double *values) {
    const char *bytes = find_element(from, index);
    for (int k = 0; k < from->width; k++) {
        values[k] = bytes ? read_component(bytes + k * size_of(from->type), from->type) : 0;
        if (from->unit > 1)
            values[k] = MAX(values[k] / from->unit, -1);
    }
}
