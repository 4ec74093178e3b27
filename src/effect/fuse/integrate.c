// The integrators, as IR around the system's forces.
//
// They solve v' = a + w x v - k v. The damping k is applied as an exponential, so that drag alone
// gives v e^(-k t) at any step rate, and no amount of it is unstable. The gyration w is applied as
// a rotation, so that it adds no speed.
//
// Evaluating the forces may end a pass, so whatever is needed afterwards waits in a slot.
#include "effect/fuse/fuser.h"

// The slots of an acceleration, its damping and its gyration.
enum {
    DAMPING = 3,
    GYRATION = 4,
    EVALUATION_SIZE = 7
};

typedef struct stepper {
    fuser *f;
    ir_builder *ir;
    int p; // slots
    int v;
    int carried_in; // what operators outside the forces left in the accumulators
    bool has_damping;
    bool has_gyration;
} stepper;

static bool is_used(const system_plan *plan, int number) {
    return plan->attributes.items[number].is_forced || plan->attributes.items[number].is_stored;
}

static ir_value get(const stepper *s, int index) {
    return *slot_value(s->f, index);
}

static void set(const stepper *s, int index, ir_value value) {
    *slot_value(s->f, index) = value;
}

static void copy_slots(const stepper *s, int to, int from, int count) {
    for (int i = 0; i < count; i++)
        set(s, to + i, get(s, from + i));
}

static void clear_slots(const stepper *s, int first, int count) {
    for (int i = first; i < first + count; i++)
        set(s, i, ir_float(s->ir, 0.0f));
}

static int working_slots(const stepper *s, int count) {
    return mote_fuser_add_slots(s->f, count, NO_COLUMN);
}

static ir_value times(const stepper *s, ir_value a, ir_value b) {
    return ir_binary(s->ir, IR_MULTIPLY, a, b);
}

static ir_value part_of_dt(const stepper *s, float fraction) {
    return times(s, mote_fuser_dt(s->f), ir_float(s->ir, fraction));
}

// Runs the forces on the present P and vel, `fraction` of the way through the substep.
static void evaluate(const stepper *s, float fraction, int into) {
    fuser *f = s->f;
    int accel = attribute_slot(f, ATTRIBUTE_ACCEL);
    copy_slots(s, accel, s->carried_in, ACCUMULATOR_SIZE);
    f->time_left = 1.0f - fraction;
    mote_fuse_list(f, LIST_FORCES);

    ir_value mass = get(s, attribute_slot(f, ATTRIBUTE_MASS));
    for (int i = 0; i < 3; i++) {
        ir_value total = get(s, accel + i);
        if (is_used(f->plan, ATTRIBUTE_FORCE))
            total = ir_binary(
                s->ir, IR_ADD, total,
                ir_binary(s->ir, IR_DIVIDE, get(s, attribute_slot(f, ATTRIBUTE_FORCE) + i), mass));
        set(s, into + i, total);
    }
    set(s, into + DAMPING, get(s, attribute_slot(f, ATTRIBUTE_DAMPING)));
    copy_slots(s, into + GYRATION, attribute_slot(f, ATTRIBUTE_GYRATION), 3);
}

// e^(-k t)
static ir_value decay(const stepper *s, ir_value damping, ir_value t) {
    if (!s->has_damping)
        return ir_float(s->ir, 1.0f);
    return ir_unary(s->ir, IR_EXP, ir_unary(s->ir, IR_NEGATE, times(s, damping, t)));
}

// (1 - e^(-k t)) / k, by its series where that would cancel.
static ir_value damped_time(const stepper *s, ir_value damping, ir_value t) {
    static const float series[] = {1.0f / 120, -1.0f / 24, 1.0f / 6, -1.0f / 2, 1.0f};
    if (!s->has_damping)
        return t;

    ir_builder *ir = s->ir;
    ir_value x = times(s, damping, t);
    ir_value sum = ir_float(ir, series[0]);
    for (int i = 1; i < COUNT_OF(series); i++)
        sum = ir_multiply_add(ir, sum, x, ir_float(ir, series[i]));

    ir_value lost = ir_binary(ir, IR_SUBTRACT, ir_float(ir, 1.0f), decay(s, damping, t));
    ir_value is_small = ir_binary(ir, IR_LESS, ir_unary(ir, IR_ABS, x), ir_float(ir, 0.15f));
    return ir_select(ir, is_small, times(s, sum, t), ir_binary(ir, IR_DIVIDE, lost, damping));
}

// Changes a velocity as a constant acceleration and damping would over a fraction of dt.
static void accelerate(const stepper *s, int velocity, int evaluation, float fraction) {
    ir_value t = part_of_dt(s, fraction);
    ir_value damping = get(s, evaluation + DAMPING);
    for (int i = 0; i < 3; i++) {
        ir_value gained = times(s, get(s, evaluation + i), damped_time(s, damping, t));
        set(s, velocity + i,
            ir_multiply_add(s->ir, get(s, velocity + i), decay(s, damping, t), gained));
    }
}

// The gyration times `scale`, and the square of that.
static ir_value scale_gyration(const stepper *s, int evaluation, ir_value scale, ir_value *scaled) {
    ir_value squared = ir_float(s->ir, 0.0f);
    for (int i = 0; i < 3; i++) {
        scaled[i] = times(s, get(s, evaluation + GYRATION + i), scale);
        squared = ir_multiply_add(s->ir, scaled[i], scaled[i], squared);
    }
    return squared;
}

// to = from + (a x b) scale, where `a` is three values and the others are slots.
static void add_cross(const stepper *s, int to, int from, const ir_value *a, int b,
                      ir_value scale) {
    for (int i = 0; i < 3; i++) {
        int j = (i + 1) % 3;
        int k = (i + 2) % 3;
        ir_value product = ir_binary(s->ir, IR_SUBTRACT, times(s, a[j], get(s, b + k)),
                                     times(s, a[k], get(s, b + j)));
        set(s, to + i, ir_multiply_add(s->ir, product, scale, get(s, from + i)));
    }
}

// What a gyration does in some time.
typedef struct gyration_arc {
    ir_value axis[3]; // 0 if it does nothing
    ir_value seconds_per_radian;
    ir_value sine; // of half the angle
    ir_value cosine;
    ir_value chord; // over the arc's length
} gyration_arc;

static gyration_arc measure_arc(const stepper *s, int evaluation, float fraction) {
    ir_builder *ir = s->ir;
    gyration_arc arc;
    ir_value one = ir_float(ir, 1.0f);
    ir_value rate = ir_unary(ir, IR_SQRT, scale_gyration(s, evaluation, one, arc.axis));
    rate = ir_binary(ir, IR_MAX, rate, ir_float(ir, LEAST_GYRATION));
    arc.seconds_per_radian = ir_binary(ir, IR_DIVIDE, one, rate);
    scale_gyration(s, evaluation, arc.seconds_per_radian, arc.axis);

    // A small angle takes the series, which has all its precision and allows a dt of 0.
    ir_value half = times(s, rate, part_of_dt(s, 0.5f * fraction));
    ir_value squared = times(s, half, half);
    ir_value series =
        ir_multiply_add(ir, squared, ir_float(ir, 1.0f / 120), ir_float(ir, -1.0f / 6));
    series = ir_multiply_add(ir, squared, series, one);
    ir_value is_small = ir_binary(ir, IR_LESS, squared, ir_float(ir, 0.04f));
    arc.chord =
        ir_select(ir, is_small, series, ir_binary(ir, IR_DIVIDE, ir_unary(ir, IR_SIN, half), half));
    arc.sine = times(s, arc.chord, half);
    arc.cosine = ir_unary(ir, IR_COS, half);
    return arc;
}

// A gyration turns the velocity between two halves of the acceleration, as in Boris, "Relativistic
// plasma simulation: optimization of a hybrid code", 1970. Here it turns by the exact angle, and
// adds what those halves miss of an acceleration that acts all along the arc.
static void kick(const stepper *s, int velocity, int evaluation, float fraction) {
    accelerate(s, velocity, evaluation, s->has_gyration ? 0.5f * fraction : fraction);
    if (!s->has_gyration)
        return;

    ir_builder *ir = s->ir;
    gyration_arc arc = measure_arc(s, evaluation, fraction);
    ir_value missed =
        times(s, ir_binary(ir, IR_SUBTRACT, arc.cosine, arc.chord), part_of_dt(s, fraction));
    int change = working_slots(s, 6);
    int turned = change + 3;
    for (int i = 0; i < 3; i++)
        set(s, change + i,
            times(s, get(s, velocity + i), ir_binary(ir, IR_ADD, arc.sine, arc.sine)));
    add_cross(s, change, change, arc.axis, evaluation, missed);
    for (int i = 0; i < 3; i++)
        set(s, turned + i, times(s, get(s, change + i), arc.cosine));
    add_cross(s, turned, turned, arc.axis, change, arc.sine);
    add_cross(s, velocity, velocity, arc.axis, turned, ir_float(ir, 1.0f));
    clear_slots(s, change, 6);
    accelerate(s, velocity, evaluation, 0.5f * fraction);
}

static void drift(const stepper *s, int from, int velocity, float fraction) {
    for (int i = 0; i < 3; i++)
        set(s, s->p + i,
            ir_multiply_add(s->ir, get(s, velocity + i), part_of_dt(s, fraction),
                            get(s, from + i)));
}

// Drifts for a whole substep. The part of the velocity that circles covers only its arc's chord, so
// that an orbit has its true radius. Damping ends the circling.
static void drift_on_arc(const stepper *s, int velocity, int evaluation) {
    drift(s, s->p, velocity, 1.0f);
    if (!s->has_gyration)
        return;

    ir_builder *ir = s->ir;
    ir_value one = ir_float(ir, 1.0f);
    ir_value dt = mote_fuser_dt(s->f);
    gyration_arc arc = measure_arc(s, evaluation, 1.0f);
    ir_value saved = times(s, ir_binary(ir, IR_SUBTRACT, one, arc.chord), dt);
    int inward = working_slots(s, 3);
    for (int i = 0; i < 3; i++)
        set(s, inward + i, times(s, get(s, evaluation + i), arc.seconds_per_radian));
    add_cross(s, inward, inward, arc.axis, velocity, one);
    add_cross(s, s->p, s->p, arc.axis, inward,
              times(s, saved, decay(s, get(s, evaluation + DAMPING), dt)));
    clear_slots(s, inward, 3);
}

static void step_euler(const stepper *s, bool is_explicit) {
    int forces = working_slots(s, EVALUATION_SIZE);
    evaluate(s, 0.0f, forces);
    kick(s, s->v, forces, 1.0f);
    if (!s->f->plan->mover)
        drift_on_arc(s, is_explicit ? attribute_slot(s->f, ATTRIBUTE_PREVIOUS_VEL) : s->v, forces);
}

int mote_integrator_columns(const system_plan *plan) {
    if (plan->integrator != INTEGRATOR_VERLET)
        return mote_knockback_columns(plan);
    return is_used(plan, ATTRIBUTE_GYRATION) ? EVALUATION_SIZE
                                             : 3 + is_used(plan, ATTRIBUTE_DAMPING);
}

static int last_evaluation(const stepper *s) {
    int columns = mote_integrator_columns(s->f->plan);
    int first = mote_fuser_add_slots(s->f, columns, s->f->plan->system->info.column_count);
    working_slots(s, EVALUATION_SIZE - columns);
    return first;
}

// Forces that depend on the velocity see it predicted for the end of the substep.
static void step_verlet(const stepper *s) {
    int forces = last_evaluation(s);
    int halfway = working_slots(s, 3);
    kick(s, s->v, forces, 0.5f);
    copy_slots(s, halfway, s->v, 3);
    drift_on_arc(s, halfway, forces);

    kick(s, s->v, forces, 0.5f);
    evaluate(s, 1.0f, forces);
    copy_slots(s, s->v, halfway, 3);
    kick(s, s->v, forces, 0.5f);
}

// The classic four stages, with Lawson's integrating factor for the first stage's damping
// ("Generalized Runge-Kutta processes for stable systems with large Lipschitz constants", 1967).
static const struct {
    float time; // as fractions of dt
    float weight;
} rk4_stages[] = {{0.0f, 1.0f / 6}, {0.5f, 1.0f / 3}, {0.5f, 1.0f / 3}, {1.0f, 1.0f / 6}};

// to = from e^(-k from_age) + a e^(-k a_age) weight, where the last three are fractions of dt.
static void add_decayed(const stepper *s, int to, int from, float from_age, int a, float a_age,
                        float weight, ir_value damping) {
    ir_value scale = times(s, decay(s, damping, part_of_dt(s, a_age)), part_of_dt(s, weight));
    ir_value kept = decay(s, damping, part_of_dt(s, from_age));
    for (int i = 0; i < 3; i++)
        set(s, to + i,
            ir_multiply_add(s->ir, get(s, from + i), kept, times(s, get(s, a + i), scale)));
}

static void step_rk4(const stepper *s) {
    int p0 = attribute_slot(s->f, ATTRIBUTE_PREVIOUS_P);
    int v0 = attribute_slot(s->f, ATTRIBUTE_PREVIOUS_VEL);
    int forces = working_slots(s, EVALUATION_SIZE);
    int first_damping = working_slots(s, 1);
    int mean_velocity = working_slots(s, 3);
    int final_velocity = working_slots(s, 3);

    for (int n = 0; n < COUNT_OF(rk4_stages); n++) {
        float time = rk4_stages[n].time;
        float weight = rk4_stages[n].weight;
        evaluate(s, time, forces);
        if (n == 0)
            set(s, first_damping, get(s, forces + DAMPING));

        // The change in damping since the first stage counts as a force.
        ir_value damping = get(s, first_damping);
        ir_value relief = ir_binary(s->ir, IR_SUBTRACT, damping, get(s, forces + DAMPING));
        for (int i = 0; i < 3; i++) {
            if (s->has_damping && n > 0)
                set(s, forces + i,
                    ir_multiply_add(s->ir, relief, get(s, s->v + i), get(s, forces + i)));
            set(s, mean_velocity + i,
                ir_multiply_add(s->ir, get(s, s->v + i), ir_float(s->ir, weight),
                                get(s, mean_velocity + i)));
        }
        add_decayed(s, final_velocity, n == 0 ? v0 : final_velocity, n == 0 ? 1.0f : 0.0f, forces,
                    1.0f - time, weight, damping);

        if (n + 1 < COUNT_OF(rk4_stages)) {
            float next = rk4_stages[n + 1].time;
            drift(s, p0, s->v, next);
            add_decayed(s, s->v, v0, next, forces, next - time, next, damping);
        }
    }

    drift(s, p0, mean_velocity, 1.0f);
    copy_slots(s, s->v, final_velocity, 3);
}

// Follows, for half a substep, the helix of a weighted sum of the evaluations from `forces` on.
static void follow_helix(const stepper *s, int forces, const float weights[4]) {
    ir_value sums[EVALUATION_SIZE];
    for (int i = 0; i < EVALUATION_SIZE; i++) {
        sums[i] = ir_float(s->ir, 0.0f);
        for (int n = 0; n < 4; n++)
            if (weights[n] != 0)
                sums[i] = ir_multiply_add(s->ir, get(s, forces + n * EVALUATION_SIZE + i),
                                          ir_float(s->ir, weights[n]), sums[i]);
    }

    ir_value P[3], vel[3];
    for (int i = 0; i < 3; i++) {
        P[i] = get(s, s->p + i);
        vel[i] = get(s, s->v + i);
    }
    helix_forces blend = {sums, sums[DAMPING], sums + GYRATION};
    mote_follow_helix(s->ir, &blend, part_of_dt(s, 0.5f), P, vel);
    for (int i = 0; i < 3; i++) {
        set(s, s->p + i, P[i]);
        set(s, s->v + i, vel[i]);
    }
}

// Straight stages would lose speed in a strong gyration. These follow helices, as in Celledoni,
// Marthinsen and Owren, "Commutator-free Lie group methods", 2003.
static void step_rk4_on_helices(const stepper *s) {
    static const float weights[][4] = {{1},
                                       {0, 1},
                                       {-1, 0, 2},
                                       {0.5f, 1.0f / 3, 1.0f / 3, -1.0f / 6},
                                       {-1.0f / 6, 1.0f / 3, 1.0f / 3, 0.5f}};
    int p0 = attribute_slot(s->f, ATTRIBUTE_PREVIOUS_P);
    int v0 = attribute_slot(s->f, ATTRIBUTE_PREVIOUS_VEL);
    int forces = working_slots(s, 4 * EVALUATION_SIZE);
    int halfway = working_slots(s, 6);

    for (int n = 0; n < COUNT_OF(rk4_stages); n++) {
        evaluate(s, rk4_stages[n].time, forces + n * EVALUATION_SIZE);
        copy_slots(s, s->p, n == 2 ? halfway : p0, 3);
        copy_slots(s, s->v, n == 2 ? halfway + 3 : v0, 3);
        follow_helix(s, forces, weights[n]);
        if (n == 0) {
            copy_slots(s, halfway, s->p, 3);
            copy_slots(s, halfway + 3, s->v, 3);
        }
    }
    follow_helix(s, forces, weights[4]);
}

static stepper begin(fuser *f) {
    stepper s = {.f = f,
                 .ir = &f->ir,
                 .p = attribute_slot(f, ATTRIBUTE_P),
                 .v = attribute_slot(f, ATTRIBUTE_VEL),
                 .has_damping = is_used(f->plan, ATTRIBUTE_DAMPING),
                 .has_gyration = is_used(f->plan, ATTRIBUTE_GYRATION)};
    s.carried_in = working_slots(&s, ACCUMULATOR_SIZE);
    copy_slots(&s, s.carried_in, attribute_slot(f, ATTRIBUTE_ACCEL), ACCUMULATOR_SIZE);
    copy_slots(&s, attribute_slot(f, ATTRIBUTE_PREVIOUS_P), s.p, 3);
    copy_slots(&s, attribute_slot(f, ATTRIBUTE_PREVIOUS_VEL), s.v, 3);
    return s;
}

// What `init` left in the accumulators is set aside: the substep's own evaluation takes it up.
void mote_prime_integrator(fuser *f) {
    stepper s = begin(f);
    int set_aside = s.carried_in;
    s.carried_in = working_slots(&s, ACCUMULATOR_SIZE);
    for (int i = 0; i < ACCUMULATOR_SIZE; i++)
        set(&s, s.carried_in + i, ir_float(s.ir, -0.0f));

    evaluate(&s, 0.0f, last_evaluation(&s));
    copy_slots(&s, attribute_slot(f, ATTRIBUTE_ACCEL), set_aside, ACCUMULATOR_SIZE);
}

// What is cleared needs no column if a later operator cuts the pass.
static void finish(const stepper *s) {
    fuser *f = s->f;
    for (int i = s->carried_in; i < f->slots.count; i++)
        if (!f->slots.items[i].is_state)
            clear_slots(s, i, 1);

    for (int number = ATTRIBUTE_PREVIOUS_P; number <= ATTRIBUTE_PREVIOUS_VEL; number++)
        if (!f->plan->attributes.items[number].is_named)
            clear_slots(s, attribute_slot(f, number), 3);
}

void mote_integrate(fuser *f) {
    stepper s = begin(f);
    integrator chosen = f->plan->integrator;
    if (chosen == INTEGRATOR_RK4 && s.has_gyration)
        step_rk4_on_helices(&s);
    else if (chosen == INTEGRATOR_RK4)
        step_rk4(&s);
    else if (chosen == INTEGRATOR_VERLET)
        step_verlet(&s);
    else if (chosen != INTEGRATOR_NONE)
        step_euler(&s, chosen == INTEGRATOR_EXPLICIT);

    if (chosen != INTEGRATOR_NONE) {
        for (int i = 0; i < 3 && s.has_damping; i++)
            set(&s, s.v + i, ir_unary(s.ir, IR_SNAP, get(&s, s.v + i)));
        clear_slots(&s, attribute_slot(f, ATTRIBUTE_ACCEL), ACCUMULATOR_SIZE);
    }
    finish(&s);
}
