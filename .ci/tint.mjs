// Builds a pipeline from each WGSL file with Tint, on Dawn's null device. Any error or warning fails.
// Usage: node tint.mjs FOLDER, where FOLDER has the files and `npm install webgpu` in it.
import { readFileSync, readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';

const folder = resolve(process.argv[2]);
const { create } = await import(pathToFileURL(createRequire(folder + '/').resolve('webgpu')).href);
const gpu = create(['backend=null']);
const device = await (await gpu.requestAdapter()).requestDevice();

async function complaints(code) {
  device.pushErrorScope('validation');
  const module = device.createShaderModule({ code });
  device.createComputePipeline({ layout: 'auto', compute: { module } });
  const { messages } = await module.getCompilationInfo();
  const error = await device.popErrorScope();
  return [...messages.map(({ lineNum, message }) => `line ${lineNum}: ${message}`), ...(error ? [error.message] : [])];
}

// Unlike naga, Tint refuses a barrier that only some invocations may reach. This shows that it is listening.
const uneven = '@compute @workgroup_size(2) fn main(@builtin(local_invocation_index) i: u32) { if i == 0 { workgroupBarrier(); } }';
const files = readdirSync(folder).filter((name) => name.endsWith('.wgsl'));
let passes = files.length > 0 && (await complaints(uneven)).length > 0;
for (const name of files) {
  const found = await complaints(readFileSync(join(folder, name), 'utf8'));
  console.log(`${name}: ${found.join('\n') || 'Tint accepts it'}`);
  passes &&= found.length === 0;
}
device.destroy();
process.exit(passes ? 0 : 1);
