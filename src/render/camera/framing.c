// Automatic framing: chooses a side to look from, then the closest camera that fits the samples.
#include "render/camera/samples.h"

#include "mote/math/quat.h"
#include "render/camera/percentile.h"

// The share of the points that may lie beyond each edge of the fit, and the part of the picture
// that the fit fills.
#define OUTLIER_SHARE 0.002
#define FILL 0.84f

// A long, thin tail is cut off at LONGEST_TAIL times the distance from the median to the BODY
// percentile. That leaves a normal distribution alone.
#define BODY 0.96
#define LONGEST_TAIL 1.7f

// A picture is at least this many typical sprites high.
#define SPRITES_HIGH 6

#define ORBIT_STEP 30 // degrees between the views of an orbit that must fit

// Candidate directions, in degrees around and above the front. The camera takes the one with the
// largest visible area times preference, so a solid cloud is seen at an angle and a flat one is
// never seen edge on.
static const struct {
    float azimuth, elevation, preference;
} sides[] = {
    {25, 15, 1.0f},  // three quarters
    {0, 0, 0.92f},   // from the front
    {90, 0, 0.6f},   // from the right
    {-45, 15, 0.6f}, // from the left
    {25, 40, 0.7f},  // from above
};

typedef struct framing_point {
    mote_vec3 position;
    float radius;
    float weight;
} framing_point;

typedef struct subject {
    framing_point *points;
    weighted *ranking; // scratch for percentiles
    int count;
    mote_vec3 low, high; // the box that holds all but the outliers
} subject;

// Every layer weighs the same in all, so three planets count beside a million grains of dust.
static void add_layer(subject *cloud, const framing_samples *samples, int layer) {
    int first = cloud->count;
    double total = 0;

    for (int i = 0; i < samples->sets.count; i++) {
        const sample_set *set = &samples->sets.items[i];
        for (int row = 0; set->layer == layer && row < set->sprites.count; row++) {
            float weight =
                set->points_per_sample * MIN(sample_factor(set->sprites.color[3], row), 1);
            cloud->points[cloud->count] = (framing_point){
                sample_position(&set->sprites, row), sample_radius(&set->sprites, row), weight};
            cloud->count += weight > 0;
            total += weight;
        }
    }

    for (int i = first; i < cloud->count; i++)
        cloud->points[i].weight = (float)(cloud->points[i].weight / total);
}

// How far all but the outliers reach from `origin`, in multiples of `direction`'s length.
static float reach(const subject *cloud, mote_vec3 origin, mote_vec3 direction) {
    for (int i = 0; i < cloud->count; i++) {
        const framing_point *point = &cloud->points[i];
        float distance = mote_vec3_dot(mote_vec3_sub(point->position, origin), direction);
        cloud->ranking[i] = (weighted){distance + point->radius, point->weight};
    }

    float median = mote_percentile(cloud->ranking, cloud->count, 0.5);
    float body = mote_percentile(cloud->ranking, cloud->count, BODY);
    float tail = mote_percentile(cloud->ranking, cloud->count, 1 - OUTLIER_SHARE);
    return MIN(tail, median + LONGEST_TAIL * (body - median));
}

static mote_vec3 corner(const subject *cloud, float sign) {
    mote_vec3 origin = {0, 0, 0};
    return mote_vec3_make(sign * reach(cloud, origin, mote_vec3_make(sign, 0, 0)),
                          sign * reach(cloud, origin, mote_vec3_make(0, sign, 0)),
                          sign * reach(cloud, origin, mote_vec3_make(0, 0, sign)));
}

// The area of the cloud's outline, up to a constant factor: the root of the covariance's
// determinant. A line is given a little width, so that it too is seen at its longest.
static double shown_area(const subject *cloud, const view *eye) {
    double total = 0, x = 0, y = 0, xx = 0, xy = 0, yy = 0;
    for (int i = 0; i < cloud->count; i++) {
        mote_vec3 inside = mote_vec3_max(cloud->points[i].position, cloud->low);
        inside = mote_vec3_sub(mote_vec3_min(inside, cloud->high), cloud->low);

        double weight = cloud->points[i].weight;
        double across = mote_vec3_dot(inside, eye->right);
        double above = mote_vec3_dot(inside, eye->up);
        total += weight;
        x += weight * across;
        y += weight * above;
        xx += weight * across * across;
        xy += weight * across * above;
        yy += weight * above * above;
    }

    double width = 1e-3 * total * mote_vec3_length_squared(mote_vec3_sub(cloud->high, cloud->low));
    xy -= x * y / total;
    return sqrt((xx - x * x / total + width) * (yy - y * y / total + width) - xy * xy);
}

// The unit vector from the target toward the camera.
static mote_vec3 choose_side(const subject *cloud, mote_camera camera) {
    // The front is +z, or -y where z is up.
    mote_vec3 up = mote_vec3_normalize(camera.up);
    mote_vec3 front = fabsf(up.z) < 0.9f ? mote_vec3_make(0, 0, 1) : mote_vec3_make(0, -1, 0);
    front = mote_vec3_normalize(mote_vec3_slide(front, up));
    mote_vec3 right = mote_vec3_cross(up, front);

    mote_vec3 best = front;
    double best_score = 0;
    camera.target = mote_vec3_make(0, 0, 0);
    for (int i = 0; i < COUNT_OF(sides); i++) {
        float azimuth = mote_radians(sides[i].azimuth);
        float elevation = mote_radians(sides[i].elevation);
        mote_vec3 level = mote_vec3_add_scaled(mote_vec3_scale(front, mote_cos(azimuth)), right,
                                               mote_sin(azimuth));
        camera.position = mote_vec3_add_scaled(mote_vec3_scale(level, mote_cos(elevation)), up,
                                               mote_sin(elevation));

        view eye = view_of(&camera);
        double score = sides[i].preference * shown_area(cloud, &eye);
        if (score > best_score) {
            best = camera.position;
            best_score = score;
        }
    }
    return best;
}

// The least height of a picture at its target, in metres: enough for the sprites, and for floats
// to tell pixels apart. A cloud with no extent at all gets a metre.
static float least_height(const subject *cloud) {
    for (int i = 0; i < cloud->count; i++)
        cloud->ranking[i] = (weighted){2 * cloud->points[i].radius, cloud->points[i].weight};
    float sprite = mote_percentile(cloud->ranking, cloud->count, 0.5);

    float resolvable = 1e-4f * mote_vec3_length(cloud->low) + 1e-9f;
    bool extended = mote_vec3_distance(cloud->low, cloud->high) > resolvable;
    return MAX(SPRITES_HIGH * sprite, extended ? resolvable : MAX(resolvable, 1));
}

// Slides two opposite side planes of the frustum up to the cloud. Each leans out by `slope` for a
// metre of depth. Returns half the gap between them at `origin`; with `may_move`, centres `origin`
// in that gap.
static float fit_axis(const subject *cloud, const view *eye, mote_vec3 axis, float slope,
                      bool may_move, mote_vec3 *origin) {
    mote_vec3 lean = mote_vec3_scale(eye->forward, -slope);
    float ahead = reach(cloud, *origin, mote_vec3_add(lean, axis));
    float behind = reach(cloud, *origin, mote_vec3_sub(lean, axis));
    if (!may_move)
        return MAX(ahead, behind);

    *origin = mote_vec3_add_scaled(*origin, axis, (ahead - behind) / 2);
    return (ahead + behind) / 2;
}

// The height that a picture needs at its target, from one direction.
static float fit_view(const subject *cloud, const view *eye, float aspect, bool may_move,
                      mote_vec3 *target) {
    float slope = eye->perspective ? FILL / (2 * eye->zoom) : 0;
    float wide = fit_axis(cloud, eye, eye->right, slope * aspect, may_move, target);
    float high = fit_axis(cloud, eye, eye->up, slope, may_move, target);
    return 2 * MAX(high, wide / aspect) / FILL;
}

static view orbited_view(mote_camera camera, double degrees) {
    mote_quat turn = mote_quat_from_axis_angle(camera.up, mote_radians((float)fmod(degrees, 360)));
    camera.position = degrees != 0 ? mote_quat_rotate(turn, camera.position) : camera.position;
    return view_of(&camera);
}

static void fit(const subject *cloud, float aspect, auto_framing automatic, mote_camera *camera) {
    if (automatic.target)
        camera->target = mote_vec3_lerp(cloud->low, cloud->high, 0.5f);

    // The direction alone gives the axes, which a distant target would round away.
    mote_camera turned = *camera;
    turned.position = automatic.position ? choose_side(cloud, *camera)
                                         : mote_vec3_sub(camera->position, camera->target);
    turned.target = mote_vec3_make(0, 0, 0);
    view eye = view_of(&turned);

    double sweep = MAX(MIN(automatic.orbit[1] - automatic.orbit[0], 360), -360);
    int steps = (int)ceil(fabs(sweep) / ORBIT_STEP);
    bool may_move = automatic.position && automatic.target && steps == 0;
    float height = least_height(cloud);
    float nearest = 0;
    for (int i = 0; i <= steps; i++) {
        view orbited = orbited_view(turned, automatic.orbit[0] + sweep * i / MAX(steps, 1));
        float needed = fit_view(cloud, &orbited, aspect, may_move, &camera->target);
        float toward =
            eye.perspective ? 0 : reach(cloud, camera->target, mote_vec3_negate(orbited.forward));
        height = MAX(height, needed);
        nearest = MAX(nearest, toward);
    }

    if (automatic.height && !eye.perspective)
        camera->height = height;
    if (automatic.position) {
        float distance = eye.perspective ? height * eye.zoom : 4 * (nearest + height);
        camera->position = mote_vec3_add_scaled(camera->target, eye.forward, -distance);
    }
}

bool mote_auto_frame(framing_samples *samples, float aspect, auto_framing automatic,
                     mote_camera *camera) {
    subject cloud = {.points = NEW_ARRAY(&samples->memory, framing_point, samples->sample_count),
                     .ranking = NEW_ARRAY(&samples->memory, weighted, samples->sample_count)};
    if (!cloud.points || !cloud.ranking)
        return false;

    for (int layer = 0; layer < samples->layer_count; layer++)
        add_layer(&cloud, samples, layer);

    cloud.low = corner(&cloud, -1);
    cloud.high = corner(&cloud, 1);
    fit(&cloud, aspect, automatic, camera);
    return true;
}
