// Weakly compressible smoothed-particle hydrodynamics: one sweep for density, and one for forces.
#include "solvers/fluid/fluid.h"

#include "base/context.h"
#include "base/simd/float_mode.h"

#include <math.h>

// The kernel's reach in spacings, which gives a point about 24 neighbours in 3D and 16 in 2D.
#define REACH_3D 1.8f
#define REACH_2D 2.25f

// The stability limits of one step, in units of the spacing and the step. A tank starts to simmer
// at a speed of about 1.75. A viscosity takes up some of that, as so much more speed would.
#define MAX_SOUND_SPEED 1.55f
#define SPEED_OF_VISCOSITY 4.0f
#define MAX_VISCOSITY 0.05f
#define MAX_COHESION 0.002f

// The viscosity that damps the points' jitter, in units of the spacing and the speed of sound.
#define ARTIFICIAL_VISCOSITY 0.01f

// The artificial viscosity acts at walls only below this fraction of the speed of sound. That damps
// a tank's ringing, and does not hold back a flood.
#define RINGING_SPEED 0.004f

// A boundary layer that is too thin to resolve drags by this times the speed squared. It is about
// what a turbulent one does on a smooth plate.
#define SKIN_FRICTION 0.003f

#define COHESION_DISTANCE 1.25f // spacings

static const mote_fluid_desc default_desc = {
    .size = sizeof(mote_fluid_desc),
    .spacing = 0.05f,
    .sound_speed = 30,
    .tank_min = {-1e30f, -1e30f, -1e30f},
    .tank_max = {1e30f, 1e30f, 1e30f},
};

void mote_fluid_desc_init(mote_fluid_desc *desc, size_t size) {
    write_desc(desc, size, &default_desc);
}

static bool read_fluid(mote_fluid_desc *fluid, const mote_fluid_desc *desc, mote_error *error) {
    *fluid = default_desc;
    if (!mote_read_desc(fluid, desc, error) ||
        !mote_check_within(fluid->spacing, 1e-6f, 1e6f, "spacing", error) ||
        !check_positive(fluid->sound_speed, "sound_speed", error) ||
        !check_not_negative(fluid->viscosity, "viscosity", error) ||
        !check_not_negative(fluid->cohesion, "cohesion", error))
        return false;

    for (int axis = 0; axis < 3; axis++)
        if (!(fluid->tank_min[axis] <= fluid->tank_max[axis]))
            return FAIL(error, MOTE_ERROR_ARGUMENT, "tank_min.%c must not be above tank_max.%c",
                        "xyz"[axis], "xyz"[axis]);
    return true;
}

float mote_fluid_max_step(const mote_fluid_desc *desc, mote_error *error) {
    mote_fluid_desc fluid;
    if (!read_fluid(&fluid, desc, error))
        return 0.0f;

    float_mode host_mode = float_mode_enter();
    float speed = fluid.sound_speed + SPEED_OF_VISCOSITY * fluid.viscosity / fluid.spacing;
    float step = MAX_SOUND_SPEED * fluid.spacing / speed;
    if (fluid.viscosity > 0)
        step = MIN(step, MAX_VISCOSITY * fluid.spacing * fluid.spacing / fluid.viscosity);
    if (fluid.cohesion > 0)
        step = MIN(step, sqrtf(MAX_COHESION * fluid.spacing / fluid.cohesion));
    float_mode_leave(host_mode);
    return step;
}

// The kernel's sum over the points of a square lattice, from the layer x = `first_layer` on.
static float lattice_sum(int axes, float reach, int first_layer) {
    int depth = axes == 3 ? 2 : 0;
    float sum = 0.0f;
    for (int x = first_layer; x <= 2; x++) {
        for (int y = -2; y <= 2; y++) {
            for (int z = -depth; z <= depth; z++) {
                float u = MAX(1.0f - (float)(x * x + y * y + z * z) / (reach * reach), 0.0f);
                sum += u * u * u * (KERNEL_CUBIC + u * u * u * u);
            }
        }
    }
    return sum;
}

// The mean of the squared distance in Monaghan's viscosity, which stands in for each pair's own as
// the divisor.
static float mean_square(int axes, float reach) {
    return reach * reach * (axes == 3 ? 0.396f : 0.334f);
}

static fluid_job prepare(const mote_fluid_desc *fluid, int axes, float dt) {
    float spacing = fluid->spacing;
    float reach = axes == 3 ? REACH_3D : REACH_2D;
    float metres = reach * spacing;
    float weight = 1.0f / lattice_sum(axes, reach, -2);
    float wall_share = weight * lattice_sum(axes, reach, 1);
    float no_slip = 2.0f / (spacing * spacing * wall_share); // a rate, for a unit of viscosity

    float pace = spacing / dt;
    float own_viscosity = MIN(fluid->viscosity, MAX_VISCOSITY * spacing * pace);
    float sound_speed = MIN(fluid->sound_speed,
                            MAX_SOUND_SPEED * pace - SPEED_OF_VISCOSITY * own_viscosity / spacing);
    float viscosity = own_viscosity + ARTIFICIAL_VISCOSITY * spacing * sound_speed;

    // What a unit of pressure does to two points at the distance where cohesion is measured.
    float u = 1.0f - COHESION_DISTANCE * COHESION_DISTANCE / (reach * reach);
    float slope_weight = 14.0f * weight / (metres * metres);
    float pull =
        slope_weight * u * u * (SLOPE_SQUARE + u * u * u * u) * COHESION_DISTANCE * spacing;
    float cohesion = MIN(fluid->cohesion, MAX_COHESION * pace / dt);

    fluid_job job = {
        .reach = metres,
        .weight = weight,
        .slope_weight = slope_weight,
        .stiffness = sound_speed * sound_speed,
        .viscosity = 2.0f * (float)(axes + 2) * viscosity / mean_square(axes, metres),
        .cohesion = cohesion / (pull * (COHESION_DISTANCE - 1.0f) * spacing),
        .spacing = spacing,
        .wall_reach = (0.5f + 4.0f * wall_share) * spacing,
        .wall_share = wall_share,
        .wall_drag = {.linear = no_slip * own_viscosity,
                      .quadratic = SKIN_FRICTION / (spacing * wall_share),
                      .damping = no_slip * (viscosity - own_viscosity),
                      .damping_speed = RINGING_SPEED * sound_speed},
        .return_speed = 0.05f * sound_speed,
        .dt = dt,
    };
    for (int axis = 0; axis < 3; axis++) {
        job.tank_min[axis] = axis < axes ? fluid->tank_min[axis] : -INFINITY;
        job.tank_max[axis] = axis < axes ? fluid->tank_max[axis] : INFINITY;
    }
    return job;
}

bool mote_plan_fluid(fluid_job *job, const mote_fluid_desc *desc, int axes, float dt,
                     mote_error *error) {
    mote_fluid_desc fluid;
    if (!read_fluid(&fluid, desc, error) || !check_positive(dt, "dt", error))
        return false;

    float_mode host_mode = float_mode_enter();
    *job = prepare(&fluid, axes, dt);
    float_mode_leave(host_mode);
    return true;
}

bool mote_run_fluid(mote_grid *grid, const fluid_job *job, const mote_cloud *points,
                    float *const acceleration[3], mote_error *error) {
    float_mode host_mode = float_mode_enter();
    grid_request request = {points, NULL, job->reach, .with_velocity = true,
                            .nudge = FLUID_NUDGE * job->spacing};
    bool ok = mote_grid_fill(grid, &request, error);
    if (ok) {
        mote_simd simd = grid->context->desc.simd;
        mote_grid_sweep(grid, FIRST_SWEEP, LANES_CHOOSE(simd, mote_fluid_density), job);
        mote_grid_sweep(grid, SECOND_SWEEP, LANES_CHOOSE(simd, mote_fluid_forces), job);
        mote_grid_scatter_results(grid, acceleration);
    }
    float_mode_leave(host_mode);
    return ok;
}

bool mote_push_fluid(mote_grid *grid, const mote_fluid_desc *desc, const mote_cloud *points,
                     float dt, float *const acceleration[3], float *density, mote_error *error) {
    fluid_job job;
    if (!mote_plan_fluid(&job, desc, points && points->position[2] ? 3 : 2, dt, error) ||
        !mote_check_results(points, acceleration, error))
        return false;

    job.density = density;
    return mote_run_fluid(grid, &job, points, acceleration, error);
}
