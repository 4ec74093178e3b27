// Reads the faces and lines of a Wavefront OBJ file, over the vertices of the point reader.
#include "io/mesh/mtl.h"

#include "io/points/obj_text.h"
#include "io/points/point_formats.h"

#include <limits.h>
#include <stdlib.h>

// What a corner names, in the order in which it does.
enum {
    POSITIONS,
    UVS,
    NORMALS,
    LISTS
};

// The statements from the first face or line of a part, up to the next part.
typedef struct material_run {
    const char *start;
    char *material;
    int64_t seen[LISTS]; // the items of each list before it, from which negative indices count
    int order;
    int format; // from vertex_format
    float color[3];
} material_run;

typedef struct obj_mesh {
    parsed_cloud *cloud;
    vertex_columns vertices;
    float (*lists[LISTS])[3]; // but for the positions
    int64_t counts[LISTS];
    LIST(material_run) runs;
    bool has_warned;
} obj_mesh;

// LISTS for any other statement.
static int list_of(span keyword) {
    return ascii_lower(*keyword.start) != 'v' ? LISTS
           : span_is(keyword, "v")            ? POSITIONS
           : span_is(keyword, "vt")           ? UVS
           : span_is(keyword, "vn")           ? NORMALS
                                              : LISTS;
}

static bool is_face(span keyword) {
    return span_is(keyword, "f") || span_is(keyword, "fo");
}

static bool starts_part(span keyword) {
    return span_is(keyword, "usemtl") || span_is(keyword, "g") || span_is(keyword, "o");
}

static bool add_run(obj_mesh *obj, const char *start, span material) {
    arena *work = &obj->cloud->work;
    material_run run = {start, mote_arena_text(work, material.start, material.end - material.start),
                        .color = {1, 1, 1}};
    memcpy(run.seen, obj->counts, sizeof run.seen);
    return run.material && PUSH(work, obj->runs, run);
}

static bool find_runs(obj_mesh *obj, material_library *library) {
    const char *at = obj->cloud->text.text;
    span material = span_of("");
    bool is_in_run = false;
    FOR_EACH_STATEMENT(keyword, at) {
        if (list_of(keyword) < LISTS) {
            obj->counts[list_of(keyword)]++;
        } else if (is_face(keyword) || span_is(keyword, "l")) {
            if (!is_in_run && !add_run(obj, keyword.start, material))
                return false;
            is_in_run = true;
        } else if (starts_part(keyword)) {
            material = span_is(keyword, "usemtl") ? obj_name(&at) : material;
            is_in_run = false;
        } else if (span_is(keyword, "mtllib") && !mote_read_materials(library, obj_name(&at))) {
            return false;
        }
    }
    return true;
}

static int compare_runs(const void *first, const void *second) {
    const material_run *a = first;
    const material_run *b = second;
    if (a->order != b->order)
        return a->order < b->order ? -1 : 1;
    if (a->format != b->format)
        return a->format - b->format;
    return a->start < b->start ? -1 : a->start > b->start;
}

static void assign_materials(obj_mesh *obj, material_library *library) {
    for (int i = 0; i < obj->runs.count; i++) {
        material_run *run = &obj->runs.items[i];
        const obj_material *material = mote_find_material(library, run->material);
        run->order = material ? material->order : run->material[0] ? INT_MAX : -1;
        if (material)
            memcpy(run->color, material->color, sizeof run->color);
    }
}

// Old programs spell NaN as "-1.#IND", which reads here as a number and a comment.
static bool read_list_item(const obj_mesh *obj, const char **at, float item[3]) {
    for (int k = 0; k < 3; k++) {
        span word = obj_word(at);
        double value = 0;
        if (!span_is_empty(word) && mote_read_number(word, false, &value) == NOT_A_NUMBER)
            return FAIL_AT(obj->cloud->error, location_in(obj->cloud, word.start),
                           "expected a number, not \"%.*s\"", SPAN_ARGUMENTS(word));
        item[k] = *word.end == '#' && word.end[-1] == '.' ? NAN : (float)value;
    }
    return true;
}

static bool read_lists(obj_mesh *obj) {
    for (int list = UVS; list < LISTS; list++) {
        obj->lists[list] =
            mote_arena_allocate(&obj->cloud->work, (size_t)obj->counts[list], sizeof(float[3]));
        if (!obj->lists[list])
            return false;
    }

    int64_t filled[LISTS] = {0};
    const char *at = obj->cloud->text.text;
    FOR_EACH_STATEMENT(keyword, at) {
        if (filled[UVS] == obj->counts[UVS] && filled[NORMALS] == obj->counts[NORMALS])
            break;

        int list = list_of(keyword);
        if (list != POSITIONS && list != LISTS &&
            !read_list_item(obj, &at, obj->lists[list][filled[list]++]))
            return false;
    }
    return true;
}

// corner = index ["/" [index] ["/" [index]]]. Gives the number of slashes, or -1. An index that is
// left out is 0.
static int scan_corner(span word, int64_t indices[LISTS]) {
    const char *at = word.start;
    for (int list = 0; list < LISTS; list++) {
        bool is_negative = *at == '-';
        at += (is_negative || *at == '+') && ascii_is_digit(at[1]);
        for (; ascii_is_digit(*at); at++)
            indices[list] = MIN(10 * indices[list] + (*at - '0'), INT32_MAX);
        indices[list] *= is_negative ? -1 : 1;

        if (at == word.end)
            return list;
        if (*at++ != '/')
            break;
    }
    return -1;
}

// Returns the number of slashes, or -1.
static int read_corner(obj_mesh *obj, material_run *run, span word, mesh_vertex *corner) {
    const parsed_cloud *cloud = obj->cloud;
    source_location where = location_in(cloud, word.start);
    int64_t indices[LISTS] = {0};
    int slashes = scan_corner(word, indices);
    if (slashes < 0) {
        (void)FAIL_AT(cloud->error, where,
                      "expected a corner such as 1, 1/2 or 1/2/3, not \"%.*s\"",
                      SPAN_ARGUMENTS(word));
        return -1;
    }

    *corner = (mesh_vertex){.color = {run->color[0], run->color[1], run->color[2], 1}};
    for (int list = 0; list < LISTS; list++) {
        int64_t index = indices[list] < 0 ? run->seen[list] + indices[list] : indices[list] - 1;
        bool exists = index >= 0 && index < obj->counts[list];
        if (list == POSITIONS && !exists) {
            (void)FAIL_AT(cloud->error, where,
                          "there is no such vertex: the file has %lld, counted from 1",
                          (long long)obj->counts[list]);
            return -1;
        }

        if (list == POSITIONS) {
            mote_read_vertex(&obj->vertices, (size_t)index, corner);
        } else if (exists && list == UVS) {
            const float *uvw = obj->lists[list][index];
            memcpy(corner->uv, uvw, sizeof corner->uv);
            run->format |= vertex_format(0, uvw[2] != 0 ? 3 : 1, false, false); // a w sorts later
        } else if (exists) {
            memcpy(corner->normal, obj->lists[list][index], sizeof corner->normal);
            run->format |= vertex_format(0, 0, false, true);
        } else if (indices[list] != 0 && obj->counts[list] > 0 && !obj->has_warned) {
            mote_warn(cloud->work.context, where, "there is no such %s, so this corner has none",
                      list == UVS ? "texture coordinate" : "normal");
            obj->has_warned = true;
        }
    }
    return slashes;
}

// OBJ has no count and no end mark, so a cut shows only in a last face that is malformed.
static bool read_face(obj_mesh *obj, mesh_builder *builder, material_run *run, const char **at) {
    int count = 0;
    int first_form = 0;
    bool is_uniform = true;
    for (span word; !span_is_empty(word = obj_word(at)); count++) {
        mesh_vertex *corners = mote_begin_face(builder, (uint64_t)count + 1);
        int slashes = corners ? read_corner(obj, run, word, &corners[count]) : -1;
        if (slashes < 0)
            return false;

        int form = 2 * slashes + (word.end[-1] == '/');
        first_form = count == 0 ? form : first_form;
        is_uniform = form == first_form;
    }

    if (!**at && (count < 3 || !is_uniform))
        return FAIL_AT(obj->cloud->error, location_in(obj->cloud, *at),
                       "the file is cut off in the middle of a face");
    return count == 0 || mote_add_face(builder);
}

static bool read_polyline(obj_mesh *obj, mesh_builder *builder, material_run *run,
                          const char **at) {
    span from = obj_word(at);
    for (span to; !span_is_empty(to = obj_word(at)); from = to) {
        mesh_vertex *ends = mote_begin_face(builder, 2);
        if (read_corner(obj, run, from, &ends[0]) < 0 || read_corner(obj, run, to, &ends[1]) < 0 ||
            !mote_add_face(builder))
            return false;
    }
    return true;
}

static bool list_run(obj_mesh *obj, mesh_builder *builder, material_run *stored) {
    material_run run = *stored;
    const char *at = run.start;
    FOR_EACH_STATEMENT(keyword, at) {
        if (list_of(keyword) < LISTS)
            run.seen[list_of(keyword)]++;
        else if (starts_part(keyword))
            break;
        else if (is_face(keyword)
                     ? !read_face(obj, builder, &run, &at)
                     : span_is(keyword, "l") && !read_polyline(obj, builder, &run, &at))
            return false;
    }
    stored->format = run.format;
    return true;
}

// The call that measures the mesh finds the runs' formats, and sorts them for the one that fills
// it.
static bool list_faces(mesh_builder *builder, void *format) {
    obj_mesh *obj = format;
    for (int i = 0; i < obj->runs.count; i++)
        if (!list_run(obj, builder, &obj->runs.items[i]))
            return false;
    if (obj->runs.items)
        qsort(obj->runs.items, (size_t)obj->runs.count, sizeof(material_run), compare_runs);
    return true;
}

bool mote_read_obj_mesh(mesh_reader *reader) {
    obj_mesh obj = {.cloud = &reader->cloud};
    material_library library = {.reader = reader};
    if (!mote_read_obj(obj.cloud, &reader->file) ||
        !mote_find_vertex_columns(obj.cloud, &obj.vertices) || !find_runs(&obj, &library) ||
        !read_lists(&obj))
        return false;

    mote_finish_materials(&library);
    assign_materials(&obj, &library);
    return mote_build_mesh(reader, list_faces, &obj, (uint64_t)obj.cloud->row_count);
}
