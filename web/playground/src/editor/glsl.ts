// mote's GLSL, for highlighting, completion and hover help.
import { StreamLanguage } from '@codemirror/language';
import { clike } from '@codemirror/legacy-modes/mode/clike';

const words = (text: string): string[] => text.trim().split(/\s+/);

const NOISES = words('value perlin simplex cellular cellEdge cellValue');
const OCTAVES = 'int octaves, float lacunarity, float gain';

/** What the engine adds to GLSL, as a declaration and its meaning. */
const ENGINE: [string, string][] = [
  ['float time', 'The time in seconds.'],
  ['float dt', "The substep's length in seconds."],
  ['uint id', "Counts the system's births from 0."],
  ['vec3 P', "The particle's position."],
  ['vec3 vel', "The particle's velocity."],
  ['vec3 N', "The emitter shape's normal."],
  ['float age', "Seconds since the particle's birth."],
  ['float life', 'The age at which the particle dies.'],
  ['float mass', "The particle's mass, which forces are divided by."],
  ['vec4 Cd', "The particle's colour, in linear light."],
  ['float pscale', "Multiplies the particle's drawn size."],
  ['float angle', "A sprite's roll in degrees."],
  ['vec3 accel', 'An acceleration to add to.'],
  ['vec3 force', 'A force to add to. The integrator divides it by `mass`.'],
  ['float damping', 'A rate of drag to add to.'],
  ['vec3 gyration', 'Rotates the velocity without changing the speed. Add to it.'],
  ['vec3 previousP', '`P` at the start of the substep.'],
  ['vec3 previousVel', '`vel` at the start of the substep.'],
  ['uint birthNumber', "Counts the emitter's births from 0, in `emit` and `init`."],
  ['uint sceneSeed', "The scene's seed, for noise functions."],
  ['float random()', 'A number in [0, 1), new for each call, particle and substep.'],
  ['float loopSeconds()', "The length of the scene's loop, or 0."],
  ['float phase(float rate)', '`fract(time * rate)`, precise at any time.'],
  ['void kill()', 'Removes the particle at the end of the substep.'],
  ['void raiseEvent(uint number)', 'Raises an event from 0 to 31.'],
  ['uint TDIndex()', "The particle's row."],
  ['uint TDNumElements()', 'The number of rows.'],
  ['T curlNoise(T p, uint seed)', 'A swirling field with no sources or sinks.'],
  [`T curlNoiseFbm(T p, uint seed, ${OCTAVES})`, 'Curl noise, summed over octaves.'],
  ['float noise01(T p, uint seed)', 'Smooth noise from 0 to 1.'],
  ...NOISES.flatMap((kind): [string, string][] => [
    [`float ${kind}Noise(T p, uint seed)`, 'Noise at `p`, which is a float or a vector.'],
    [`float ${kind}NoiseFbm(T p, uint seed, ${OCTAVES})`, 'Noise, summed over octaves.'],
  ]),
];

export const ENGINE_NAMES = ENGINE.map(([declaration, help]) => ({
  name: declaration.split(/[ (]/)[1] ?? '',
  declaration,
  help,
}));

export const KEYWORDS = words(`break case const continue default do else for if in inout out return
  struct switch uniform while`);

export const TYPES = words(`void bool int uint float vec2 vec3 vec4 ivec2 ivec3 ivec4 uvec2 uvec3
  uvec4 bvec2 bvec3 bvec4 mat2 mat3 mat4 sampler1D sampler2D sampler3D`);

export const FUNCTIONS = words(`abs acos all any asin atan ceil clamp cos cosh cross degrees
  determinant distance dot exp exp2 faceforward floor fract inverse inversesqrt length log log2 max
  min mix mod normalize pow radians reflect refract round sampleField sign sin sinh smoothstep sqrt
  step tan tanh texelFetch texture textureSize transpose trunc`);

function setOf(names: string[]): Record<string, true> {
  return Object.fromEntries(names.map((name) => [name, true]));
}

function engineNames(areFunctions: boolean): string[] {
  const chosen = ENGINE_NAMES.filter((one) => one.declaration.includes('(') === areFunctions);
  return chosen.map(({ name }) => name);
}

export const glslLanguage = StreamLanguage.define({
  ...clike({
    name: 'glsl',
    keywords: setOf(KEYWORDS),
    types: setOf(TYPES),
    builtin: setOf([...FUNCTIONS, ...engineNames(true)]),
    atoms: setOf(['true', 'false', ...engineNames(false)]),
  }),
  // The C mode counts from column 0, which would end the YAML block that holds the code.
  indent: undefined,
});
