// Anticipation and barriers, as in solvers/crowd/motion/avoidance.h.
#include "crowd_discs.glsl"

struct body {
    vec2 position, velocity;
    float radius, mass;
};

body body_of(int disc) {
    vec4 shape = quad_at(disc, 0u);
    vec4 motion = quad_at(disc, 1u);
    return body(motion.xy, motion.zw, shape.z, shape.w);
}

bool is_wall_to(body own, body other) {
    return own.mass * BARRIER_MASS_RATIO <= other.mass;
}

// The first and the last of the bins around a body.
ivec4 find_nearby(body own, float reach) {
    float range = own.radius + reach + usual_radius;
    return ivec4(bin_of(own.position - range), bin_of(own.position + range));
}

ivec2 nearby_in(int row, ivec4 around) {
    ivec2 span = discs_in(row, around.x, around.z);
    return ivec2(span.x, min(span.y, span.x + (around.z + 1 - around.x) * most_in_bins(1)));
}

vec2 dodge(body own, body other, vec2 velocity, float sight, bool queues) {
    vec2 offset = other.position - own.position;
    vec2 closing = velocity - other.velocity;
    float reach = (own.radius + other.radius) * PERSONAL_SPACE;
    float when = min(ratio(dot(offset, closing), dot(closing, closing)), anticipation);
    vec2 miss = closing * when - offset;
    float depth = reach - length(miss);
    if (when <= 0.0 || depth <= 0.0 || length(offset) >= reach + sight ||
        (queues && !is_wall_to(own, other)))
        return vec2(0.0);

    vec2 away = miss + vec2(offset.y, -offset.x) * ratio(reach * PASSING_BIAS, length(offset));
    float share = min(other.mass / own.mass, 1.0);
    return away * ratio(depth * share, max(when, SOONEST_DODGE) * length(away));
}

vec2 anticipate(int self, vec2 wanted, float speed) {
    vec2 velocity = wanted;
    body own = body_of(self);
    float sight = min(2.0 * speed * anticipation, float(SIGHT_BINS) * bin_side);
    ivec4 around = find_nearby(own, sight);
    for (int row = around.y; row <= around.w; row++) {
        ivec2 span = nearby_in(row, around);
        for (int disc = span.x; disc < span.y; disc++) {
            body other = body_of(disc);
            bool queues =
                party_at(disc) == party_at(self) && length(other.velocity) < speed * QUEUEING_PACE;
            velocity += dodge(own, other, velocity, sight, queues);
        }
    }

    float onward = ratio(dot(velocity, wanted), dot(wanted, wanted));
    return shorten(velocity + wanted * max(PERSISTENCE - onward, 0.0), speed);
}

// The normal, and the least velocity along it. All is zero if the other is no barrier.
vec3 barrier_of(body own, body other, float firmness) {
    vec2 apart = own.position - other.position;
    float gap = length(apart) - (own.radius + other.radius) * firmness;
    float rate = max(gap, gap * 0.25) / now_float(NOW_SECONDS);
    vec2 normal = apart * ratio(1.0, length(apart));

    bool is_peer = anticipation > 0.0 && own.mass < min(other.mass * BARRIER_MASS_RATIO, MAX_MASS);
    if (length(apart) == 0.0 || !(is_peer || is_wall_to(own, other)))
        return vec3(0.0);
    return vec3(normal, is_wall_to(own, other) ? dot(other.velocity, normal) - rate : rate * -0.5);
}

vec2 respect_barriers(int self, vec2 velocity, float fastest) {
    body own = body_of(self);
    float walked = max(length(velocity), now_float(NOW_SPEED)) * 3.0 * now_float(NOW_SECONDS);
    ivec4 around = find_nearby(own, min(walked, float(SIGHT_BINS) * bin_side));

    bool has_turned = false;
    for (int row = around.y; row <= around.w; row++) {
        ivec2 span = nearby_in(row, around);
        for (int disc = span.x; disc < span.y; disc++) {
            vec3 bar = barrier_of(own, body_of(disc), 1.0);
            float lack = bar.z - dot(velocity, bar.xy);
            has_turned = has_turned || lack > 0.0;
            velocity += bar.xy * max(lack, 0.0);
        }
    }
    if (!has_turned)
        return velocity;

    float pace = min(ratio(fastest, length(velocity)), 1.0);
    for (int row = around.y; row <= around.w; row++) {
        ivec2 span = nearby_in(row, around);
        for (int disc = span.x; disc < span.y; disc++) {
            vec3 bar = barrier_of(own, body_of(disc), FIRM_CORE);
            float allowed = max(-bar.z, 0.0);
            float toward = -dot(velocity, bar.xy);
            if (toward > allowed)
                pace = min(pace, allowed / toward);
        }
    }
    return velocity * pace;
}
