// Writes src/generated/shaders.ts: the GPU's shaders by their paths, without comments or spare spaces.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const sources = join(import.meta.dirname, '../../../src');
const generated = join(import.meta.dirname, '../src/generated');

/**
 * device/shader_text.c knows a directive by the start of its line, so an indent stays as one space.
 * @type {(line: string) => string}
 */
function minifyGlsl(line) {
  const code = line.replace(/(^| )\/\/.*/, '').replace(/ +/g, ' ');
  if (/^ ?#/.test(code)) return code;
  return code
    .replace(/(?<=\S) ?([,;=*/<>?:{}&|]) ?/g, '$1')
    .replace(/([\w)\]]) ([-+]) (?![-+])/g, '$1$2');
}

const files = readdirSync(sources, { recursive: true, encoding: 'utf8' })
  .filter((path) =>
    /^(device\/(?!gl\/)|.*\/gpu\/|render\/(geometry\/|lighting\/|tone_curves)).*\.(glsl|comp|wgsl)$/.test(
      path,
    ),
  )
  .sort()
  .map((path) => {
    const text = readFileSync(join(sources, path), 'utf8');
    const short = path.endsWith('.wgsl') ? text : text.split('\n').map(minifyGlsl).join('\n');
    return [`src/${path}`, short];
  });

mkdirSync(generated, { recursive: true });
writeFileSync(
  join(generated, 'shaders.ts'),
  `// Written by tools/shaders.js.
const shaders: Record<string, string> = ${JSON.stringify(Object.fromEntries(files), null, 2)};
export default shaders;
`,
);
