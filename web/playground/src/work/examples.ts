// The repository's example scenes, in the gallery's order.
import { stemOf, type Scene } from './scene.ts';

export const FIRST_EXAMPLE = 'magic';

// Those that are not listed come last.
const ORDER = [
  ...['magic', 'lure', 'title', 'fire', 'flow', 'fireworks', 'plexus', 'swarm', 'murmuration'],
  ...['galaxies', 'aurora', 'fountain', 'rain', 'statue', 'morph', 'beads', 'dam_break', 'flag'],
  ...['plume', 'explosion', 'tornado', 'slime', 'coral', 'particle_life', 'mpm_water', 'chase'],
];

const texts = import.meta.glob<string>('../../../../examples/*.yaml', {
  query: '?raw',
  import: 'default',
  eager: true,
});
const thumbnails = import.meta.glob<string>('../../thumbnails/*.jpg', {
  import: 'default',
  eager: true,
});

export interface Example {
  id: string;
  scene: Scene;
  thumbnail: string | undefined;
}

const rank = ({ id }: Example): number => (ORDER.includes(id) ? ORDER.indexOf(id) : ORDER.length);

export const EXAMPLES: Example[] = Object.entries(texts)
  .map(([path, text]) => {
    const id = stemOf(path);
    const name = id.charAt(0).toUpperCase() + id.slice(1).replaceAll('_', ' ');
    const thumbnail = thumbnails[`../../thumbnails/${id}.jpg`];
    return { id, scene: { name, text, files: {}, isTrusted: true }, thumbnail };
  })
  .sort((a, b) => rank(a) - rank(b));

export const BLANK_SCENE: Scene = {
  name: 'Untitled',
  files: {},
  isTrusted: true,
  text: `mote: 1
systems:
  - name: sparks
    emit:
      - point: {rate: 5000, speed: 5, spread: 20, life: 1.5}
    forces:
      - gravity
    update:
      - color_over_life: {gradient: ["#fff3c4", "#ff7a18", "#80100000"]}
`,
};
