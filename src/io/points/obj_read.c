// Reads the vertices of an OBJ file as points: their positions, and any colours.
#include "io/points/point_formats.h"

#include "io/points/obj_text.h"

enum {
    MOST_NUMBERS = 7 // x y z red green blue alpha
};

static bool is_numbers_keyword(span word) {
    return span_is(word, "v") || span_is(word, "vt") || span_is(word, "vn") || span_is(word, "f") ||
           span_is(word, "l");
}

// A vertex that is passed over would change the meaning of every later index. So a keyword is
// refused if it could be a known one that is mistyped, as "v1" is.
static bool check_keyword(const parsed_cloud *cloud, span keyword, bool *has_warned) {
    static const char *const harmless[] = {
        "fo",  "mtllib", "usemtl", "o",      "g",        "s",        "p",          "mg",       "vp",
        "lod", "bevel",  "maplib", "usemap", "c_interp", "d_interp", "shadow_obj", "trace_obj"};
    if (is_numbers_keyword(keyword))
        return true;
    for (int i = 0; i < COUNT_OF(harmless); i++)
        if (span_is(keyword, harmless[i]))
            return true;

    span letters = {keyword.start, keyword.start};
    while (ascii_is_letter(*letters.end))
        letters.end++;

    source_location where = location_in(cloud, keyword.start);
    if (span_is_empty(letters) || is_numbers_keyword(letters))
        return FAIL_AT(cloud->error, where,
                       "expected a statement of OBJ, such as v or f and then a plain space, not "
                       "\"%.*s\"",
                       SPAN_ARGUMENTS(keyword));

    if (!*has_warned)
        mote_warn(cloud->work.context, where,
                  "\"%.*s\" is skipped: mote reads an OBJ's faces and lines, but no curves or "
                  "other statements",
                  SPAN_ARGUMENTS(keyword));
    *has_warned = true;
    return true;
}

// `width` becomes the most numbers that any vertex has.
static bool count_vertices(parsed_cloud *cloud, int *width) {
    const char *at = cloud->text.text;
    bool has_warned = false;
    FOR_EACH_STATEMENT(keyword, at) {
        if (!check_keyword(cloud, keyword, &has_warned))
            return false;
        if (!span_is(keyword, "v"))
            continue;

        int count = 0;
        while (!span_is_empty(obj_word(&at)) && count <= MOST_NUMBERS)
            count++;
        if (count < 3 || count == 5 || count > MOST_NUMBERS)
            return FAIL_AT(cloud->error, location_in(cloud, keyword.start),
                           "%sa vertex needs x, y and z, and then may have a weight or a colour",
                           *at ? "" : "the file is cut off: ");
        *width = MAX(*width, count);
        cloud->row_count++;
    }

    // The text ends at a zero byte. Some programs pad a file with them.
    const char *rest = at;
    while (!*rest && rest < cloud->text.text + cloud->text.length)
        rest++;
    return !*rest || FAIL_AT(cloud->error, location_in(cloud, at),
                             "a zero byte: this is not the text of a Wavefront OBJ file");
}

// A fourth number alone is a weight for curves. A vertex with no colour gets -1s. A mesh minds a
// position that is not finite only if a face uses it.
static bool read_vertex(const parsed_cloud *cloud, const char **at, int row) {
    double numbers[MOST_NUMBERS] = {0};
    int count = 0;
    for (span word; count < MOST_NUMBERS && !span_is_empty(word = obj_word(at)); count++)
        if (mote_read_number(word, true, &numbers[count]) == NOT_A_NUMBER ||
            !(isfinite((float)numbers[count]) || (cloud->is_mesh && count < 3)))
            return FAIL_AT(cloud->error, location_in(cloud, word.start),
                           "\"%.*s\" is no number, or is not finite", SPAN_ARGUMENTS(word));

    for (int k = 0; k < cloud->column_count; k++)
        cloud->columns[k].values[row] = k < 3                    ? numbers[k]
                                        : k < count && count > 4 ? MAX(numbers[k], 0)
                                                                 : -1;
    return true;
}

static void fill_missing_colors(const parsed_cloud *cloud) {
    double full_scales[MOST_NUMBERS];
    for (int k = 3; k < cloud->column_count; k++)
        full_scales[k] = mote_full_scale(cloud, &cloud->columns[k]);

    for (int k = 3; k < cloud->column_count; k++)
        for (int row = 0; row < cloud->row_count; row++)
            if (cloud->columns[k].values[row] < 0)
                cloud->columns[k].values[row] = full_scales[k];
}

bool mote_read_obj(parsed_cloud *cloud, const file_contents *file) {
    static const char *const labels[] = {"x", "y", "z", "red", "green", "blue", "alpha"};
    int width = 3;
    if (!mote_find_text(cloud, *file) || !count_vertices(cloud, &width))
        return false;

    cloud->column_count = width == 4 ? 3 : width;
    cloud->columns = NEW_ARRAY(&cloud->work, file_column, cloud->column_count);
    for (int k = 0; k < cloud->column_count; k++) {
        double *values = cloud->columns ? NEW_ARRAY(&cloud->work, double, cloud->row_count) : NULL;
        if (!values)
            return false;
        cloud->columns[k] = (file_column){.label = span_of(labels[k]), .values = values};
    }
    mote_name_columns(cloud->columns, cloud->column_count, NULL);

    const char *at = cloud->text.text;
    int row = 0;
    FOR_EACH_STATEMENT(keyword, at) {
        if (row == cloud->row_count)
            break;
        if (span_is(keyword, "v") && !read_vertex(cloud, &at, row++))
            return false;
    }
    fill_missing_colors(cloud);
    return true;
}
