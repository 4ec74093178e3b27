// What all emitters share. An emitter sets P, and then calls launch().

/// Particles spawned per second, evenly spaced in time.
/// @unit 1/s @min 0
uniform float rate = 0.0;

/// Particles in a burst: at `start_time`, at each repeat by `every`, or for each `event`.
/// @fixed @min 0 @max 1000000000
uniform int count = 0;

/// The emitter's centre.
/// @unit m
uniform vec3 position = vec3(0.0);

/// The direction in which `speed` launches particles. Its length does not matter.
/// @direction
uniform vec3 direction = vec3(0.0, 1.0, 0.0);

/// The half-angle of the launch cone around `direction`; 180 is all directions.
/// @unit degrees @min 0 @max 180
uniform float spread = 0.0;

/// The initial speed, along `direction` and within `spread`.
/// @unit m/s
uniform float speed = 0.0;

/// Added to every particle's initial velocity.
/// @unit m/s
uniform vec3 velocity = vec3(0.0);

const float TURN = 6.283185307179586;

// A unit vector at right angles to the unit vector `axis`, `turns` of the way around it. The frame
// is from Duff and others, "Building an Orthonormal Basis, Revisited", 2017.
vec3 around(vec3 axis, float turns) {
    float side = axis.z < 0.0 ? -1.0 : 1.0;
    float a = -1.0 / (side + axis.z);
    float b = axis.x * axis.y * a;
    vec3 across = vec3(1.0 + side * axis.x * axis.x * a, side * b, -side * axis.x);
    vec3 along = vec3(b, side + axis.y * axis.y * a, -axis.y);
    return across * cos(TURN * turns) + along * sin(TURN * turns);
}

// Uniform over the cap of the unit sphere that is `depth` deep: 2 is all of it.
vec3 randomDirection(vec3 axis, float depth) {
    float drop = depth * random();
    return axis * (1.0 - drop) + around(axis, random()) * sqrt(drop * (2.0 - drop));
}

void launch() {
    vel += velocity;
    if (speed != 0.0) {
        float half_chord = sin(radians(0.5 * spread));
        vel += speed * randomDirection(normalize(direction), min(2.0 * half_chord * half_chord, 2.0));
    }
}
