/// A grain's contacts, with the stretch that each remembers, so that friction can hold a heap up.
/// @lists update

uniform float radius;
uniform float stiffness = 1e4;
uniform float loss = 10.0;
uniform float friction = 0.5;

const int MAX_CONTACTS = 12;

void main() {
    uint touching[MAX_CONTACTS];
    int count = 0;
    for (uint other : neighbours(2.0 * radius))
        touching[count++] = other;

    for (int k = 0; k < MAX_CONTACTS; k++) {
        uint other = touching[k];
        uint partner = k < count ? TDIn_id(0, other) + 1u : 0u;
        vec3 stretch = vec3(0.0);
        if (k < count) {
            for (int old = 0; old < MAX_CONTACTS; old++)
                if (TDIn_partners(0, TDIndex(), old) == partner)
                    stretch = TDIn_stretches(0, TDIndex(), old);

            vec3 offset = TDIn_P(0, other) - P;
            vec3 relative = TDIn_vel(0, other) - vel;
            float gap = length(offset);
            vec3 normal = offset * (1.0 / max(gap, 1e-12));
            float separating = dot(relative, normal);
            float load = max(stiffness * (2.0 * radius - gap) - loss * separating, 0.0);

            stretch += relative * dt;
            stretch -= dot(stretch, normal) * normal;
            vec3 shear = stiffness * stretch + loss * (relative - separating * normal);
            float held = min(friction * load / length(shear), 1.0);
            stretch *= held;
            accel += shear * held - normal * load;
        }
        partners[TDIndex()][k] = partner;
        stretches[TDIndex()][k] = stretch;
    }
}
