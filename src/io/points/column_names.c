// Finds mote's name for each column of a point file.
#include "io/points/columns.h"

#include <stdio.h>

#define AXES "xyzw"
#define CHANNELS "rgba"

// One way to label an attribute. It applies if a file has the first `needed` of its labels, in any
// case and punctuation, and no spelling above it has given the attribute.
typedef struct spelling {
    const char *attribute;
    const char *components; // "" for a scalar
    column_role role;
    int needed;
    const char *labels[4];
    bool is_for_ply; // the one that is written
} spelling;

static const spelling spellings[] = {
    {"P", "xyz", ROLE_BUILT_IN, 2, {"x", "y", "z"}, true},
    {"P", "xyz", ROLE_BUILT_IN, 2, {"px", "py", "pz"}, false},
    {"P", "xyz", ROLE_BUILT_IN, 2, {"posx", "posy", "posz"}, false},
    {"P", "xyz", ROLE_BUILT_IN, 2, {"positionx", "positiony", "positionz"}, false},
    {"P", "xyz", ROLE_BUILT_IN, 2, {"pointsx", "pointsy", "pointsz"}, false},
    {"P", "xyz", ROLE_BUILT_IN, 2, {"tx", "ty", "tz"}, false},
    {"vel", "xyz", ROLE_BUILT_IN, 2, {"vx", "vy", "vz"}, true},
    {"vel", "xyz", ROLE_BUILT_IN, 2, {"velx", "vely", "velz"}, false},
    {"vel", "xyz", ROLE_BUILT_IN, 2, {"velocityx", "velocityy", "velocityz"}, false},
    {"N", "xyz", ROLE_BUILT_IN, 2, {"nx", "ny", "nz"}, true},
    {"N", "xyz", ROLE_BUILT_IN, 2, {"normalx", "normaly", "normalz"}, false},
    {"Cd", CHANNELS, ROLE_BUILT_IN, 3, {"cdx", "cdy", "cdz", "cdw"}, false},
    {"Cd", CHANNELS, ROLE_BUILT_IN, 3, {"cdr", "cdg", "cdb", "cda"}, false},
    {"Cd", CHANNELS, ROLE_SRGB, 3, {"red", "green", "blue", "alpha"}, true},
    {"Cd", CHANNELS, ROLE_SRGB, 3, {"r", "g", "b", "a"}, false},
    {"Cd", CHANNELS, ROLE_SRGB, 3, {"diffusered", "diffusegreen", "diffuseblue"}, false},
    {"id", "", ROLE_DROPPED, 1, {"id"}, false},
    {"age", "", ROLE_BUILT_IN, 1, {"age"}, false},
    {"life", "", ROLE_BUILT_IN, 1, {"life"}, false},
    {"mass", "", ROLE_BUILT_IN, 1, {"mass"}, false},
    {"pscale", "", ROLE_BUILT_IN, 1, {"pscale"}, false},
};

static const spelling *const spellings_end = spellings + COUNT_OF(spellings);

// The GLSL keywords that a column might be named, from chapter 3 of the GLSL specification.
static const char keywords[] =
    " active attribute bool break buffer case cast class common const continue default discard do"
    " double else enum external false filter fixed flat float for half if in inline inout input int"
    " interface layout long mat2 mat3 mat4 out output partition patch precise precision public"
    " resource return sample shared short smooth static struct switch template this true uint"
    " uniform union unsigned varying vec2 vec3 vec4 void volatile while ";

// 0 to 3 for x, y, z and w by any of their names, or else -1.
static int component_of(span text) {
    static const char names[] = AXES CHANNELS "0123";
    text = span_trimmed(text);
    if (text.end - text.start != 1)
        return -1;

    const char *found = strchr(names, ascii_lower(*text.start));
    return found ? (int)(found - names) % 4 : -1;
}

// Takes the component off "v.x", "v:0", "v(0)" or "v[x]", and the unit off "speed (m/s)".
static int strip_component(span *label) {
    const char *last = label->end - 1;
    if (label->end - label->start < 3)
        return -1;

    if (*last == ')' || *last == ']') {
        const char *opening = last;
        while (opening > label->start && *opening != '(' && *opening != '[')
            opening--;
        if (opening == label->start)
            return -1;

        // After a space, "(g)" is grams and not green.
        label->end = opening;
        return opening[-1] == ' ' ? -1 : component_of((span){opening + 1, last});
    }

    // pandas labels a second "v" as "v.1".
    bool is_joined = last[-1] == ':' || (last[-1] == '.' && !ascii_is_digit(*last));
    int component = is_joined ? component_of((span){last, label->end}) : -1;
    if (component >= 0)
        label->end -= 2;
    return component;
}

// Keeps letters, digits and single underscores, and puts one for each inner run of anything else.
// Returns whether any letter was lost.
static bool copy_identifier(span text, char *name) {
    int length = 0;
    bool has_lost = false;
    bool needs_underscore = false;
    for (const char *at = text.start; at < text.end; at++) {
        if (!ascii_is_in_identifier(*at)) {
            has_lost |= (unsigned char)*at >= 0x80;
            needs_underscore = length > 0;
            continue;
        }
        if (length + needs_underscore >= MAX_NAME_LENGTH) {
            has_lost = true;
            break;
        }

        bool follows_underscore = length > 0 && name[length - 1] == '_';
        if ((needs_underscore || *at == '_') && !follows_underscore)
            name[length++] = '_';
        if (*at != '_')
            name[length++] = *at;
        needs_underscore = false;
    }

    name[length] = 0;
    return has_lost;
}

static bool is_keyword(const char *name) {
    char spaced[MAX_NAME_LENGTH + 3];
    snprintf(spaced, sizeof spaced, " %s ", name);
    return strstr(keywords, spaced) != NULL;
}

static bool strip_scalar_suffix(span *label) {
    ptrdiff_t length = (ptrdiff_t)strlen(SCALAR_SUFFIX);
    bool has_suffix = label->end - label->start > length &&
                      span_is((span){label->end - length, label->end}, SCALAR_SUFFIX);
    label->end -= has_suffix ? length : 0;
    return has_suffix;
}

// The declared name that is the first `length` characters of `name`, or NULL. A vector's ends with
// a dot.
static const char *find_declared(const char *name, size_t length, const char *const *declared) {
    for (; declared && *declared; declared++)
        if (strcspn(*declared, ".") == length && strncmp(*declared, name, length) == 0)
            return *declared;
    return NULL;
}

// "v_x" is a component of a declared vector `v`, unless it is declared itself.
static void note_declared(file_column *column, const char *const *declared) {
    char *name = column->name;
    size_t length = strcspn(name, ".");
    const char *found = find_declared(name, length, declared);
    if (!found && !column->is_literal && !name[length] && length > 2 && name[length - 2] == '_' &&
        strchr(AXES, name[length - 1])) {
        found = find_declared(name, length - 2, declared);
        if (!found || !found[length - 2])
            return;
        name[length - 2] = '.';
    }
    if (found)
        memcpy(column->declared_name, name, sizeof column->name);
}

// Names the column as a user attribute. A spelling may claim it later.
static void name_as_user_attribute(file_column *column, int index, const char *const *declared) {
    span label = span_trimmed(column->label);
    column->is_literal = strip_scalar_suffix(&label);
    int component = strip_component(&label);

    char stem[MAX_NAME_LENGTH + 1];
    column->is_renamed = copy_identifier(label, stem) || !stem[0];
    if (column->is_renamed && strspn(stem, "0123456789_") == strlen(stem))
        snprintf(stem, sizeof stem, "column_%d", index + 1);

    const char *prefix = ascii_is_digit(stem[0]) || strncmp(stem, "gl_", 3) == 0 ? "_" : "";
    const char *letters = same_text(stem, "Cd") ? CHANNELS : AXES;
    char suffix[3] = "";
    if (component >= 0)
        snprintf(suffix, sizeof suffix, ".%c", letters[component]);

    snprintf(column->name, sizeof column->name, "%s%s%s%s", prefix, stem,
             is_keyword(stem) ? "_" : "", suffix);
    column->role = ROLE_USER;
    note_declared(column, declared);
}

// Which of a spelling's labels `name` is, whatever its case and punctuation, or else -1.
static int match_label(const spelling *candidate, const char *name) {
    for (int i = 0; i < COUNT_OF(candidate->labels) && candidate->labels[i]; i++) {
        const char *label = candidate->labels[i];
        const char *at = name;
        for (; *at && (*at == '.' || *at == '_' || ascii_lower(*at) == *label); at++)
            label += ascii_is_letter(*at);
        if (!*at && !*label)
            return i;
    }
    return -1;
}

// Which component of a spelling's attribute mote calls `name`, or else -1.
static int match_attribute(const spelling *candidate, const char *name) {
    size_t length = strlen(candidate->attribute);
    if (strncmp(name, candidate->attribute, length) != 0)
        return -1;
    if (!candidate->components[0])
        return name[length] ? -1 : 0;

    bool has_component = name[length] == '.' && name[length + 1] && !name[length + 2];
    const char *letter = has_component ? strchr(candidate->components, name[length + 1]) : NULL;
    return letter ? (int)(letter - candidate->components) : -1;
}

static int match_free_column(const spelling *candidate, const file_column *column,
                             bool takes_declared) {
    bool is_free = column->role == ROLE_USER && !column->is_renamed && !column->is_literal &&
                   (takes_declared || !column->declared_name[0]);
    return is_free ? match_label(candidate, column->name) : -1;
}

// Returns whether any column has one of mote's own names for the attribute.
static bool claim_exact_names(const spelling *candidate, file_column *columns, int count) {
    bool is_given = false;
    for (file_column *column = columns; column < columns + count; column++) {
        if (match_attribute(candidate, column->name) < 0)
            continue;
        is_given = true;
        if (same_text(column->name, column->declared_name))
            column->declared_name[0] = 0;
        if (column->role == ROLE_USER)
            column->role = candidate->role == ROLE_DROPPED ? ROLE_DROPPED : ROLE_BUILT_IN;
    }
    return is_given;
}

static void claim_labels(const spelling *candidate, file_column *columns, int count,
                         bool takes_declared) {
    unsigned missing = (1u << candidate->needed) - 1;
    for (int i = 0; i < count; i++) {
        int component = match_free_column(candidate, &columns[i], takes_declared);
        missing &= component < 0 ? ~0u : ~(1u << component);
    }

    for (file_column *column = columns; !missing && column < columns + count; column++) {
        int component = match_free_column(candidate, column, takes_declared);
        if (component < 0)
            continue;

        snprintf(column->name, sizeof column->name, "%s%s%.1s", candidate->attribute,
                 candidate->components[0] ? "." : "", candidate->components + component);
        column->role =
            candidate->role == ROLE_SRGB && component == 3 ? ROLE_ALPHA : candidate->role;
    }
}

static void claim(const spelling *candidate, file_column *columns, int count, bool takes_declared) {
    if (!claim_exact_names(candidate, columns, count))
        claim_labels(candidate, columns, count, takes_declared);
}

bool mote_name_columns(file_column *columns, int count, const char *const *declared) {
    for (int i = 0; i < count; i++)
        name_as_user_attribute(&columns[i], i, declared);
    for (const spelling *candidate = spellings; candidate < spellings_end; candidate++)
        claim(candidate, columns, count, false);

    // Points must have a position, so if there is no other, a declared attribute shares its
    // columns.
    for (const spelling *candidate = spellings; same_text(candidate->attribute, "P"); candidate++)
        claim(candidate, columns, count, true);

    bool has_x = false;
    bool has_y = false;
    for (int i = 0; i < count; i++) {
        has_x |= same_text(columns[i].name, "P.x");
        has_y |= same_text(columns[i].name, "P.y");
    }
    return has_x && has_y;
}

const char *mote_ply_name(const char *name) {
    for (const spelling *candidate = spellings; candidate < spellings_end; candidate++) {
        int component = candidate->is_for_ply ? match_attribute(candidate, name) : -1;
        if (component >= 0)
            return candidate->labels[component];
    }
    return NULL;
}

bool mote_is_ply_name(const char *name) {
    for (const spelling *candidate = spellings; candidate < spellings_end; candidate++) {
        if (candidate->is_for_ply && !strchr(name, '.') && match_label(candidate, name) >= 0)
            return true;
    }
    return false;
}
