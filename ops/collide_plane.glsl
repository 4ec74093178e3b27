/// Keeps points on one side of a plane, where they bounce, slide and come to rest.
/// @lists update

/// Any point of the plane.
/// @unit m
uniform vec3 position = vec3(0.0);

/// Points toward the free side. Its length does not matter.
/// @direction
uniform vec3 normal = vec3(0.0, 1.0, 0.0);

/// The part of the speed into the plane that is given back.
/// @min 0 @max 1
uniform float bounce = 0.5;

/// Coulomb's coefficient: the most sliding speed lost for each unit of speed that the plane gives.
/// @min 0
uniform float friction = 0.0;

void main() {
    vec3 up = normalize(normal);
    float height = dot(P - position, up);
    if (height > 0.0)
        return;

    // The acceleration is taken as constant over the substep. That gives the speed at the moment
    // of impact, and the time since.
    float rise = dot(vel, up);
    float span = max(dt, 1e-12);
    float pull = min((rise - dot(previousVel, up)) / span, 0.0);
    float impact = sqrt(max(rise * rise - 2.0 * pull * height, 0.0));
    float since = min(-2.0 * height / max(impact - rise, 1e-12), span);

    // A hop shorter than two substeps would only shiver, so the point rests instead.
    float rebound = bounce * impact;
    bool hops = rise < 0.0 && rebound > -pull * span;
    float new_rise = hops ? rebound + pull * since : max(rise, 0.0);
    float new_height = hops ? (rebound + 0.5 * pull * since) * since : 0.0;

    // Friction also takes back its share of the sliding since the impact, or else a point would
    // creep down a slope that should hold it.
    vec3 slide = vel - up * rise;
    float grip = min(friction * (new_rise - rise) * _inverseLength(dot(slide, slide)), 1.0);
    vec3 moved = P - previousP;
    vec3 slid = (moved - up * dot(moved, up)) * (since / span);

    P += up * (new_height - height) - slid * grip;
    vel = slide * (1.0 - grip) + up * new_rise;
}
