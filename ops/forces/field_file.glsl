/// Pushes or carries particles with a vector field from a file, within the field's box.
/// @lists forces

/// An Unreal .fga or Unity .vf file, which is converted to mote's axes and metres.
/// Write `{file: NAME, wrap: repeat}` to tile all of space.
uniform sampler3D file;

/// The centre of the field's box.
/// @unit m
uniform vec3 position = vec3(0.0);

/// The box's whole width, height and depth. A side of 0 takes its length from an .fga file, and is
/// 1 for a .vf.
/// @unit m @min 0
uniform vec3 size = vec3(0.0);

#include "parts/rotation.glsl"
#include "parts/field.glsl"

void main() {
    mat2x3 bounds = _bounds(file);
    vec3 sides = mix(size, bounds[1] - bounds[0], equal(size, vec3(0.0)));
    mat3 turn = orientation(rotation);
    vec3 at = (P - position) * turn * (1.0 / sides);

    bool wraps = _modes(file).x != 0;
    if (wraps || all(lessThanEqual(abs(at), vec3(0.5))))
        act(turn * texture(file, at + 0.5).xyz);
}
