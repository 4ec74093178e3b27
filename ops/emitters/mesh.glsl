/// Emits uniformly from a mesh's surface or volume, with the mesh's colours and normals.
/// @lists emit
/// @tables mesh_emitter
/// @key file file An OBJ, STL, PLY, glTF or FBX file.
/// @key texture file An image that colours the particles, through the mesh's texture coordinates.

/// Where particles spawn. In the volume, normals face away from the mesh's centre.
/// @choices surface volume
uniform int from = 0;

/// Scales the mesh so that the longest side of its bounding box is this long. 0 takes the file's
/// units as metres.
/// @unit m @min 0
uniform float size = 0.0;

/// Multiplies the mesh's size.
/// @above 0
uniform float scale = 1.0;

/// The point of the mesh that is placed at `position`: the file's origin, the centre of the
/// bounding box, or the centre of that box's bottom after `rotation`.
/// @choices origin middle bottom
uniform int anchor = 0;

#include "parts/rotation.glsl"
#include "parts/shape.glsl"
#include "parts/alias_table.glsl"

// Three rows for each triangle.
/// @result
uniform sampler2D corners;
/// @result
uniform sampler2D normals;
/// @result
uniform sampler2D colors;
/// @result
uniform sampler2D uvs;

/// @result
uniform sampler2D paint; // linear
/// @result
uniform bool isPainted;

// The inside, as upright rods: x and z of the middle, and y of the two ends.
/// @result
uniform sampler2D rods;
/// @result
uniform sampler2D rodEnds; // the triangles there
/// @result
uniform vec2 rodWidth;

/// @result
uniform mat2x3 bounds;

const int SURFACE = 0;
const int ORIGIN = 0, BOTTOM = 2;

vec4 blend(sampler2D table, int triangle, vec3 weights) {
    return weights.x * _texel(table, 3 * triangle) + weights.y * _texel(table, 3 * triangle + 1) +
           weights.z * _texel(table, 3 * triangle + 2);
}

vec4 colorAt(int triangle, vec3 weights) {
    return isPainted ? texture(paint, fract(blend(uvs, triangle, weights).xy))
                     : blend(colors, triangle, weights);
}

void main() {
    vec3 middle = 0.5 * (bounds[0] + bounds[1]);
    vec3 sides = bounds[1] - bounds[0];
    int row = sampleAliasTable();
    vec3 at, normal;

    if (from == SURFACE) {
        float reach = sqrt(random());
        float side = reach * random();
        vec3 weights = vec3(1.0 - reach, side, reach - side);
        at = blend(corners, row, weights).xyz;
        normal = blend(normals, row, weights).xyz;
        Cd = colorAt(row, weights);
    } else {
        vec4 rod = _texel(rods, row);
        vec2 ends = _texel(rodEnds, row).xy;
        float up = random();
        at.xz = rod.xy + rodWidth * (vec2(random(), random()) - 0.5);
        at.y = mix(rod.z, rod.w, up);
        normal = at - middle;
        Cd = colorAt(int(up < 0.5 ? ends.x : ends.y), vec3(1.0 / 3.0));
    }

    mat3 turn = orientation(rotation);
    vec3 offset = turn * (anchor == ORIGIN ? at : at - middle);
    if (anchor == BOTTOM)
        offset.y += 0.5 * dot(abs(vec3(0.0, 1.0, 0.0) * turn), sides);

    float fit = size > 0.0 ? size / max(sides.x, max(sides.y, sides.z)) : 1.0;
    emitAt(offset * (fit * scale), normalize(turn * normal));
}
