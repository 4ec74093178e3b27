// How a field's vector acts on a point.

/// Multiplies the field's vectors.
uniform float strength = 1.0;

/// What the vectors mean. A `velocity` drags particles along, as `wind` does.
/// @choices force acceleration velocity
uniform int acts_as = 0;

/// With `acts_as: velocity`, how quickly particles match the field.
/// @unit 1/s @min 0
uniform float rate = 10.0;

const int FORCE = 0, ACCELERATION = 1;

void act(vec3 vector) {
    if (acts_as == FORCE) {
        force += strength * vector;
    } else if (acts_as == ACCELERATION) {
        accel += strength * vector;
    } else {
        accel += (rate * strength) * vector;
        damping += rate;
    }
}
