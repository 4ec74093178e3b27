// Runs in the page: a small three.js scene, in which 1 m at z = 0 is 8 pixels.
import * as THREE from 'three';
import { loadParticles } from '/web/package/dist/three.js';

const SIDE = 64;
const renderers = new Map();

async function createRenderer(kind) {
  if (kind === 'webgl') return new THREE.WebGLRenderer();
  const { WebGPURenderer } = await import('three/webgpu');
  return new WebGPURenderer({ forceWebGL: kind === 'forceWebGL' }).init();
}

// `kind` is 'webgl', 'webgpu' or 'forceWebGL'.
export async function createStage(kind) {
  if (!renderers.has(kind)) renderers.set(kind, await createRenderer(kind));
  const renderer = renderers.get(kind);
  renderer.setSize(SIDE, SIDE);

  const scene = Object.assign(new THREE.Scene(), { background: new THREE.Color(0) });
  const camera = new THREE.PerspectiveCamera(THREE.MathUtils.radToDeg(2 * Math.atan(0.4)));
  camera.position.z = 10;

  return {
    loadParticles,
    THREE,
    renderer,
    scene,

    // `systems` is YAML.
    async add(systems, { parent = scene, exposure = 1, ...options } = {}) {
      const text = `mote: 1\nsystems: ${systems}
camera: {position: [0, 0, 9], target: [0, 0, 0]}\nrender: {exposure: ${exposure}}`;
      const all = { autoAdvance: false, interpolate: false, ...options };
      const particles = await loadParticles(renderer, text, all);
      parent.add(particles);
      return particles;
    },

    // Returns RGBA bytes, and a function that gives the RGB at a place in metres.
    render(through = camera) {
      renderer.render(scene, through);
      const bytes = globalThis.pixelsOf(renderer.domElement);
      const at = (x, y) => {
        const first = 4 * (SIDE * Math.floor(SIDE / 2 - 8 * y) + Math.floor(SIDE / 2 + 8 * x));
        return bytes.slice(first, first + 3);
      };
      const lit = (...places) => places.map((place) => Number(Math.max(...at(...place)) > 24));
      return { bytes, at, lit };
    },
  };
}
