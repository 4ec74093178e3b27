// Takes a mesh's vertices from the columns of a point file.
#include "io/mesh/builder.h"

static void find_values(const parsed_cloud *cloud, const char *const *names, int count,
                        const double **values) {
    for (int k = 0; k < count; k++) {
        const file_column *column = mote_find_file_column(cloud, names[k]);
        values[k] = column ? column->values : NULL;
    }
}

bool mote_find_vertex_columns(parsed_cloud *cloud, vertex_columns *columns) {
    static const char *const uv_names[][2] = {
        {"s", "t"}, {"u", "v"}, {"texture_u", "texture_v"}, {"texture_s", "texture_t"}};

    *columns = (vertex_columns){0};
    find_values(cloud, (const char *const[]){"P.x", "P.y", "P.z"}, 3, columns->position);
    find_values(cloud, (const char *const[]){"N.x", "N.y", "N.z"}, 3, columns->normal);
    find_values(cloud, (const char *const[]){"Cd.r", "Cd.g", "Cd.b", "Cd.a"}, 4, columns->color);
    for (int i = 0; i < COUNT_OF(uv_names) && !(columns->uv[0] && columns->uv[1]); i++)
        find_values(cloud, uv_names[i], 2, columns->uv);
    return mote_convert_colors(cloud);
}

static void read_floats(const double *const *columns, int count, size_t row, float *values) {
    for (int k = 0; k < count; k++)
        if (columns[k])
            values[k] = (float)columns[k][row];
}

void mote_read_vertex(const vertex_columns *columns, size_t row, mesh_vertex *vertex) {
    for (int k = 0; k < 3; k++)
        vertex->position[k] = columns->position[k] ? columns->position[k][row] : 0;
    vertex->number = (uint32_t)row + 1;
    read_floats(columns->normal, 3, row, vertex->normal);
    read_floats(columns->color, 4, row, vertex->color);
    read_floats(columns->uv, 2, row, vertex->uv);
}
