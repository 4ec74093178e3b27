// Reads the faces, triangle strips or edges of a PLY file, over the vertices of the point reader.
#include "io/mesh/builder.h"

#include "io/points/ply_body.h"
#include "math/color.h"

typedef struct ply_mesh {
    ply_reader ply;
    vertex_columns vertices;
} ply_mesh;

// -1 if there is none.
static int find_property(const ply_element *element, const char *name, bool is_list) {
    for (int i = 0; i < element->properties.count; i++) {
        const ply_property *property = &element->properties.items[i];
        if (span_is(property->name, name) && (property->length_type != NULL) == is_list)
            return i;
    }
    return -1;
}

static const double *values_of(const ply_reader *ply, int property) {
    return ply->values.items + ply->starts[property];
}

static int length_of(const ply_reader *ply, int property) {
    return ply->starts[property + 1] - ply->starts[property];
}

static bool find_indices(const ply_reader *ply, const ply_element *element, int *property) {
    *property = MAX(find_property(element, "vertex_indices", true),
                    find_property(element, "vertex_index", true));
    if (*property < 0 && element->properties.count == 1 && element->properties.items->length_type)
        *property = 0;
    return *property >= 0 ||
           FAIL_AT(ply->cloud->error, location_in(ply->cloud, element->name.start),
                   "this element needs a list named vertex_indices");
}

static bool read_corner(const ply_mesh *model, int property, int place, mesh_vertex *corner) {
    const ply_reader *ply = &model->ply;
    double index = values_of(ply, property)[place];
    if (!(index >= 0 && index < ply->cloud->row_count) || index != floor(index))
        return mote_fail_at_ply_value(ply, &ply->element->properties.items[property],
                                      "names a vertex that the file lacks; the first is 0");

    *corner = PLAIN_VERTEX;
    mote_read_vertex(&model->vertices, (size_t)index, corner);
    return true;
}

// A face's own colour, for a model whose vertices have none.
typedef struct face_color {
    int properties[4];     // -1 for a channel that is not there
    double full_scales[2]; // of colour, and of alpha
} face_color;

static bool find_face_color(ply_mesh *model, const ply_element *faces, face_color *color) {
    static const char *const names[][2] = {{"red", "diffuse_red"},
                                           {"green", "diffuse_green"},
                                           {"blue", "diffuse_blue"},
                                           {"alpha", "diffuse_alpha"}};
    ply_reader *ply = &model->ply;
    for (int k = 0; k < 4; k++)
        color->properties[k] = model->vertices.color[0]
                                   ? -1
                                   : MAX(find_property(faces, names[k][0], false),
                                         find_property(faces, names[k][1], false));

    double peaks[2] = {0};
    bool has_fractions[2] = {false};
    for (start_ply_element(ply, faces); color->properties[0] >= 0 && ply->item < faces->count;
         ply->item++) {
        if (!mote_read_ply_item(ply))
            return false;
        for (int k = 0; k < 4 && color->properties[k] >= 0; k++) {
            double value = *values_of(ply, color->properties[k]);
            bool is_byte = faces->properties.items[color->properties[k]].type->size == 1;
            peaks[k / 3] = MAX(peaks[k / 3], is_byte ? UINT8_MAX : value);
            has_fractions[k / 3] |= value != floor(value);
        }
    }

    for (int i = 0; i < 2; i++)
        color->full_scales[i] = full_scale_for(peaks[i], has_fractions[i]);
    return true;
}

static void paint_corner(const ply_reader *ply, const face_color *color, mesh_vertex *corner) {
    for (int k = 0; k < 4 && color->properties[k] >= 0; k++) {
        float value =
            (float)(MAX(*values_of(ply, color->properties[k]), 0) / color->full_scales[k / 3]);
        corner->color[k] = k < 3 ? mote_srgb_to_linear(value) : value;
    }
}

static bool list_polygons(mesh_builder *builder, ply_mesh *model, const ply_element *faces) {
    ply_reader *ply = &model->ply;
    int indices;
    face_color color;
    int uvs = find_property(faces, "texcoord", true);
    if (!find_indices(ply, faces, &indices) || !find_face_color(model, faces, &color))
        return false;

    for (start_ply_element(ply, faces); ply->item < faces->count; ply->item++) {
        if (!mote_read_ply_item(ply))
            return false;

        int count = length_of(ply, indices);
        mesh_vertex *corners = mote_begin_face(builder, (uint64_t)count);
        for (int i = 0; corners && i < count; i++) {
            if (!read_corner(model, indices, i, &corners[i]))
                return false;
            paint_corner(ply, &color, &corners[i]);
            for (int k = 0; k < 2 && uvs >= 0 && length_of(ply, uvs) == 2 * count; k++)
                corners[i].uv[k] = (float)values_of(ply, uvs)[2 * i + k];
        }
        if (!corners || !mote_add_face(builder))
            return false;
    }
    return true;
}

// An index of -1 starts a new strip, and every second triangle of a strip is wound backwards.
static bool list_strips(mesh_builder *builder, ply_mesh *model, const ply_element *strips) {
    ply_reader *ply = &model->ply;
    int indices;
    if (!find_indices(ply, strips, &indices))
        return false;

    for (start_ply_element(ply, strips); ply->item < strips->count; ply->item++) {
        if (!mote_read_ply_item(ply))
            return false;

        for (int i = 0, run = 0; i < length_of(ply, indices); i++) {
            run = values_of(ply, indices)[i] == -1 ? 0 : run + 1;
            mesh_vertex *corners = mote_begin_face(builder, 3);
            if (run >= 3 &&
                !(read_corner(model, indices, i - 2, &corners[run % 2 == 0]) &&
                  read_corner(model, indices, i - 1, &corners[run % 2]) &&
                  read_corner(model, indices, i, &corners[2]) && mote_add_face(builder)))
                return false;
        }
    }
    return true;
}

static bool list_edges(mesh_builder *builder, ply_mesh *model, const ply_element *edges) {
    ply_reader *ply = &model->ply;
    int ends[] = {find_property(edges, "vertex1", false), find_property(edges, "vertex2", false)};
    if (ends[0] < 0 || ends[1] < 0)
        return list_polygons(builder, model, edges);

    for (start_ply_element(ply, edges); ply->item < edges->count; ply->item++) {
        mesh_vertex *corners = mote_begin_face(builder, 2);
        if (!mote_read_ply_item(ply) || !read_corner(model, ends[0], 0, &corners[0]) ||
            !read_corner(model, ends[1], 0, &corners[1]) || !mote_add_face(builder))
            return false;
    }
    return true;
}

static const ply_element *find_filled(const ply_mesh *model, const char *name) {
    const ply_element *element = mote_find_ply_element(&model->ply.header, name);
    return element && element->count > 0 ? element : NULL;
}

// Beside faces, edges only repeat their sides.
static bool list_faces(mesh_builder *builder, void *format) {
    const ply_element *faces = find_filled(format, "face");
    const ply_element *strips = find_filled(format, "tristrips");
    const ply_element *edges = faces || strips ? NULL : find_filled(format, "edge");
    return (!faces || list_polygons(builder, format, faces)) &&
           (!strips || list_strips(builder, format, strips)) &&
           (!edges || list_edges(builder, format, edges));
}

bool mote_read_ply_mesh(mesh_reader *reader) {
    ply_mesh model = {.ply.cloud = &reader->cloud};
    return mote_read_ply_vertices(&model.ply, &reader->file) &&
           mote_find_vertex_columns(&reader->cloud, &model.vertices) &&
           mote_build_mesh(reader, list_faces, &model, (uint64_t)reader->cloud.row_count);
}
