// Rotations, as unit quaternions.

vec3 turned(vec4 turn, vec3 v) {
    vec3 twice = 2.0 * cross(turn.xyz, v);
    return v + turn.w * twice + cross(turn.xyz, twice);
}
