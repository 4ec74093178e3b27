// The native program, whose results the package must have, and scenes for both to run.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after } from 'node:test';

export const root = join(import.meta.dirname, '../../..');

export function native(...words) {
  const program = process.env.MOTE ?? join(root, 'build/mote');
  return execFileSync(program, words.map(String), { cwd: root, stdio: 'pipe' }).toString().trim();
}

export const nativeHash = (path, steps, ...more) =>
  native('run', path, '--steps', steps, '--hash', ...more);

// Their paths from the root.
export function scenesIn(folder) {
  const names = readdirSync(join(root, folder)).filter((name) => name.endsWith('.yaml'));
  return names.map((name) => `${folder}/${name}`);
}

// Node has no fonts, and a browser's letters are not the program's.
export const hasText = (scene) => /\btext: \{/.test(scene);

// A scene with fewer particles and cells.
export const shrunk = (scene) =>
  scene
    .replace(/(\b(count|rate): \d{3})\d+/g, '$1')
    .replace(/(?<=grid: \{cells: \[)[^\]]*/g, (cells) => cells.replace(/\d+/g, (n) => n >> 2))
    .replaceAll('spacing: 0.025', 'spacing: 0.1');

// It is removed after the tests.
export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'mote-'));
  after(() => rmSync(folder, { recursive: true }));
  return folder;
}

export const SPARKS = `mote: 1
parameters: {lift: 0}
systems:
  - name: sparks
    capacity: 1000
    events: [death]
    emit:
      - point: {rate: 60, speed: 0, life: 0.5}
    forces:
      - gravity: {acceleration: "vec3(0.0, lift, 0.0)"}
`;
