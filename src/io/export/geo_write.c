// Writes points as Houdini's .geo, which is JSON with maps written as lists of keys and values.
#include "io/export/export.h"

// Houdini's `pscale` is a radius.
static const char *const names[][2] = {{"vel", "v"}, {"Cd.a", "Alpha"}, {NULL, NULL}};
const export_schema mote_houdini_schema = {names, 0.5f, false};

// These tell Houdini how an attribute changes with a transform.
static const char *const roles[][2] = {
    {"P.x", "point"}, {"v.x", "vector"}, {"N.x", "normal"}, {"Cd.r", "color"}};

static const char *storage_of(const table *attribute) {
    if (attribute->columns->type == SCALAR_FLOAT)
        return "fpreal32";

    for (int i = 0; attribute->columns->type == SCALAR_UINT && i < attribute->column_count; i++)
        for (int row = 0; row < attribute->row_count; row++)
            if (((const uint32_t *)attribute->columns[i].values)[row] > INT32_MAX)
                return "int64";
    return "int32";
}

static void write_attribute(output *file, ordered_table rows, int name_length) {
    const table *attribute = rows.points;
    mote_output_text(file, "[[\"scope\",\"public\",\"type\",\"numeric\",\"name\",\"");
    mote_output_write(file, attribute->columns->name, name_length);
    mote_output_text(file, "\",\"options\",{");
    for (int i = 0; i < COUNT_OF(roles); i++)
        if (same_text(attribute->columns->name, roles[i][0]))
            mote_output_print(file, "\"type\":{\"type\":\"string\",\"value\":\"%s\"}", roles[i][1]);

    int size = attribute->column_count;
    const char *storage = storage_of(attribute);
    mote_output_print(file,
                      "}],\n[\"size\",%d,\"storage\",\"%s\","
                      "\"defaults\",[\"size\",1,\"storage\",\"fpreal64\",\"values\",[0]],"
                      "\"values\",[\"size\",%d,\"storage\",\"%s\",%s",
                      size, storage, size, storage, size > 1 ? "\"tuples\",[" : "\"arrays\",[[");
    mote_write_listed_rows(file, rows, size > 1 ? "[]" : "");
    mote_output_text(file, size > 1 ? "]]]]" : "]]]]]");
}

void mote_write_geo(output *file, ordered_table rows) {
    mote_output_print(file,
                      "[\"fileversion\",\"16.5.0\",\"hasindex\",false,\"pointcount\",%d,"
                      "\"vertexcount\",0,\"primitivecount\",0,\"info\",{\"software\":\"mote\"},\n"
                      "\"topology\",[\"pointref\",[\"indices\",[]]],\n"
                      "\"attributes\",[\"pointattributes\",[\n",
                      rows.points->row_count);

    for (int first = 0; first < rows.points->column_count;) {
        int name_length;
        table attribute = mote_attribute_at(rows.points, first, &name_length);
        write_attribute(file, (ordered_table){&attribute, rows.order}, name_length);
        first += attribute.column_count;
        mote_output_text(file, first < rows.points->column_count ? ",\n" : "\n");
    }
    mote_output_text(file, "]],\n\"primitives\",[]]\n");
}
