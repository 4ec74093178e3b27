/// Carries each particle to a partner in another system, and keeps it there. Partners are chosen so
/// that the paths are short. Forces bend the paths, but not where they end.
/// @lists update
/// @solver morph
/// @key to input The system to go to. Give it `draw: []` to hide it.
/// @attribute int morph_owner
/// @attribute float morph_start
/// @attribute float morph_age
/// @attribute int morph_row
/// @attribute uint morph_id
/// @attribute vec4 morph_look

/// When the particles set off. A morph that starts later takes them over. A new value starts this
/// one again.
/// @unit s
uniform float start = 0.0;

/// How long the last particle takes to arrive.
/// @unit s @min 0
uniform float seconds = 2.0;

/// The first particle arrives earlier by this fraction of `seconds`.
/// @min 0 @max 1
uniform float stagger = 0.3;

/// How long after `seconds` the particles are let go.
/// @unit s @min 0 @default forever
uniform float hold = 1e30;

/// Whether a particle also takes on its partner's colour and `pscale`. Its alpha stays its own.
/// @fixed
uniform bool looks = false;

/// @result
uniform int owner;

// The path of least acceleration is a cubic. It is planned anew in each substep, from the velocity
// that the forces have left, so it absorbs what they do.
void approach(vec3 goal, float remaining) {
    vec3 from = P - vel * dt;
    vec3 way = goal - from;
    if (remaining <= dt) {
        P = goal;
        vel = way / dt;
        return;
    }

    float u = dt / remaining;
    P = from + way * (u * u * (3.0 - 2.0 * u)) + vel * (dt * (1.0 - u) * (1.0 - u));
    vel = way * (6.0 * u * (1.0 - u) / remaining) + vel * ((1.0 - u) * (1.0 - 3.0 * u));
}

void main() {
    if (morph_owner != owner || morph_age >= seconds + hold || dt <= 0.0 ||
        uint(TDIn_id(1, morph_row)) != morph_id)
        return;

    float rank = float(uint(id) * 2654435769u >> 8u) / 16777216.0;
    float flight = seconds * (1.0 - stagger * rank);
    approach(TDIn_P(1, morph_row), flight - morph_age);

    if (looks) {
        if (morph_age == 0.0)
            morph_look = vec4(Cd.rgb, pscale);

        float done = smoothstep(0.0, 1.0, (morph_age + dt) / max(flight, dt));
        vec4 look = mix(morph_look, vec4(TDIn_Cd(1, morph_row).rgb, TDIn_pscale(1, morph_row)), done);
        Cd.rgb = look.rgb;
        pscale = look.a;
    }
    morph_age += dt;
}
