// Bundles the package as an ES module, as a classic script that defines MoteEngine, and for three.js.
import { defineConfig } from 'rolldown';

export default defineConfig([
  {
    input: { mote: 'src/index.ts' },
    output: { dir: 'dist', chunkFileNames: 'mote.[name].js', minify: true },
  },
  {
    input: 'src/index.ts',
    transform: { define: { 'import.meta.url': 'scriptUrl' } },
    output: {
      file: 'dist/mote.global.js',
      format: 'iife',
      name: 'MoteEngine',
      codeSplitting: false,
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
