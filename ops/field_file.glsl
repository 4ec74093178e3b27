/// Pushes or carries points by a vector field from a file. It does nothing outside its box.
/// @lists forces

/// An Unreal .fga or Unity .vf file. As `{file: NAME, wrap: repeat}` it fills all space.
uniform sampler3D file;

/// Where the middle of the field's box goes.
/// @unit m
uniform vec3 position = vec3(0.0);

/// The box's whole width, height and depth. A side of 0 is the file's own, or 1 for a .vf.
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
