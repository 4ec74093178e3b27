// Reads an STL file, in binary or ASCII.
#include "io/mesh/builder.h"

#include "io/points/point_formats.h"
#include "math/color.h"

#define TITLE_SIZE 80
#define HEADER_SIZE 84 // the title, and the count of facets
#define FACET_SIZE 50  // a normal, three corners, and 16 bits that may be a colour
#define COLOR_FLAG 0x8000

// Binary

typedef struct binary_stl {
    const char *facets;
    uint64_t count;
    const char *solid_color; // four bytes in a file from Materialise's programs; or NULL
} binary_stl;

static float float_at(const char *bytes, int index) {
    return float_of_bits(little_endian(bytes + index * sizeof(float), 4));
}

// Five bits for each channel. VisCAM sets the flag on a facet that has a colour, and puts blue in
// the low bits. Materialise does the opposite on both counts.
static void read_color(const binary_stl *stl, uint32_t bits, float color[3]) {
    bool has_own = ((bits & COLOR_FLAG) != 0) != (stl->solid_color != NULL);
    for (int k = 0; k < 3 && (has_own || stl->solid_color); k++) {
        int shift = 5 * (stl->solid_color ? k : 2 - k);
        color[k] = mote_srgb_to_linear(has_own ? (float)(bits >> shift & 31) / 31
                                               : (float)(uint8_t)stl->solid_color[k] / 255);
    }
}

static bool list_binary_facets(mesh_builder *builder, void *format) {
    const binary_stl *stl = format;
    for (uint64_t facet = 0; facet < stl->count; facet++) {
        const char *bytes = stl->facets + facet * FACET_SIZE;
        mesh_vertex shared = PLAIN_VERTEX;
        read_color(stl, little_endian(bytes + FACET_SIZE - 2, 2), shared.color);
        for (int k = 0; k < 3; k++)
            shared.normal[k] = float_at(bytes, k);

        mesh_vertex *corners = mote_begin_face(builder, 3);
        for (int i = 0; i < 3; i++) {
            corners[i] = shared;
            for (int k = 0; k < 3; k++)
                corners[i].position[k] = float_at(bytes, 3 + 3 * i + k);
        }
        if (!mote_add_face(builder))
            return false;
    }
    return true;
}

static uint64_t size_by_header(const file_contents *file) {
    uint64_t count = file->size < HEADER_SIZE ? 0 : little_endian(file->bytes + TITLE_SIZE, 4);
    return HEADER_SIZE + FACET_SIZE * count;
}

// Whether the bytes after the counted facets could not be more of them.
static bool has_only_padding(const file_contents *file) {
    const char *rest = file->bytes + size_by_header(file);
    size_t size = file->size - (size_t)size_by_header(file);
    return size < FACET_SIZE || memcmp(rest, rest + 1, size - 1) == 0;
}

static bool read_binary(mesh_reader *reader) {
    const file_contents *file = &reader->file;
    if (file->size < size_by_header(file))
        return FAIL_MESH(reader,
                         "this is cut off, or is no STL: as a binary one it needs %llu "
                         "bytes, and has %zu",
                         (unsigned long long)size_by_header(file), file->size);

    // A program that cannot go back in its output leaves the count at 0.
    binary_stl stl = {.facets = file->bytes + HEADER_SIZE,
                      .count = little_endian(file->bytes + TITLE_SIZE, 4)};
    uint64_t room = (file->size - HEADER_SIZE) / FACET_SIZE;
    if (stl.count == 0 && (file->size - HEADER_SIZE) % FACET_SIZE == 0)
        stl.count = room;
    else if (!has_only_padding(file))
        return FAIL_MESH(reader, "the header counts %llu facets, but the file has room for %llu",
                         (unsigned long long)stl.count, (unsigned long long)room);

    for (const char *at = file->bytes; at + sizeof "COLOR=rgb" <= file->bytes + TITLE_SIZE; at++)
        if (starts_with(at, "COLOR="))
            stl.solid_color = at + strlen("COLOR=");
    return mote_build_mesh(reader, list_binary_facets, &stl, 3 * stl.count);
}

// ASCII

typedef struct text_stl {
    const parsed_cloud *cloud;
    span word; // the next one; empty at the end of the text
} text_stl;

static void next_word(text_stl *stl) {
    const char *at = stl->word.end;
    while (*at && (unsigned char)*at <= ' ')
        at++;

    stl->word.start = at;
    while ((unsigned char)*at > ' ')
        at++;
    stl->word.end = at;
}

static bool accept(text_stl *stl, const char *keyword) {
    bool is_there = span_is(stl->word, keyword);
    if (is_there)
        next_word(stl);
    return is_there;
}

static bool fail_at_word(const text_stl *stl, const char *expected) {
    source_location where = location_in(stl->cloud, stl->word.start);
    if (span_is_empty(stl->word))
        return FAIL_AT(stl->cloud->error, where, "the file is cut off: expected %s", expected);
    return FAIL_AT(stl->cloud->error, where, "expected %s, not \"%.*s\"", expected,
                   SPAN_ARGUMENTS(stl->word));
}

static bool expect(text_stl *stl, const char *keyword) {
    return accept(stl, keyword) || fail_at_word(stl, keyword);
}

// A normal that cannot be read counts as none: old programs spell NaN as "-1.#IND".
static void read_normal(text_stl *stl, float normal[3]) {
    for (int k = 0; k < 3 && !span_is(stl->word, "outer"); k++, next_word(stl)) {
        double value = 0;
        normal[k] = mote_read_number(stl->word, false, &value) == NOT_A_NUMBER ? NAN : (float)value;
    }
}

// facet = "facet" ["normal" x y z] "outer" "loop" {"vertex" x y z} "endloop" "endfacet"
static bool read_facet(text_stl *stl, mesh_builder *builder) {
    mesh_vertex vertex = PLAIN_VERTEX;
    if (accept(stl, "normal"))
        read_normal(stl, vertex.normal);
    if (!expect(stl, "outer") || !expect(stl, "loop"))
        return false;

    for (int count = 0; count < 3 || span_is(stl->word, "vertex"); count++) {
        mesh_vertex *corners = mote_begin_face(builder, (uint64_t)count + 1);
        if (!corners || !expect(stl, "vertex"))
            return false;

        for (int k = 0; k < 3; k++, next_word(stl))
            if (mote_read_number(stl->word, true, &vertex.position[k]) == NOT_A_NUMBER)
                return fail_at_word(stl, "a number");
        corners[count] = vertex;
    }
    return expect(stl, "endloop") && expect(stl, "endfacet") && mote_add_face(builder);
}

static bool starts_facet(text_stl stl) {
    return accept(&stl, "facet") && (accept(&stl, "normal") || accept(&stl, "outer"));
}

// It stops at a facet, because some files have only one line.
static void skip_line(text_stl *stl) {
    const char *line_end = stl->word.end + strcspn(stl->word.end, "\r\n");
    for (next_word(stl); stl->word.start < line_end && !starts_facet(*stl);)
        next_word(stl);
}

static bool word_starts_with(const text_stl *stl, const char *keyword) {
    span word = stl->word;
    return span_is(
        (span){word.start, word.start + MIN((size_t)(word.end - word.start), strlen(keyword))},
        keyword);
}

// file = {"solid" name {facet} "endsolid" name}
//
// Other lines are notes, unless they belong in a facet.
static bool list_text_facets(mesh_builder *builder, void *format) {
    const parsed_cloud *cloud = format;
    text_stl stl = {cloud, {cloud->text.text, cloud->text.text}};
    bool has_ended = false;
    for (next_word(&stl); !span_is_empty(stl.word);) {
        if (span_is(stl.word, "outer") || span_is(stl.word, "vertex"))
            return fail_at_word(&stl, "facet");

        if (accept(&stl, "facet")) {
            has_ended = false;
            if (!read_facet(&stl, builder))
                return false;
            continue;
        }

        bool ends = word_starts_with(&stl, "endsolid") ||
                    (accept(&stl, "end") && span_is(stl.word, "solid"));
        has_ended = ends || (has_ended && !word_starts_with(&stl, "solid"));
        skip_line(&stl);
    }
    return has_ended || fail_at_word(&stl, "facet or endsolid");
}

// Many a binary file starts with "solid" too. But its count has a zero byte, as does any float of
// an ordinary model soon after.
static bool is_text(mesh_reader *reader) {
    const source *text = &reader->cloud.text;
    if (reader->file.size == size_by_header(&reader->file) ||
        !mote_find_text(&reader->cloud, reader->file))
        return false;

    for (size_t i = strlen(text->text); i < text->length; i++)
        if (text->text[i])
            return false;
    return true;
}

bool mote_read_stl_mesh(mesh_reader *reader) {
    reader->error->status = MOTE_OK;
    if (is_text(reader))
        return mote_build_mesh(reader, list_text_facets, &reader->cloud, UINT64_MAX);
    return reader->error->status != MOTE_ERROR_MEMORY && read_binary(reader);
}
