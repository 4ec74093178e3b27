// Draws text: Fontconfig finds an installed font, Raqm shapes each line, and FreeType fills the
// glyphs.
#include "io/image/lettering.h"

#include <fontconfig/fontconfig.h>
#include <raqm.h>

#include FT_OUTLINE_H

#define UNIT 64 // FreeType's units in a pixel

// Hinting would bend the shapes to the pixels.
#define LOAD_FLAGS (FT_LOAD_NO_HINTING | FT_LOAD_NO_BITMAP)

typedef struct placed_glyph {
    unsigned index;
    FT_Pos x, y;
} placed_glyph;

typedef struct typesetter {
    arena *memory;
    const lettering *wanted;
    FT_Library library;
    FT_Face face;
    LIST(placed_glyph) glyphs;
} typesetter;

#define FAIL_FONT(t, ...) FAIL((t)->memory->error, MOTE_ERROR_INPUT, __VA_ARGS__)

// Among the fonts that fit the name, this prefers one that has the text's characters.
static bool add_characters(FcPattern *pattern, const char *text) {
    FcCharSet *set = FcCharSetCreate();
    FcChar32 code;
    for (int used, left = (int)strlen(text);
         set && (used = FcUtf8ToUcs4((const FcChar8 *)text, &code, left)) > 0; left -= used) {
        if (code > ' ')
            FcCharSetAddChar(set, code);
        text += used;
    }

    bool is_added = set && FcPatternAddCharSet(pattern, FC_CHARSET, set);
    FcCharSetDestroy(set);
    return is_added;
}

static bool is_generic(const char *family) {
    return same_text(family, "sans-serif") || same_text(family, "serif") ||
           same_text(family, "monospace");
}

// Fontconfig always finds some font, so this checks that it is the one that was named.
static bool has_family(const FcPattern *font, const FcChar8 *family) {
    FcChar8 *name;
    for (int i = 0; FcPatternGetString(font, FC_FAMILY, i, &name) == FcResultMatch; i++)
        if (FcStrCmpIgnoreCase(name, family) == 0)
            return true;
    return false;
}

// FcNameParse gets only the styles, as it would take a family's hyphen for the start of a size.
static FcPattern *match_font(FcConfig *config, const char *family, const lettering *wanted) {
    bool is_any = is_generic(family);
    FcPattern *pattern = FcNameParse((const FcChar8 *)wanted->font + strlen(family));
    FcPattern *font = NULL;
    if (pattern && FcPatternAddString(pattern, FC_FAMILY, (const FcChar8 *)family) &&
        (!is_any || add_characters(pattern, wanted->text)) &&
        FcConfigSubstitute(config, pattern, FcMatchPattern)) {
        FcDefaultSubstitute(pattern);
        font = FcFontMatch(config, pattern, &(FcResult){0});
    }
    FcPatternDestroy(pattern);

    if (!font || is_any || has_family(font, (const FcChar8 *)family))
        return font;
    FcPatternDestroy(font);
    return NULL;
}

static bool read_installed(typesetter *t, file_contents *file, int *index) {
    const char *family = mote_arena_text(t->memory, t->wanted->font, strcspn(t->wanted->font, ":"));
    if (!family)
        return false;

    FcConfig *config = FcInitLoadConfigAndFonts();
    FcPattern *font = config ? match_font(config, family, t->wanted) : NULL;

    FcChar8 *path;
    bool is_read = false;
    if (font && FcPatternGetString(font, FC_FILE, 0, &path) == FcResultMatch) {
        FcPatternGetInteger(font, FC_INDEX, 0, index);
        is_read = mote_read_file(t->memory, (char *)path, MAX_FONT_SIZE, file, t->memory->error);
    } else {
        (void)FAIL_FONT(t,
                        "no font \"%s\" is installed; `fc-list : family` lists those that are, and "
                        "`font` can name a TTF, OTF or WOFF file",
                        t->wanted->font);
    }

    FcPatternDestroy(font);
    FcConfigDestroy(config);
    return is_read;
}

static bool open_face(typesetter *t, const file_contents *given) {
    file_contents file;
    int index = 0;
    if (given)
        file = *given;
    else if (!read_installed(t, &file, &index))
        return false;

    const FT_Byte *bytes = (const FT_Byte *)file.bytes;
    if (FT_New_Memory_Face(t->library, bytes, (FT_Long)file.size, index, &t->face) != 0)
        return FAIL_FONT(t, "\"%s\" is not a font that can be read", file.path);
    if (!FT_IS_SCALABLE(t->face) || FT_Set_Pixel_Sizes(t->face, 0, t->wanted->em) != 0)
        return FAIL_FONT(t, "the font \"%s\" has pictures, and no outlines", file.path);
    return true;
}

static bool fail_missing(typesetter *t, const char *character) {
    FcChar32 code = 0;
    int length = FcUtf8ToUcs4((const FcChar8 *)character, &code, (int)strlen(character));
    return FAIL_FONT(t, "the font \"%s\" has no \"%.*s\" (U+%04X); give a `font` that does",
                     t->face->family_name ? t->face->family_name : t->wanted->font,
                     code < ' ' ? 0 : length, character, code);
}

static bool shape_line(typesetter *t, raqm_t *layout, const char *line, size_t length, FT_Pos y) {
    size_t count = 0;
    const raqm_glyph_t *shaped = NULL;
    if (layout && raqm_set_text_utf8(layout, line, length) &&
        raqm_set_freetype_face(layout, t->face) &&
        raqm_set_freetype_load_flags(layout, LOAD_FLAGS) && raqm_layout(layout))
        shaped = raqm_get_glyphs(layout, &count);
    if (!shaped)
        return FAIL_FONT(t, "this text cannot be laid out");

    FT_Pos width = 0;
    for (size_t i = 0; i < count; i++)
        width += shaped[i].x_advance;

    FT_Pos x = -(FT_Pos)(t->wanted->align * (float)width);
    for (size_t i = 0; i < count; x += shaped[i++].x_advance) {
        if (shaped[i].index == 0)
            return fail_missing(t, line + shaped[i].cluster);

        placed_glyph placed = {shaped[i].index, x + shaped[i].x_offset, y + shaped[i].y_offset};
        if (!PUSH(t->memory, t->glyphs, placed))
            return false;
    }
    return true;
}

static bool shape_lines(typesetter *t) {
    FT_Pos y = 0;
    for (const char *line = t->wanted->text; *line; y -= (FT_Pos)t->wanted->line_height * UNIT) {
        size_t length = strcspn(line, "\n");
        raqm_t *layout = raqm_create();
        bool is_shaped = length == 0 || shape_line(t, layout, line, length, y);
        raqm_destroy(layout);
        if (!is_shaped)
            return false;
        line += length + (line[length] == '\n');
    }
    return true;
}

// The outline lasts until the next one is loaded.
static FT_Outline *load_outline(typesetter *t, placed_glyph glyph, FT_Vector origin) {
    if (FT_Load_Glyph(t->face, glyph.index, LOAD_FLAGS) != 0) {
        (void)FAIL_FONT(t, "the font \"%s\" has a damaged glyph", t->wanted->font);
        return NULL;
    }

    FT_Outline_Translate(&t->face->glyph->outline, glyph.x - origin.x, glyph.y - origin.y);
    return &t->face->glyph->outline;
}

// Joined letters overlap, or share a pixel.
static void add_spans(int y, int count, const FT_Span *spans, void *user) {
    const texels *image = user;
    float *row = image->channels[0] + (size_t)y * image->size[0];
    for (const FT_Span *span = spans; span < spans + count; span++)
        for (int x = span->x; x < span->x + span->len; x++)
            row[x] = MIN(row[x] + (float)span->coverage / 255, 1);
}

static bool fill_glyphs(typesetter *t, texels *image) {
    FT_BBox all = {0};
    for (int i = 0; i < t->glyphs.count; i++) {
        FT_BBox box;
        const FT_Outline *outline = load_outline(t, t->glyphs.items[i], (FT_Vector){0});
        if (!outline)
            return false;

        FT_Outline_Get_CBox(outline, &box);
        all = (FT_BBox){MIN(all.xMin, box.xMin), MIN(all.yMin, box.yMin), MAX(all.xMax, box.xMax),
                        MAX(all.yMax, box.yMax)};
    }

    FT_Vector origin = {all.xMin - UNIT, all.yMin - UNIT};
    FT_Pos width = (all.xMax - origin.x) / UNIT + 2, height = (all.yMax - origin.y) / UNIT + 2;
    if (width > INT16_MAX) // a span's x
        return FAIL(t->memory->error, MOTE_ERROR_LIMIT,
                    "a line of this text is too long; break it");
    if (!allocate_lettering(t->memory, (double)width, (double)height, image))
        return false;

    FT_Raster_Params raster = {.flags =
                                   FT_RASTER_FLAG_AA | FT_RASTER_FLAG_DIRECT | FT_RASTER_FLAG_CLIP,
                               .gray_spans = add_spans,
                               .user = image,
                               .clip_box = {0, 0, width, height}};
    for (int i = 0; i < t->glyphs.count; i++) {
        FT_Outline *outline = load_outline(t, t->glyphs.items[i], origin);
        if (!outline || FT_Outline_Render(t->library, outline, &raster) != 0)
            return FAIL_FONT(t, "the font \"%s\" has a damaged glyph", t->wanted->font);
    }
    return true;
}

bool mote_draw_lettering(arena *memory, const lettering *wanted, const file_contents *font,
                         texels *image) {
    typesetter t = {.memory = memory, .wanted = wanted};
    if (FT_Init_FreeType(&t.library) != 0)
        return FAIL_MEMORY(memory->error);

    bool is_drawn = open_face(&t, font) && shape_lines(&t) && fill_glyphs(&t, image);
    FT_Done_FreeType(t.library);
    return is_drawn;
}
