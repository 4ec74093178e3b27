// What controls need to know beyond the schema and the catalogue. The figures are the manual's.
import type { Field } from './fields.ts';

const keyed: Partial<Field> = { kinds: ['keys', 'expression'], unit: 'm' };
const opaque: Partial<Field> = { isOpaque: true };

/** By a key's name, or by its parent's name and its own. `start` stands where mote would choose. */
export const HINTS: Record<string, Partial<Field> | undefined> = {
  mote: { type: 'int', start: 1 },
  seed: { defaultValue: 0 },
  step_rate: { defaultValue: 60, unit: '1/s' },
  'scene.substeps': { defaultValue: 1 },
  'scene.seconds': { defaultValue: 5, unit: 's' },
  prewarm: { defaultValue: 0, unit: 's' },
  'scene.loop': { type: 'float', start: 4, unit: 's' },
  max_iterations: { defaultValue: 1_000_000 },
  integrator: { defaultValue: 'semi_implicit' },
  space: { defaultValue: 'world' },
  capacity: { start: 100_000 },
  max_events: { start: 4096 },

  position: { ...keyed, start: [0, 1, 6] },
  target: { ...keyed, start: [0, 0, 0] },
  up: { defaultValue: [0, 1, 0], help: 'The direction that is up in the picture.' },
  projection: { defaultValue: 'perspective' },
  fov: { ...keyed, defaultValue: 35, unit: 'degrees', min: 0.01, max: 179 },
  height: { ...keyed, start: 5, min: Number.MIN_VALUE },
  focus: { ...keyed, start: 5, min: Number.MIN_VALUE },
  orbit: { defaultValue: 0, unit: 'degrees/s' },
  aperture: { defaultValue: 0, unit: 'm' },

  render: { help: 'The exposure, the glow, the background and the light.' },
  exposure: { start: 1, min: Number.MIN_VALUE },
  bloom: { defaultValue: 0.3 },
  tonemap: { defaultValue: 'film' },
  background: { ...opaque, defaultValue: '#04050a' },
  motion_blur: { defaultValue: 0, unit: 's', max: 10 },
  colliders: { ...opaque, type: 'bool', defaultValue: false },
  'light.from': { start: [-1, 1, 1] },
  'light.color': { ...opaque, defaultValue: [1.75, 1.6, 1.4], help: "The light's colour." },
  'light.ambient': { ...opaque, defaultValue: [0.2, 0.24, 0.34], help: 'The colour of shade.' },

  sprites: { help: 'Draws a billboard at each particle.' },
  streaks: { help: "Draws a sprite stretched along each particle's velocity." },
  ribbons: { help: 'Draws strips that join the particles.' },
  plexus: { help: 'Draws lines between neighbours.' },
  volume: { help: 'Draws lit sprites that shadow one another, as smoke does.' },
  meshes: { help: 'Draws a lit, opaque mesh at each particle.' },
  lines: { help: "Draws a rope's links, or a cloth's." },
  surface: { help: 'Draws cloth as a lit surface.' },
  size: { start: 0.05, unit: 'm' },
  width: { start: 0.02, unit: 'm' },
  shape: { defaultValue: 'spot' },
  texture: { type: 'file' },
  shuffle: { defaultValue: false },
  shadow: { defaultValue: 1 },
  gain: { defaultValue: 1 },
  'streaks.seconds': { defaultValue: 0.05, unit: 's' },
  'meshes.shape': { defaultValue: 'cube' },
  'meshes.color': opaque,
  'lines.color': opaque,
  'surface.color': opaque,
};

const length = { unit: 'm', min: 0 };

/** The keys of a force's `region`, which the catalogue only calls a map. */
export const REGION: (Partial<Field> & Pick<Field, 'name' | 'type' | 'help'>)[] = [
  {
    name: 'shape',
    type: 'choice',
    help: "The region's shape. A `plane` covers everything below it.",
    choices: ['sphere', 'box', 'cylinder', 'plane'],
    defaultValue: 'sphere',
  },
  { name: 'position', type: 'vec3', help: 'The centre.', unit: 'm', defaultValue: [0, 0, 0] },
  {
    name: 'rotation',
    type: 'vec3',
    help: 'The rotation about x, then y, then z.',
    unit: 'degrees',
    defaultValue: [0, 0, 0],
  },
  { name: 'radius', type: 'float', help: 'Of a sphere or a cylinder.', ...length, defaultValue: 1 },
  { name: 'height', type: 'float', help: 'Of a cylinder.', ...length, defaultValue: 1 },
  { name: 'size', type: 'vec3', help: 'Of a box.', ...length, defaultValue: [1, 1, 1] },
  { name: 'falloff', type: 'float', help: 'The width of the fade.', ...length, defaultValue: 0 },
  { name: 'invert', type: 'bool', help: 'Acts outside instead.', kinds: [], defaultValue: false },
];
