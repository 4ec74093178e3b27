// Bundles the package as an ES module, as a classic script that defines MoteEngine, and for three.js.
import { defineConfig } from 'rolldown';

// Each of three.js's renderers has a module, which imports no other part of three.js than its own.
/** @type {(input: string, file: string, three: string) => import('rolldown').RolldownOptions} */
const forThree = (input, file, three) => ({
  input,
  external: [/^three/, '../index.ts'],
  output: {
    file,
    minify: true,
    paths: (id) => (id.endsWith('index.ts') ? 'mote.js' : id === 'three' ? three : id),
  },
});

export default defineConfig([
  { input: 'src/index.ts', output: { file: 'dist/mote.js', minify: true } },
  {
    input: 'src/index.ts',
    transform: { define: { 'import.meta.url': 'scriptUrl' } },
    output: {
      file: 'dist/mote.global.js',
      format: 'iife',
      name: 'MoteEngine',
      minify: true,
      intro: 'const scriptUrl = globalThis.document?.currentScript?.src || location.href;',
    },
  },
  forThree('src/three/webgl.ts', 'dist/three.js', 'three'),
  forThree('src/three/webgpu.ts', 'dist/three.webgpu.js', 'three/webgpu'),
]);
