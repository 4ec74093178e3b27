// The colours of an OBJ's materials, from the MTL files that it names.
#include "io/mesh/mtl.h"

#include "io/os/asset.h"
#include "io/os/path.h"
#include "io/points/obj_text.h"
#include "io/text/text.h"

#include <stdlib.h>

#define MAX_FILES 255

// Kd red [green blue]
static bool read_color(material_library *library, const source *text, const char **at) {
    float *color = library->materials.items[library->materials.count - 1].color;
    for (int k = 0; k < 3; k++) {
        span word = obj_word(at);
        double value = color[0];
        if (!(k > 0 && span_is_empty(word)) &&
            (mote_read_number(word, false, &value) == NOT_A_NUMBER || !isfinite(value)))
            return FAIL_AT(library->reader->error,
                           ((source_location){text, (size_t)(word.start - text->text)}),
                           "expected the colour's red, green and blue");
        color[k] = (float)value;
    }
    return true;
}

static bool read_statements(material_library *library, file_contents file) {
    arena *work = library->reader->work;
    if (!mote_decode_text_if_marked(work, &file, work->error))
        return false;

    source text = {.name = file.path, .text = file.bytes, .length = file.size};
    const char *at = text.text;
    int earlier_count = library->materials.count;
    FOR_EACH_STATEMENT(keyword, at) {
        if (span_is(keyword, "kd") && library->materials.count > earlier_count &&
            !read_color(library, &text, &at))
            return false;
        if (!span_is(keyword, "newmtl"))
            continue;

        span name = obj_name(&at);
        obj_material material = {mote_arena_text(work, name.start, name.end - name.start),
                                 library->materials.count,
                                 {1, 1, 1}};
        if (!material.name || !PUSH(work, library->materials, material))
            return false;
    }
    return true;
}

static bool try_file(material_library *library, span given, bool *is_found) {
    const mesh_reader *reader = library->reader;
    const char *name = mote_arena_text(reader->work, given.start, given.end - given.start);
    for (int i = 0; name && i < library->files.count; i++)
        if (same_text(library->files.items[i], name))
            return true;
    if (library->files.count == MAX_FILES)
        return FAIL(reader->error, MOTE_ERROR_LIMIT, "\"%s\" names more than %d other files",
                    reader->file.path, MAX_FILES);

    if (!name || !PUSH(reader->work, library->files, name))
        return false;

    const char *path = mote_locate_asset(reader->work, reader->file.path, name);
    file_contents file;
    if (path && mote_read_asset(reader->work, path, MAX_TEXT_SIZE, &file, reader->error)) {
        *is_found = true;
        return read_statements(library, file);
    }

    // Exporters write the path that the file had on their own machine.
    mote_status status = reader->error->status;
    bool is_elsewhere = !path && status == MOTE_ERROR_INPUT && mote_path_is_absolute(name);
    if (library->first_missing.status == MOTE_OK)
        library->first_missing = *reader->error;
    return status == MOTE_ERROR_SYSTEM || is_elsewhere;
}

// The statement may hold one name with spaces, or several. The file may since have been put beside
// the OBJ, or renamed with it.
static bool try_other_files(material_library *library, span names, bool *is_found) {
    span last_part = {names.end, names.end};
    while (last_part.start > names.start && !strchr("/\\", last_part.start[-1]))
        last_part.start--;
    if (!try_file(library, last_part, is_found))
        return false;
    if (*is_found)
        return true;

    const char *at = names.start;
    for (span word; at < names.end && !span_is_empty(word = obj_word(&at));)
        if (!try_file(library, word, is_found))
            return false;

    const char *name = mote_path_name(library->reader->file.path);
    char *own = mote_arena_text(library->reader->work, name, strlen(name));
    if (own)
        memcpy(strrchr(own, '.'), ".mtl", sizeof ".mtl");
    return own && (*is_found || try_file(library, span_of(own), is_found));
}

bool mote_read_materials(material_library *library, span names) {
    mote_error earlier_missing = library->first_missing;
    int earlier_count = library->files.count;
    bool is_found = false;
    if (names.end - names.start >= 2 && *names.start == '"' && names.end[-1] == '"')
        names = (span){names.start + 1, names.end - 1};
    if (span_is_empty(names))
        return true;

    if (!try_file(library, names, &is_found) ||
        (!is_found && library->files.count > earlier_count &&
         !try_other_files(library, names, &is_found)))
        return false;
    if (is_found)
        library->first_missing = earlier_missing;
    return true;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(((const obj_material *)a)->name, ((const obj_material *)b)->name);
}

static int compare_materials(const void *a, const void *b) {
    int by_name = compare_names(a, b);
    return by_name ? by_name : ((const obj_material *)a)->order - ((const obj_material *)b)->order;
}

// Of several with one name, the last has the say.
void mote_finish_materials(material_library *library) {
    obj_material *materials = library->materials.items;
    if (materials)
        qsort(materials, (size_t)library->materials.count, sizeof *materials, compare_materials);

    int kept = 0;
    for (int i = 0; materials && i < library->materials.count; i++) {
        kept -= kept > 0 && compare_names(&materials[kept - 1], &materials[i]) == 0;
        materials[kept++] = materials[i];
    }
    library->materials.count = kept;

    library->has_warned = library->first_missing.status != MOTE_OK;
    if (library->has_warned)
        mote_warn(library->reader->work->context, NOWHERE, "\"%s\" loads without its materials: %s",
                  library->reader->file.path, library->first_missing.message);
}

static const obj_material *search(const material_library *library, const char *name) {
    if (library->materials.count == 0)
        return NULL;
    return bsearch(&(obj_material){.name = name}, library->materials.items,
                   (size_t)library->materials.count, sizeof(obj_material), compare_names);
}

// A name may hold a "#", as in "Material #25", so that starts a comment only if it must.
const obj_material *mote_find_material(material_library *library, char *name) {
    const obj_material *found = search(library, name);
    for (char *mark; !found && (mark = strrchr(name, '#')); found = search(library, name))
        name[span_trimmed((span){name, mark}).end - name] = 0;

    if (!found && name[0] && library->materials.count > 0 && !library->has_warned) {
        mote_warn(library->reader->work->context, NOWHERE,
                  "\"%s\" uses the material \"%.*s\", which its .mtl lacks; those faces are white",
                  library->reader->file.path, SPAN_ARGUMENTS(span_of(name)));
        library->has_warned = true;
    }
    return found;
}
