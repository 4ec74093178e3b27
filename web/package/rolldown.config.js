// Bundles the package as an ES module, as a classic script that defines MoteEngine, and for three.js.
import { defineConfig } from 'rolldown';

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
  {
    input: { three: 'src/three/index.ts' },
    external: [/^three/, '../index.ts'],
    preserveEntrySignatures: 'allow-extension',
    output: {
      dir: 'dist',
      chunkFileNames: 'three.[name].js',
      minify: true,
      paths: (id) => (id.endsWith('index.ts') ? 'mote.js' : id),
    },
  },
]);
