// The camera, for the liquid's passes. Its frame is to the right, up and away.

uniform vec2 middle_pixel;
uniform float picture_scale; // pixels to the metre; in perspective, at a depth of one metre
uniform float convergence;   // 1 in perspective, and else 0
uniform float spacing;       // of the particles, in metres

float metres_per_pixel(float depth) {
    return mix(1.0, depth, convergence) * (1.0 / picture_scale);
}

vec2 pixel_of(vec3 at) {
    return middle_pixel + vec2(at.x, -at.y) / metres_per_pixel(at.z);
}

vec3 point_of(vec2 pixel, float depth) {
    return vec3((pixel - middle_pixel) * vec2(1.0, -1.0) * metres_per_pixel(depth), depth);
}

// The unit vector from the camera through a point.
vec3 ray_to(vec3 at) {
    return normalize(mix(vec3(0.0, 0.0, 1.0), at, convergence));
}
