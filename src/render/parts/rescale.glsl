// Multiplies an image by one colour, and adds another. It copies, fills or fades.
uniform vec4 gain;
uniform vec4 bias;
uniform sampler2D image;

// What has all but faded becomes 0, since denormals are slow.
vec4 shade(ivec2 pixel) {
    vec4 scaled = fetch(image, pixel) * gain + bias;
    return scaled * step(1e-20, scaled);
}
