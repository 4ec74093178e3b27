/// Stops particles at whatever your game's camera sees, by its depth buffer. What is hidden or out of
/// view stops nothing.
/// @lists update
/// @tables depths

/// What a particle does when it hits a surface.
/// @choices bounce kill
uniform int response = 0;

/// Restitution: the fraction of the speed into the surface that a particle rebounds with.
/// @min 0 @max 1
uniform float bounce = 0.5;

/// The friction coefficient: the most sliding speed lost for each unit of speed change along the
/// normal.
/// @min 0
uniform float friction = 0.0;

/// How thick each surface is taken to be. A particle that is farther behind passes.
/// @unit m @above 0
uniform float thickness = 0.25;

/// @result
uniform sampler2D camera; // a depth_view
/// @result
uniform sampler2D depths;
/// @result
uniform int side;

const int KILL = 1;

float word(int at) {
    return _texel(camera, at).x;
}

vec3 vectorAt(int at) {
    return vec3(word(at), word(at + 1), word(at + 2));
}

// To the right, down and away, in metres.
vec3 metresPerPixel(float depth) {
    return vec3(vec2(word(15) > 0.0 ? depth : 1.0) / word(14), 1.0);
}

// A cell holds the distance of the pixel at its middle.
vec3 surfaceAt(vec2 cell, vec2 pixels, vec2 cells) {
    float depth = _texel(depths, int(cell.y) * side + int(cell.x)).x;
    depth = depth > 0.0 ? min(depth, 1e9) : 1e9;
    vec2 pixel = floor((cell + 0.5) * (pixels / cells) + 0.001) + 0.5;
    return vec3(pixel - 0.5 * pixels, depth) * metresPerPixel(depth);
}

// Toward the nearer neighbour, as the other may lie across an edge.
vec3 tangentAt(vec3 at, vec2 cell, vec2 way, vec2 pixels, vec2 cells) {
    vec3 ahead = surfaceAt(min(cell + way, cells - 1.0), pixels, cells) - at;
    vec3 behind = at - surfaceAt(max(cell - way, 0.0), pixels, cells);
    bool takesAhead = dot(cell, way) == 0.0 ||
                      (dot(cells - cell, way) > 1.0 && abs(ahead.z) < abs(behind.z));
    return takesAhead ? ahead : behind;
}

void main() {
    mat3 axes = mat3(vectorAt(3), -vectorAt(6), vectorAt(9));
    vec2 pixels = vec2(word(12), word(13));
    vec2 cells = min(pixels, float(side));
    vec3 at = (P - vectorAt(0)) * axes;
    vec2 cell = floor((at.xy / metresPerPixel(at.z).xy / pixels + 0.5) * cells);
    if (!(at.z > 0.0 && all(greaterThanEqual(cell, vec2(0.0))) && all(lessThan(cell, cells))))
        return;

    vec3 surface = surfaceAt(cell, pixels, cells);
    vec3 normal = normalize(cross(tangentAt(surface, cell, vec2(0.0, 1.0), pixels, cells),
                                  tangentAt(surface, cell, vec2(1.0, 0.0), pixels, cells)));
    float below = dot(surface - at, normal);
    vec3 up = axes * normal;
    float closing = -dot(vel, up);
    if (!(surface.z < 1e9 && below > 0.0 && below < thickness + max(closing, 0.0) * dt))
        return;

    P += up * below;
    if (closing <= 0.0)
        return;

    hitP = P;
    hitN = up;
    vec3 sliding = vel + up * closing;
    float loss = friction * (1.0 + bounce) * closing;
    vel = sliding * max(1.0 - loss / max(length(sliding), 1e-12), 0.0) + up * (bounce * closing);
    if (response == KILL)
        kill();
}
