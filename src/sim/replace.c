// Puts the host's images and meshes into a sim's own copies of its effect's tables.
#include "mote/replace.h"

#include "base/simd/float_mode.h"
#include "base/suggest.h"
#include "effect/assets/shape_files.h"
#include "effect/assets/shape_tables.h"
#include "math/color.h"
#include "math/components.h"
#include "sim/colliders/state.h"

static int table_length(const mote_sim *sim, int number) {
    return sim->effect->tables.items[number - FIRST_TABLE].count;
}

bool mote_own_tables(mote_sim *sim, const int *numbers, int count) {
    if (!sim->own_tables)
        sim->own_tables = NEW_ARRAY(&sim->memory, own_table, sim->effect->tables.count);

    for (int i = 0; sim->own_tables && i < count; i++) {
        own_table *own = &sim->own_tables[numbers[i] - FIRST_TABLE];
        int length = table_length(sim, numbers[i]);
        if (!own->words && !(own->words = NEW_ARRAY(&sim->memory, uint32_t, length)))
            return false;
        if (!own->is_used)
            memcpy(own->words, table_words(sim, numbers[i]), length * sizeof(uint32_t));
        own->is_used = true;
        own->version++;
    }
    return sim->own_tables != NULL;
}

void mote_forget_own_tables(mote_sim *sim) {
    for (int i = 0; sim->own_tables && i < sim->effect->tables.count; i++) {
        sim->own_tables[i].version += sim->own_tables[i].is_used;
        sim->own_tables[i].is_used = false;
    }
}

// The next use of `file` after `last`, or the first; NULL if there is none.
static const replaceable *next_use(const mote_sim *sim, const char *file, bool is_surface,
                                   const replaceable *last) {
    const replaceable *all = sim->effect->replaceables.items;
    for (int i = last ? (int)(last - all) + 1 : 0; i < sim->effect->replaceables.count; i++)
        if (all[i].kind != REPLACEABLE_DEPTHS &&
            (all[i].kind == REPLACEABLE_SURFACE) == is_surface &&
            (!file || same_text(all[i].file, file)))
            return &all[i];
    return NULL;
}

#define EACH_USE(use, file, is_surface) \
    for (const replaceable *use = NULL; (use = next_use(sim, file, is_surface, use));)

static bool check_file(const mote_sim *sim, const char *file, bool is_surface, mote_error *error) {
    if (!sim || !file)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "the sim or the file's name is NULL");
    if (next_use(sim, file, is_surface, NULL))
        return true;

    suggestion search = {.wrong = file};
    EACH_USE(use, NULL, is_surface)
    mote_suggest(&search, use->file);
    return FAIL(error, MOTE_ERROR_ARGUMENT, "no %s is the file \"%s\"%s",
                is_surface ? "emitter's surface" : "sampler2D or height map", file,
                mote_suggestion_hint(&search));
}

// Images

static int channel_count(const mote_image *image) {
    return image->format == MOTE_PIXEL_RGBA8 ? 4 : image->format == MOTE_PIXEL_RGB8 ? 3 : 1;
}

static float pixel_value(const mote_image *image, size_t pixel, int channel) {
    int count = channel_count(image);
    if (channel == 3 && count < 4)
        return 1;
    if (image->format == MOTE_PIXEL_GRAY_FLOAT)
        return ((const float *)image->pixels)[pixel];
    if (image->format == MOTE_PIXEL_GRAY16)
        return (float)((const uint16_t *)image->pixels)[pixel] / 65535;
    return (float)((const uint8_t *)image->pixels)[count * pixel + channel % count] / 255;
}

// A table's first row is the image's last.
static void copy_channel(const mote_image *image, int channel, bool is_srgb, float *to) {
    for (int y = image->height - 1; y >= 0; y--) {
        for (int x = 0; x < image->width; x++) {
            float value = pixel_value(image, (size_t)y * image->width + x, channel);
            *to++ = is_srgb && channel < 3 ? mote_srgb_to_linear(value) : value;
        }
    }
}

static bool has_channel(const mote_sim *sim, const replaceable *use, int channel) {
    return table_length(sim, use->tables[channel]) == use->size[0] * use->size[1] &&
           (channel == 0 || use->tables[channel] != use->tables[0]);
}

static bool check_image(const mote_sim *sim, const replaceable *use, const mote_image *image,
                        mote_error *error) {
    if (image->width != use->size[0] || image->height != use->size[1])
        return FAIL(error, MOTE_ERROR_ARGUMENT, "\"%s\" has %d x %d pixels, and this image %d x %d",
                    use->file, use->size[0], use->size[1], image->width, image->height);

    for (int k = 0; use->kind == REPLACEABLE_SAMPLER && k < channel_count(image); k++)
        if (!has_channel(sim, use, k))
            return FAIL(error, MOTE_ERROR_ARGUMENT, "this image has %s, which \"%s\" has not",
                        k == 3 ? "alpha" : "colours", use->file);

    for (int i = 0; image->format == MOTE_PIXEL_GRAY_FLOAT && i < image->width * image->height; i++)
        if (!isfinite(pixel_value(image, (size_t)i, 0)))
            return FAIL(error, MOTE_ERROR_ARGUMENT, "pixel %d, %d is not finite", i % image->width,
                        i / image->width);
    return true;
}

static void fill_image(mote_sim *sim, const replaceable *use, const mote_image *image) {
    if (use->kind == REPLACEABLE_SAMPLER) {
        for (int k = 0; k < 4; k++)
            if (has_channel(sim, use, k))
                copy_channel(image, k, use->is_srgb, own_floats(sim, use->tables[k]));
        return;
    }

    float *field = own_floats(sim, use->tables[0]) + use->offset;
    copy_channel(image, 0, false, field + FIELD_TEXELS);
    field[FIELD_MAX + 1] =
        mote_measure_heights(field + FIELD_TEXELS, use->size, field + FIELD_STEEPEST);
    for (int i = 0; i < sim->effect->colliders.count; i++)
        sim->colliders->colliders[i].has_record = false;
}

bool mote_sim_replace_image(mote_sim *sim, const char *file, const mote_image *image,
                            mote_error *error) {
    if (!check_file(sim, file, false, error))
        return false;
    if (!image || !image->pixels || (unsigned)image->format > MOTE_PIXEL_GRAY_FLOAT)
        return FAIL(error, MOTE_ERROR_ARGUMENT,
                    "the image or its pixels are NULL, or a scene's file cannot have its format");

    EACH_USE(use, file, false) {
        if (!check_image(sim, use, image, error))
            return false;
        if (!mote_own_tables(sim, use->tables, use->kind == REPLACEABLE_SAMPLER ? 4 : 1))
            return FAIL_MEMORY(error);
    }

    float_mode host_mode = float_mode_enter();
    EACH_USE(use, file, false)
    fill_image(sim, use, image);
    float_mode_leave(host_mode);
    note_change(sim);
    return true;
}

// Meshes

static const mote_mesh_desc default_mesh = {.size = sizeof(mote_mesh_desc),
                                            .stride = sizeof(mote_vec3)};

void mote_mesh_desc_init(mote_mesh_desc *desc, size_t size) {
    write_desc(desc, size, &default_mesh);
}

static mote_vec3 at_corner(const mote_mesh_desc *given, const void *vectors, int corner) {
    mote_vec3 read;
    memcpy(&read, (const char *)vectors + given->indices[corner] * given->stride, sizeof read);
    return read;
}

// Its length is twice the triangle's area.
static mote_vec3 area_normal(const mote_mesh_desc *given, int triangle) {
    mote_vec3 first = at_corner(given, given->positions, 3 * triangle);
    return mote_vec3_cross(
        mote_vec3_sub(at_corner(given, given->positions, 3 * triangle + 1), first),
        mote_vec3_sub(at_corner(given, given->positions, 3 * triangle + 2), first));
}

static bool check_mesh(const mote_mesh_desc *given, const replaceable *use, mote_error *error) {
    if (!given->positions || !given->indices || given->stride < sizeof(mote_vec3))
        return FAIL(error, MOTE_ERROR_ARGUMENT,
                    "a mesh needs positions, indices, and a stride of 12 or more");
    if (given->triangle_count > use->size[0])
        return FAIL(error, MOTE_ERROR_ARGUMENT, "\"%s\" leaves room for %d triangles, not %d",
                    use->file, use->size[0], given->triangle_count);

    bool has_area = false;
    for (int triangle = 0; triangle < given->triangle_count; triangle++) {
        for (int i = 3 * triangle; i < 3 * triangle + 3; i++)
            if (given->indices[i] >= (uint32_t)MAX(given->vertex_count, 0))
                return FAIL(error, MOTE_ERROR_ARGUMENT, "triangle %d has a vertex beyond the %d",
                            triangle, given->vertex_count);

        float area = mote_vec3_length_squared(area_normal(given, triangle));
        if (!isfinite(area))
            return FAIL(error, MOTE_ERROR_ARGUMENT, "triangle %d is not finite", triangle);
        has_area |= area > 0;
    }
    return has_area || FAIL(error, MOTE_ERROR_ARGUMENT, "the mesh has no triangle with any area");
}

static bool make_room(mote_sim *sim, const replaceable *use) {
    int most = 0;
    EACH_USE(any, NULL, true)
    most = MAX(most, any->size[0]);
    if (!sim->mesh_scratch)
        sim->mesh_scratch =
            mote_arena_allocate(&sim->memory, (size_t)most, sizeof(double) + sizeof(int));
    return sim->mesh_scratch && mote_own_tables(sim, use->tables, COUNT_OF(use->tables));
}

// The rows that the mesh does not fill get no weight.
static void fill_surface(const mote_sim *sim, const replaceable *use, const mote_mesh_desc *given) {
    float *tables[COUNT_OF(use->tables)];
    for (int k = 0; k < COUNT_OF(tables); k++)
        tables[k] = own_floats(sim, use->tables[k]);

    double *areas = memset(sim->mesh_scratch, 0, use->size[0] * sizeof *areas);
    for (int triangle = 0; triangle < given->triangle_count; triangle++) {
        mote_vec3 flat = area_normal(given, triangle);
        areas[triangle] = mote_vec3_length(flat);
        for (int i = 3 * triangle; i < 3 * triangle + 3; i++) {
            mote_vec3 position = at_corner(given, given->positions, i);
            mote_vec3 normal = given->normals ? at_corner(given, given->normals, i) : flat;
            normal = isnormal(mote_vec3_length_squared(normal)) ? normal : flat;
            for (int k = 0; k < 3; k++) {
                tables[k][i] = component_of(position, k);
                tables[3 + k][i] = component_of(normal, k);
            }
        }
    }
    mote_fill_alias_table(areas, use->size[0], (int *)(areas + use->size[0]), tables + 6);
}

bool mote_sim_replace_mesh(mote_sim *sim, const char *file, const mote_mesh_desc *desc,
                           mote_error *error) {
    mote_mesh_desc given = default_mesh;
    if (!check_file(sim, file, true, error) || !mote_read_desc(&given, desc, error))
        return false;

    float_mode host_mode = float_mode_enter();
    bool ok = true;
    EACH_USE(use, file, true)
    ok = ok && check_mesh(&given, use, error) && (make_room(sim, use) || FAIL_MEMORY(error));
    EACH_USE(use, file, true)
    if (ok)
        fill_surface(sim, use, &given);
    float_mode_leave(host_mode);
    note_change(sim);
    return ok;
}
