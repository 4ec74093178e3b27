// The light that a surface gives back, and the built-in environment. Written once for C and
// shaders: see render/lighting/dialect.h.
//
// A matte base lies under GGX highlights, with Hammon's approximation of their masking ("PBR
// Diffuse Lighting for GGX + Smith Microsurfaces", 2017). A light's colour is what a white, matte
// surface that faces it gives back.

STRUCT(Surface) {
    vec3 position;
    vec3 normal;
    vec3 to_eye;
    vec3 color;
    float roughness;
    float metal;
    float translucency; // the share of the light on its back that comes through
};

SHARED vec3 grey(float level) {
    return vec3(level, level, level);
}

SHARED float meanOf(vec3 color) {
    return dot(color, grey(1.0f / 3.0f));
}

SHARED vec3 matteColor(Surface surface) {
    return scaled(surface.color, 1.0f - surface.metal);
}

// Schlick's approximation. `rim` is what it rises to at a grazing angle. The roughest non-metal is
// wholly matte.
SHARED vec3 fresnel(Surface surface, float cosine, float rim) {
    float away = clamp(1.0f - cosine, 0.0f, 1.0f);
    float width = surface.roughness * surface.roughness;
    float gloss = 1.0f - width * width, edge = rim * gloss;
    vec3 head_on = mix3(grey(0.04f * gloss), surface.color, surface.metal);
    vec3 grazing = vec3(greater(head_on.x, edge), greater(head_on.y, edge), greater(head_on.z, edge));
    return mix3(head_on, grazing, away * away * away * away * away);
}

// A large light widens the highlight as roughness does. The matte part falls off a little sooner
// than Lambert's, which softens the edge of the shade.
SHARED vec3 directLight(Surface surface, Incident light) {
    float facing = dot(surface.normal, light.direction);
    float front = greater(facing, 0.0f);
    float seen = greater(dot(surface.normal, surface.to_eye), 0.05f);
    vec3 halfway = unit(add(light.direction, surface.to_eye));
    float aligned = lesser(dot(surface.normal, halfway), 1.0f);

    float width = clamp(surface.roughness * surface.roughness + 0.4f * light.spread, 0.01f, 1.0f);
    float peak = width / (1.0f + aligned * aligned * (width * width - 1.0f));
    float highlight = peak * peak * 0.5f * front / mix(2.0f * front * seen, front + seen, width);
    vec3 matte = scaled(matteColor(surface), front * (0.6f + 0.4f * front) + surface.translucency * (front - facing));
    return multiplied(light.color, addScaled(matte, fresnel(surface, dot(halfway, surface.to_eye), 1.0f), highlight));
}

SHARED vec3 mirrorDirection(Surface surface) {
    return sub(scaled(surface.normal, 2.0f * dot(surface.normal, surface.to_eye)), surface.to_eye);
}

// `falling` is the mean light on it, and `mirrored` the light from its mirrorDirection.
SHARED vec3 indirectLight(Surface surface, vec3 falling, vec3 mirrored) {
    vec3 gloss = fresnel(surface, dot(surface.normal, surface.to_eye), 1.0f - surface.roughness);
    return add(multiplied(matteColor(surface), falling), multiplied(gloss, mirrored));
}

// The built-in environment is a studio: a floor, a sky, and three soft boxes.

SHARED vec3 studioIrradiance(Lights lights, vec3 normal) {
    return mix3(lit(lights, floor_light), scaled(lit(lights, ambient), 1.6f), 0.5f + 0.5f * dot(normal, lit(lights, sky)));
}

// Blurring keeps a band's total.
SHARED float softBand(float at, float reach, float blur) {
    float wide = greater(reach, blur);
    return smoothRamp(0.5f + 0.5f * (wide - fabsf(at)) / blur) * (reach / wide);
}

SHARED float softBox(float across, float along, float ahead, float width, float height, float blur) {
    return softBand(across, width, blur) * softBand(along, height, blur) * clamp(2.0f * ahead, 0.0f, 1.0f);
}

SHARED vec3 studioRadiance(Lights lights, vec3 direction, float roughness) {
    float x = dot(direction, lit(lights, sky_side));
    float y = dot(direction, lit(lights, sky));
    float z = dot(direction, cross(lit(lights, sky_side), lit(lights, sky)));
    float blur = 0.04f + 1.2f * roughness * roughness;

    float boxes = 9.0f * softBox(x, z + 0.2f, y, 0.5f, 0.3f, blur) +
                  12.0f * softBox(0.6f * x + 0.8f * z, y - 0.35f, 0.8f * x - 0.6f * z, 0.16f, 0.3f, blur) +
                  5.0f * softBox(0.8f * x - 0.6f * z, y - 0.3f, 0.6f * x + 0.8f * z, 0.3f, 0.22f, blur);
    vec3 above = scaled(lit(lights, ambient), 0.8f + 0.6f * greater(y, 0.0f));
    vec3 walls = mix3(scaled(lit(lights, floor_light), 0.7f), above, smoothRamp(0.5f + 0.25f * y / blur));
    return add(walls, grey(boxes * meanOf(lit(lights, ambient))));
}
