// Starts Chromium, and serves folders to it on localhost.
import { execSync } from 'node:child_process';
import { chromium } from 'playwright-core';
import { preview } from 'vite';

// WebGPU on Chromium's own software driver. Without these flags, a machine with no GPU has none.
const WEBGPU_FLAGS = [
  '--enable-unsafe-webgpu',
  '--enable-features=Vulkan',
  '--use-vulkan=swiftshader',
  '--use-angle=swiftshader',
  '--use-webgpu-adapter=swiftshader',
];

export function launch({ webgpu = false } = {}) {
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? execSync('command -v chromium').toString().trim(),
    args: webgpu ? WEBGPU_FLAGS : ['--disable-gpu'],
  });
}

// Returns { url, close }. An isolated page may use threads.
export async function serve(folder, { isolated = false } = {}) {
  const headers = {
    'Cross-Origin-Opener-Policy': 'same-origin',
    'Cross-Origin-Embedder-Policy': 'require-corp',
  };
  const server = await preview({
    configFile: false,
    appType: 'mpa',
    logLevel: 'silent',
    build: { outDir: folder },
    preview: { host: '127.0.0.1', port: 0, headers: isolated ? headers : {} },
  });
  return { url: server.resolvedUrls.local[0], close: () => server.close() };
}
