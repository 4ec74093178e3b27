// Bundles the package twice: as an ES module, and as a classic script that defines MoteEngine.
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
]);
