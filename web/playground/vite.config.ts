// Builds the playground as a static site that works from any folder of any host.
import { defineConfig } from 'vite';

// With these headers the engine may use threads. Without them it runs on one.
const headers = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
};

export default defineConfig({
  base: './',
  appType: 'mpa',
  worker: { format: 'es' },
  build: { target: 'es2022', assetsInlineLimit: 0, chunkSizeWarningLimit: 1000 },
  server: { headers, fs: { allow: ['../..'] } },
  preview: { headers },
});
