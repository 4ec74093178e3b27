// The exact motion under a constant acceleration a, damping k and gyration w, as IR.
//
// Across w, a turn is a product with i. So with z = (-k + i |w|) t,
//     v(t) = e^z v + t φ1(z) a,  and  P(t) = P + t φ1(z) v + t² φ2(z) a,
// where φ1(z) = (e^z - 1) / z and φ2(z) = (φ1(z) - 1) / z. Along w the same holds with z = -k t.
#include "effect/fuse/fuser.h"

#define SERIES_RADIUS 0.5f // within which the quotients would cancel
#define MOST_GROWTH 2.0f   // of z, where the stages of rk4 extrapolate a damping to below 0

typedef struct complex_value {
    ir_value real, imaginary;
} complex_value;

// e^z, φ1(z) and φ2(z).
typedef struct phi_functions {
    complex_value of[3];
} phi_functions;

static ir_value times(ir_builder *ir, ir_value a, ir_value b) {
    return ir_binary(ir, IR_MULTIPLY, a, b);
}

// a b + c
static complex_value multiply_add(ir_builder *ir, complex_value a, complex_value b, ir_value c) {
    ir_value real = ir_multiply_add(ir, a.real, b.real, c);
    real = ir_binary(ir, IR_SUBTRACT, real, times(ir, a.imaginary, b.imaginary));
    ir_value imaginary = times(ir, a.imaginary, b.real);
    return (complex_value){real, ir_multiply_add(ir, a.real, b.imaginary, imaginary)};
}

static phi_functions find_phi_functions(ir_builder *ir, complex_value z) {
    ir_value zero = ir_float(ir, 0.0f);
    ir_value one = ir_float(ir, 1.0f);

    // The series of φ2 has the terms z^n / (n + 2)!, and Horner's rule goes on to φ1 and e^z.
    phi_functions near;
    float coefficient = 1.0f / 40320;
    complex_value sum = {ir_float(ir, coefficient), zero};
    for (int n = 7; n >= 0; n--) {
        coefficient = n < 2 ? 1.0f : coefficient * (float)(n + 1);
        sum = multiply_add(ir, sum, z, ir_float(ir, coefficient));
        near.of[MIN(n, 2)] = sum;
    }

    ir_value squared = times(ir, z.imaginary, z.imaginary);
    squared = ir_multiply_add(ir, z.real, z.real, squared);
    ir_value is_near = ir_binary(ir, IR_LESS, squared, ir_float(ir, SERIES_RADIUS * SERIES_RADIUS));
    complex_value inverse = {.real = ir_binary(ir, IR_DIVIDE, z.real, squared)};
    inverse.imaginary = ir_binary(ir, IR_DIVIDE, ir_unary(ir, IR_NEGATE, z.imaginary), squared);

    ir_value size = ir_unary(ir, IR_EXP, z.real);
    complex_value far = {.real = times(ir, size, ir_unary(ir, IR_COS, z.imaginary))};
    far.imaginary = times(ir, size, ir_unary(ir, IR_SIN, z.imaginary));
    for (int n = 0; n < 3; n++) {
        near.of[n].real = ir_select(ir, is_near, near.of[n].real, far.real);
        near.of[n].imaginary = ir_select(ir, is_near, near.of[n].imaginary, far.imaginary);
        far.real = ir_binary(ir, IR_SUBTRACT, far.real, one);
        far = multiply_add(ir, far, inverse, zero);
    }
    return near;
}

typedef struct helix {
    ir_builder *ir;
    ir_value axis[3]; // 0 if there is no gyration
    phi_functions across, along;
} helix;

// Adds φn(z) x to `sum`.
static void add_applied(const helix *h, int n, const ir_value x[3], ir_value sum[3]) {
    ir_builder *ir = h->ir;
    complex_value across = h->across.of[n];
    ir_value along = ir_float(ir, 0.0f);
    for (int i = 0; i < 3; i++)
        along = ir_multiply_add(ir, h->axis[i], x[i], along);
    along = times(ir, along, ir_binary(ir, IR_SUBTRACT, h->along.of[n].real, across.real));

    for (int i = 0; i < 3; i++) {
        int j = (i + 1) % 3;
        int k = (i + 2) % 3;
        ir_value turned = times(ir, h->axis[j], x[k]);
        turned = ir_binary(ir, IR_SUBTRACT, turned, times(ir, h->axis[k], x[j]));
        sum[i] = ir_multiply_add(ir, along, h->axis[i], sum[i]);
        sum[i] = ir_multiply_add(ir, across.imaginary, turned, sum[i]);
        sum[i] = ir_multiply_add(ir, across.real, x[i], sum[i]);
    }
}

void mote_follow_helix(ir_builder *ir, const helix_forces *forces, ir_value t, ir_value P[3],
                       ir_value vel[3]) {
    helix h = {.ir = ir};
    ir_value zero = ir_float(ir, 0.0f);
    ir_value rate = zero;
    for (int i = 0; i < 3; i++)
        rate = ir_multiply_add(ir, forces->gyration[i], forces->gyration[i], rate);
    rate = ir_binary(ir, IR_MAX, ir_unary(ir, IR_SQRT, rate), ir_float(ir, LEAST_GYRATION));

    ir_value growth = ir_unary(ir, IR_NEGATE, times(ir, forces->damping, t));
    growth = ir_binary(ir, IR_MIN, growth, ir_float(ir, MOST_GROWTH));
    h.across = find_phi_functions(ir, (complex_value){growth, times(ir, rate, t)});
    h.along = find_phi_functions(ir, (complex_value){growth, zero});

    ir_value gain[3], mean_vel[3], final_vel[3];
    for (int i = 0; i < 3; i++) {
        h.axis[i] = ir_binary(ir, IR_DIVIDE, forces->gyration[i], rate);
        gain[i] = times(ir, forces->acceleration[i], t);
        mean_vel[i] = final_vel[i] = zero;
    }
    add_applied(&h, 2, gain, mean_vel);
    add_applied(&h, 1, vel, mean_vel);
    add_applied(&h, 1, gain, final_vel);
    add_applied(&h, 0, vel, final_vel);
    for (int i = 0; i < 3; i++) {
        P[i] = ir_multiply_add(ir, mean_vel[i], t, P[i]);
        vel[i] = final_vel[i];
    }
}
