// Has Dawn, which is Chrome's WebGPU, build a pipeline from each shader that the tests gave wgpu.
// It keeps to the default limits, and is stricter about where a barrier may stand.
//
//     node dawn.mjs DAWN_FOLDER SHADER_FOLDER
import { readFileSync, readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

const [dawnFolder, shaderFolder] = process.argv.slice(2);
const entry = createRequire(join(dawnFolder, 'package.json')).resolve('webgpu');
const { create } = await import(pathToFileURL(entry));

// The null back end validates all that a real one does, and compiles nothing.
const gpu = create(['backend=null']);
const device = await (await gpu.requestAdapter()).requestDevice();

async function refusalOf(code) {
    device.pushErrorScope('validation');
    const module = device.createShaderModule({ code });
    if (code.includes('@compute')) {
        device.createComputePipeline({ layout: 'auto', compute: { module } });
    }
    return (await device.popErrorScope())?.message;
}

const names = readdirSync(shaderFolder);
let failures = 0;
for (const name of names) {
    const refusal = await refusalOf(readFileSync(join(shaderFolder, name), 'utf8'));
    if (refusal) {
        console.log(`${name}: ${refusal}`);
        failures++;
    }
}

const divergent = `@compute @workgroup_size(2) fn main(@builtin(local_invocation_index) lane: u32) {
    if lane == 0u { workgroupBarrier(); } }`;
const isStrict = Boolean(await refusalOf(divergent));
console.log(`${names.length} shaders, ${failures} refused; Dawn is ${isStrict ? '' : 'not '}strict`);
process.exit(names.length > 0 && failures === 0 && isStrict ? 0 : 1);
