// Serves the examples: run `npx vite package/examples` in web/. They need no build, so any static
// server of web/ will do too, but these headers let mote use threads.
import { defineConfig } from 'vite';

export default defineConfig({
  appType: 'mpa',
  server: {
    headers: {
      'Cross-Origin-Opener-Policy': 'same-origin',
      'Cross-Origin-Embedder-Policy': 'require-corp',
    },
  },
});
