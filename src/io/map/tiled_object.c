// Paints the rectangles, ellipses, polygons and polylines of Tiled's object layers onto a map.
#include "io/map/tiled.h"

#include "mote/math/scalar.h"

#include <math.h>

#define ELLIPSE_CORNERS 32
#define MAX_EFFORT 2000000000 // in tests of a cell against an edge
#define MAX_REACH 1e6         // from the map's corner, in cells

typedef struct outline {
    double (*corners)[2];
    int count;
    bool is_closed;
} outline;

// In pixels, from the object's own origin.
static bool list_corners(const object_painter *painter, arena *memory, const json_t *object,
                         outline *shape) {
    json_reader *reader = painter->reader;
    const json_t *polyline = json_list(reader, object, "polyline");
    const json_t *points = polyline ? polyline : json_list(reader, object, "polygon");
    const json_t *ellipse = json_object_get(object, "ellipse");
    bool is_round = ellipse && !json_is_false(ellipse);
    double width = mote_json_number(reader, object, "width", 0);
    double height = mote_json_number(reader, object, "height", 0);

    shape->is_closed = !polyline;
    shape->count = points                      ? (int)json_array_size(points)
                   : width == 0 && height == 0 ? 0
                   : is_round                  ? ELLIPSE_CORNERS
                                               : 4;
    shape->corners = mote_arena_allocate(memory, (size_t)shape->count, sizeof *shape->corners);

    for (int i = 0; shape->corners && i < shape->count; i++) {
        const json_t *point = json_array_get(points, (size_t)i);
        float angle = mote_radians(360.0f * (float)i / ELLIPSE_CORNERS);
        double across = is_round ? (1.0 + mote_cos(angle)) / 2 : i == 1 || i == 2;
        double down = is_round ? (1.0 + mote_sin(angle)) / 2 : i >= 2;
        shape->corners[i][0] =
            point ? mote_json_number(reader, point, "x", 0) : (across - painter->anchor[0]) * width;
        shape->corners[i][1] =
            point ? mote_json_number(reader, point, "y", 0) : (down - painter->anchor[1]) * height;
    }
    return json_track(reader, shape->corners != NULL);
}

static bool move_to_cells(const object_painter *painter, const json_t *object,
                          const outline *shape) {
    json_reader *reader = painter->reader;
    float angle = mote_radians((float)fmod(mote_json_number(reader, object, "rotation", 0), 360));
    double start[] = {mote_json_number(reader, object, "x", 0),
                      mote_json_number(reader, object, "y", 0)};

    for (int i = 0; i < shape->count; i++) {
        double *at = shape->corners[i];
        double turned[] = {at[0] * mote_cos(angle) - at[1] * mote_sin(angle),
                           at[0] * mote_sin(angle) + at[1] * mote_cos(angle)};
        for (int k = 0; k < 2; k++) {
            at[k] = (painter->origin[k] + start[k] + turned[k]) / painter->cell[k];
            if (!(fabs(at[k]) < MAX_REACH))
                return mote_json_fail(reader, "an object reaches far beyond the map");
        }
    }
    return !reader->has_failed;
}

// By the even-odd rule.
static bool covers(const outline *shape, double x, double y) {
    bool is_inside = false;
    for (int i = 0; i < shape->count; i++) {
        const double *a = shape->corners[i];
        const double *b = shape->corners[(i + 1) % shape->count];
        is_inside ^=
            (a[1] > y) != (b[1] > y) && x < a[0] + (y - a[1]) / (b[1] - a[1]) * (b[0] - a[0]);
    }
    return is_inside;
}

static bool spend(object_painter *painter, double effort) {
    painter->effort += (int64_t)MIN(effort, MAX_EFFORT);
    return painter->effort < MAX_EFFORT ||
           mote_json_fail(painter->reader, "the objects are too many and too large to paint");
}

// Returns whether it covers any cell.
static bool fill(object_painter *painter, const outline *shape, float cost) {
    const map_draft *draft = painter->draft;
    int low[] = {draft->width, draft->height};
    int high[] = {-1, -1};
    for (int i = 0; i < shape->count; i++) {
        for (int k = 0; k < 2; k++) {
            int cell = (int)floor(shape->corners[i][k]);
            low[k] = MIN(low[k], MAX(cell, 0));
            high[k] = MAX(high[k], MIN(cell, (k ? draft->height : draft->width) - 1));
        }
    }

    bool has_any = false;
    for (int y = low[1]; y <= high[1] && spend(painter, (high[0] - low[0] + 1.0) * shape->count);
         y++) {
        for (int x = low[0]; x <= high[0]; x++) {
            if (covers(shape, x + 0.5, y + 0.5)) {
                draft->costs[y * draft->width + x] = cost;
                has_any = true;
            }
        }
    }
    return has_any;
}

// Where an edge passes between two neighbouring centres along `axis` and the shape covers neither,
// the nearer cell takes its cost.
static void close_gaps(object_painter *painter, const outline *shape, int axis, float cost) {
    const map_draft *draft = painter->draft;
    const int sides[] = {draft->width, draft->height};
    int other = !axis;
    for (int i = 0; i < shape->count; i++) {
        const double *a = shape->corners[i];
        const double *b = shape->corners[(i + 1) % shape->count];
        int first = MAX((int)floor(MIN(a[other], b[other]) + 0.5), 0);
        int end = MIN((int)floor(MAX(a[other], b[other]) + 0.5), sides[other]);

        for (int line = first; line < end && spend(painter, 2.0 * shape->count); line++) {
            double crossing =
                a[axis] + (line + 0.5 - a[other]) / (b[other] - a[other]) * (b[axis] - a[axis]);
            double before[2] = {line + 0.5, line + 0.5};
            before[axis] = floor(crossing - 0.5) + 0.5;
            if (crossing > 0 && crossing < sides[axis] && !covers(shape, before[0], before[1]) &&
                !covers(shape, before[0] + (axis == 0), before[1] + (axis == 1)))
                draft->costs[axis == 0 ? line * draft->width + (int)crossing
                                       : (int)crossing * draft->width + line] = cost;
        }
    }
}

static void trace(object_painter *painter, const outline *shape, float cost) {
    const map_draft *draft = painter->draft;
    for (int i = 0; i < shape->count - !shape->is_closed; i++) {
        const double *a = shape->corners[i];
        const double *b = shape->corners[(i + 1) % shape->count];
        int steps = (int)(4 * (fabs(b[0] - a[0]) + fabs(b[1] - a[1]))) + 1;
        if (!spend(painter, 4.0 * steps))
            return;

        // An outline that runs along a side of a cell belongs to the cell on its inner side.
        const double *across = shape->corners[(i + 2) % shape->count];
        for (int step = 0; step < steps; step++) {
            double at[2];
            for (int k = 0; k < 2; k++)
                at[k] = a[k] + (b[k] - a[k]) * (step + 0.5) / steps +
                        (shape->is_closed ? 1e-4 * (across[k] - b[k]) : 0);
            if (at[0] >= 0 && at[0] < draft->width && at[1] >= 0 && at[1] < draft->height)
                draft->costs[(int)at[1] * draft->width + (int)at[0]] = cost;
        }
    }
}

bool mote_paint_object(object_painter *painter, const json_t *object, float cost) {
    arena memory = {.context = painter->reader->work->context,
                    .error = painter->reader->work->error};
    outline shape = {0};
    if (list_corners(painter, &memory, object, &shape) && move_to_cells(painter, object, &shape)) {
        if (shape.is_closed && fill(painter, &shape, cost)) {
            close_gaps(painter, &shape, 0, cost);
            close_gaps(painter, &shape, 1, cost);
        } else {
            trace(painter, &shape, cost);
        }
    }

    mote_arena_release(&memory);
    return !painter->reader->has_failed;
}
