// The materials for WebGLRenderer. nodes.ts has the same shaders for WebGPURenderer.
//
// By default this renderer blends in the canvas's sRGB bytes, where light does not add up. There,
// light L is drawn as 1 - exp(-3 L), which is near its sRGB value, and screen blending makes that
// the same function of the sum.
import {
  type DataArrayTexture,
  type IUniform,
  LinearSRGBColorSpace,
  OneFactor,
  OneMinusSrcColorFactor,
  type RenderTarget,
  ShaderMaterial,
  Vector3,
  type WebGLRenderer,
} from 'three';
import {
  DOT_COLUMNS,
  MULTIPLYING,
  PREMULTIPLIED,
  type Shading,
  type Uniforms,
  VERTICES_PER_ROW,
} from './shading.ts';

const VERTEX = `
#include <common>
#include <logdepthbuf_pars_vertex>
uniform vec3 eye, right, up, forward;
uniform float perspective, pixel;
flat out float seed;

vec2 corner() { return vec2(gl_VertexID / 2, gl_VertexID % 2) * 2.0 - 1.0; }
float depthOf(vec3 at) { return dot(at - eye, forward); }
float pixelAt(vec3 at) { return pixel * mix(1.0, depthOf(at), perspective); }
vec3 toEye(vec3 at) { return perspective > 0.0 ? normalize(eye - at) : -forward; }

void place(vec3 at, float lift) {
  at += toEye(at) * min(lift, 0.5 * abs(depthOf(at)));
  gl_Position = projectionMatrix * (modelViewMatrix * vec4(at, 1.0));
  if (!(dot(at, at) < 1e24)) gl_Position = vec4(0.0, 0.0, 1e20, 1.0);
  seed = float(gl_InstanceID % 4096) * 0.618034;
  #include <logdepthbuf_vertex>
}`;

const FRAGMENT = `
#include <logdepthbuf_pars_fragment>
uniform float exposure;
uniform bool isEncoded;
flat in float seed;

float spot(vec2 p) {
  float falloff = max(1.0 - dot(p, p), 0.0);
  return falloff * falloff * falloff * falloff;
}

void showSolid(vec3 color) {
  #include <logdepthbuf_fragment>
  gl_FragColor = vec4(min(color * exposure, 6e4), 1.0);
  #include <tonemapping_fragment>
  #include <colorspace_fragment>
}

vec3 showLight(vec3 light) {
  #include <logdepthbuf_fragment>
  light = min(light * exposure, 6e4);
  #ifdef TONE_MAPPING
  light *= toneMappingExposure;
  #endif
  return isEncoded ? 1.0 - exp(-3.0 * light) : light;
}

void dither() {
  float noise = fract(dot(gl_FragCoord.xy, vec2(0.754878, 0.56984)) + seed);
  if (isEncoded) gl_FragColor = floor(gl_FragColor * 255.0 + noise) / 255.0;
}`;

const dotVertex = (columns: object): string => `
${Object.entries(DOT_COLUMNS)
  .map(([name, column]) => (column in columns ? `in float ${name};` : `const float ${name} = 1.0;`))
  .join('\n')}
uniform float size;
uniform vec3 tint;
out vec2 p;
flat out vec3 peak;

void main() {
  vec3 at = vec3(dotX, dotY, dotZ);
  float radius = 0.5 * size * max(dotScale, 1e-12);
  float reach = max(1.7320508 * radius, 2.0 * pixelAt(at));
  float nearFade = mix(1.0, saturate(depthOf(at) / (3.0 * radius) - 1.0 / 3.0), perspective);
  vec4 color = max(vec4(dotRed, dotGreen, dotBlue, dotAlpha), 0.0);
  peak = tint * color.rgb * (5.0 * color.a * nearFade * pow2(radius / reach));
  p = corner();
  place(at + (right * p.x + up * p.y) * reach * sign(nearFade), radius);
}`;

const DOT_FRAGMENT = `
in vec2 p;
flat in vec3 peak;

void main() {
  vec3 light = showLight(peak * spot(p));
  gl_FragColor = vec4(light, min(max(light.r, max(light.g, light.b)), 1.0));
  dither();
}`;

// A ribbon's segment may narrow. Dividing by its width at each pixel hides its diagonal.
const CARD_VERTEX = `
in ivec4 startMiddle, startSide, startColor, endMiddle, endSide, endColor;
in ivec3 sheet;
out vec4 coords, color;
flat out vec3 image; // the texture, the frame, and 1 if it repeats

void main() {
  vec2 k = corner();
  vec4 middle = intBitsToFloat(k.x < 0.0 ? startMiddle : endMiddle);
  vec4 side = intBitsToFloat(k.x < 0.0 ? startSide : endSide);
  float width = length(side.xyz) + 1e-12;
  color = intBitsToFloat(k.x < 0.0 ? startColor : endColor);
  coords = vec4(2.0 * middle.w - 1.0, k.y * width, width, side.w);
  image = vec3(sheet.x, intBitsToFloat(sheet.y), middle.w >= 2.0);
  place(middle.xyz + k.y * side.xyz, 0.5 * intBitsToFloat(sheet.z));
}`;

const cardColor = (textures: DataArrayTexture[]): string => `
${textures.map((_, i) => `uniform sampler2DArray frames${i};`).join('\n')}
in vec4 coords, color;
flat in vec3 image;

vec4 lookUp(sampler2DArray frames, vec2 p, float blur, vec4 slopes) {
  vec3 size = vec3(textureSize(frames, 0));
  float zoom = 0.5 + 0.5 * blur;
  float texels = zoom * max(length(slopes.xy * size.xy), length(slopes.zw * size.xy));
  float level = log2(max(max(texels, blur * size.y), 1.0));
  vec2 edge = blur > 0.0 ? clamp((1.0 - abs(p)) * zoom / blur, 0.0, 1.0) : vec2(1.0);
  vec2 uv = 0.5 + p * zoom;
  if (image.z > 0.0) {
    uv.x = fract(0.5 + 0.5 * p.x);
    edge.x = 1.0;
  }
  float first = floor(image.y);
  return edge.x * edge.y * mix(
    textureLod(frames, vec3(uv, first), level),
    textureLod(frames, vec3(uv, first + 1.5 < size.z ? first + 1.0 : 0.0), level),
    image.y - first);
}

vec4 cardColor() {
  vec2 p = vec2(coords.x, coords.y / coords.z);
  vec4 slopes = vec4(dFdx(p), dFdy(p));
  vec4 texel = vec4(spot(p));
  ${textures.map((_, i) => `if (image.x == ${i}.0) texel = lookUp(frames${i}, p, coords.w, slopes);`).join('\n')}
  return max(color * texel, 0.0);
}`;

const tintFragment = (textures: DataArrayTexture[]): string => `${cardColor(textures)}
void main() {
  #include <logdepthbuf_fragment>
  vec4 tint = cardColor();
  gl_FragColor = vec4(clamp(1.0 - tint.a + tint.rgb, 0.0, 1.0), 1.0);
  #include <colorspace_fragment>
}`;

// Cards of light and of matter share one blend, so in sRGB an alpha stands in for screen blending.
const cardFragment = (textures: DataArrayTexture[]): string => `${cardColor(textures)}
void main() {
  vec4 result = cardColor();
  if (result.a > 0.0) {
    // A grid's volume may glow far more than it hides.
    bool isGrid = image.x >= ${textures.filter((each) => each.generateMipmaps).length}.0;
    vec3 glow = isGrid ? max(result.rgb - result.a, 0.0) : vec3(0.0);
    showSolid((result.rgb - glow) / result.a);
    gl_FragColor = gl_FragColor * min(result.a, 1.0) + vec4(showLight(glow), 0.0);
  } else {
    vec3 light = showLight(result.rgb);
    gl_FragColor = vec4(light, isEncoded ? dot(light, vec3(1.0 / 3.0)) : 0.0);
  }
  dither();
}`;

const TRIANGLE_VERTEX = `
uniform vec3 lightFrom, lightColor, sky, ambient;
in vec3 vertex, vertexNormal, vertexColor, tint;
in vec4 origin, rotation;
centroid out vec3 front, back;
#ifdef HAS_SKIN
in vec2 vertexUv;
out vec2 onSkin;
#endif

vec3 rotate(vec3 v) { return v + 2.0 * cross(rotation.xyz, cross(rotation.xyz, v) + rotation.w * v); }

vec3 shade(vec3 color, vec3 n, vec3 at) {
  float facing = dot(n, lightFrom);
  float direct = facing > 0.0 ? facing * (0.3 + 0.7 * facing) : -0.12 * facing;
  float sheen = pow(max(dot(n, normalize(lightFrom + toEye(at))), 1e-3), 32.0);
  return color * (ambient * (1.0 + 0.6 * dot(n, sky)) + lightColor * direct) +
    lightColor * (0.03 + 0.44 * color) * sheen;
}

void main() {
  vec3 at = origin.xyz + rotate(vertex) * origin.w;
  front = shade(vertexColor * tint, rotate(vertexNormal), at);
  back = shade(vertexColor * tint, -rotate(vertexNormal), at);
#ifdef HAS_SKIN
  onSkin = vertexUv;
#endif
  place(at, 0.0);
}`;

const TRIANGLE_FRAGMENT = `
centroid in vec3 front, back;
#ifdef HAS_SKIN
uniform highp sampler2DArray skin;
in vec2 onSkin;
#endif

void main() {
  vec3 color = gl_FrontFacing ? front : back;
#ifdef HAS_SKIN
  vec4 texel = texture(skin, vec3(onSkin, 0.0));
  if (texel.a < 0.5) discard;
  color *= texel.rgb / texel.a;
#endif
  showSolid(color);
}`;

// A segment is a quad round a capsule, measured in radii, and shaded as a tube.
const LINE_VERTEX = `
uniform sampler2D vertices;
uniform float width;
in ivec2 ends;
out vec3 coords, color;
flat out vec2 lit;

vec3 fetch(int index, int offset) {
  int stride = textureSize(vertices, 0).x / ${VERTICES_PER_ROW};
  ivec2 at = ivec2(index % ${VERTICES_PER_ROW} * stride + offset, index / ${VERTICES_PER_ROW});
  return vec3(texelFetch(vertices, at, 0).r, texelFetch(vertices, at + ivec2(1, 0), 0).r,
    texelFetch(vertices, at + ivec2(2, 0), 0).r);
}

void main() {
  vec2 k = corner();
  vec3 start = fetch(ends.x, 0), end = fetch(ends.y, 0), middle = 0.5 * (start + end);
  vec3 side = normalize(cross(toEye(middle), end - start) + 1e-9 * up);
  vec3 along = cross(side, toEye(middle));
  float radius = 0.5 * max(width, pixelAt(middle));
  float span = max(dot(end - start, along) / radius, 0.0);
  vec3 light = 0.45 * up - 0.5 * right;
  coords = vec3(k.x < 0.0 ? -1.0 : span + 1.0, k.y, span);
  color = fetch(k.x < 0.0 ? ends.x : ends.y, 6);
  lit = vec2(dot(along, light), dot(side, light));
  place((k.x < 0.0 ? start : end) + (k.x * along + k.y * side) * radius, radius);
}`;

const LINE_FRAGMENT = `
in vec3 coords, color;
flat in vec2 lit;

void main() {
  vec2 aside = vec2(coords.x - clamp(coords.x, 0.0, coords.z), clamp(coords.y, -1.0, 1.0));
  float falloff = 1.0 - dot(aside, aside);
  if (falloff < 0.0) discard;
  showSolid(color * (0.2 + max(0.75 * sqrt(falloff) + dot(aside, lit), 0.0)));
}`;

function blendsEncoded(renderer: WebGLRenderer): boolean {
  const target: (RenderTarget & { isXRRenderTarget?: boolean }) | null = renderer.getRenderTarget();
  if (!target) return renderer.outputColorSpace !== LinearSRGBColorSpace;
  return target.isXRRenderTarget === true && target.texture.colorSpace !== LinearSRGBColorSpace;
}

function material(
  uniforms: Uniforms,
  own: Record<string, IUniform>,
  vertex: string,
  fragment: string,
  blend?: 'add' | 'over',
): ShaderMaterial {
  const isEncoded = { value: false };
  const result = new ShaderMaterial({
    uniforms: Object.assign({ isEncoded }, uniforms, own),
    vertexShader: VERTEX + vertex,
    fragmentShader: FRAGMENT + fragment,
    ...(blend && PREMULTIPLIED),
  });
  result.onBeforeRender = (renderer) => {
    isEncoded.value = blendsEncoded(renderer);
    if (blend === 'add') result.blendDst = isEncoded.value ? OneMinusSrcColorFactor : OneFactor;
  };
  return result;
}

const samplers = (textures: DataArrayTexture[]): Record<string, IUniform> =>
  Object.fromEntries(textures.map((value, i) => [`frames${i}`, { value }]));

export const glsl: Shading = {
  dots(uniforms, { size, color, columns }) {
    const own = { size: { value: size }, tint: { value: new Vector3(...color) } };
    return material(uniforms, own, dotVertex(columns), DOT_FRAGMENT, 'add');
  },
  cards: (uniforms, textures) =>
    material(uniforms, samplers(textures), CARD_VERTEX, cardFragment(textures), 'over'),
  tints(uniforms, textures) {
    const result = material(uniforms, samplers(textures), CARD_VERTEX, tintFragment(textures));
    result.setValues(MULTIPLYING);
    return result;
  },
  triangles(uniforms, value) {
    const result = material(uniforms, { skin: { value } }, TRIANGLE_VERTEX, TRIANGLE_FRAGMENT);
    if (value) result.defines.HAS_SKIN = '';
    return result;
  },
  lines: (uniforms, value, width) =>
    material(uniforms, { vertices: { value }, width }, LINE_VERTEX, LINE_FRAGMENT),
};
