// Writes points as a point cache for Unity's Visual Effect Graph: a header like PLY's, then rows.
#include "io/export/export.h"

static const char *const names[][2] = {
    {"P", "position"},  {"vel", "velocity"},  {"N", "normal"}, {"Cd", "color"},
    {"pscale", "size"}, {"life", "lifetime"}, {NULL, NULL},
};
const export_schema mote_unity_schema = {names, 1, true};

void mote_write_pcache(output *file, ordered_table rows) {
    static const char *const types[] = {
        [SCALAR_FLOAT] = "float", [SCALAR_INT] = "int", [SCALAR_UINT] = "uint"};
    mote_output_print(file, "pcache\nformat binary 1.0\nelements %d\n", rows.points->row_count);
    for (int i = 0; i < rows.points->column_count; i++) {
        mote_output_print(file, "property %s ", types[rows.points->columns[i].type]);
        mote_output_text(file, rows.points->columns[i].name);
        mote_output_text(file, "\n");
    }
    mote_output_text(file, "end_header\n");
    mote_write_binary_rows(file, rows);
}
