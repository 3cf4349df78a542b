// The package as npm packs it, in a new project outside the checkout.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { build, createServer } from 'vite';
import { launchChromium, serveFolder } from './browser.js';
import { DANCER } from './three-vrm-support.js';

const PACKAGE = join(import.meta.dirname, '..');
const project = mkdtempSync(join(tmpdir(), 'tassel-packed-'));

const SWING = `
import { VRMLoaderPlugin } from '@pixiv/three-vrm';
import { init, TasselSpringBonePlugin } from 'tassel/three-vrm';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

export async function swing(file = new ArrayBuffer(0), options = {}) {
  await init();
  const loader = new GLTFLoader().register(
    (parser) => new VRMLoaderPlugin(parser, { springBonePlugin: new TasselSpringBonePlugin(parser, options) }),
  );
  const { vrm } = (await loader.parseAsync(file, '')).userData;
  for (let frame = 0; frame < 20; frame++) {
    vrm.scene.position.x += 0.03;
    vrm.update(1 / 60);
  }
  return Math.max(...[...vrm.springBoneManager.joints].map((joint) => Math.abs(joint.bone.rotation.z)));
}
`;

const WORLD = `
import { builtInAvatar, init, Rig, World } from 'tassel';

export async function drivenNodes() {
  await init();
  const world = new World();
  const avatar = world.spawn(new Rig(builtInAvatar()));
  world.step(1 / 60);
  return avatar.drivenNodes.length;
}
`;

const FILES = {
  'package.json': '{ "type": "module", "private": true }',
  'swing.js': SWING,
  'world.js': WORLD,
  'typed.ts': SWING + WORLD.replace(', init', ', init as _'),
  'node.js': `
    import { readFileSync } from 'node:fs';
    import { swing } from './swing.js';
    console.log(await swing(new Uint8Array(readFileSync('public/dancer.vrm')).buffer));`,
  'worker.js': `
    import { drivenNodes } from './world.js';
    drivenNodes().then((count) => postMessage(count));`,
  'index.html': `<script type="module">
    import { swing } from './swing.js';
    const file = await (await fetch('dancer.vrm')).arrayBuffer();
    window.swing = (options) => swing(file, options);
    window.inWorker = () => new Promise((resolve, reject) => {
      const worker = new Worker(new URL('./worker.js', import.meta.url), { type: 'module' });
      Object.assign(worker, { onmessage: ({ data }) => resolve(data), onerror: reject });
    });
  </script>`,
};

function run(command: string, args: string[], cwd = project): string {
  return execFileSync(command, args, { cwd, encoding: 'utf8' });
}

before(() => {
  for (const [name, text] of Object.entries(FILES)) writeFileSync(join(project, name), text);
  mkdirSync(join(project, 'public'));
  copyFileSync(DANCER, join(project, 'public/dancer.vrm'));
  const packed = run('npm', ['pack', '--silent', '--ignore-scripts', '--pack-destination', project], PACKAGE).trim();
  const { devDependencies } = JSON.parse(readFileSync(join(PACKAGE, 'package.json'), 'utf8')) as {
    devDependencies: Record<string, string>;
  };
  const peers = ['three', '@types/three', '@pixiv/three-vrm'].map((name) => `${name}@${devDependencies[name]!}`);
  run('npm', ['install', '--silent', '--prefer-offline', '--no-audit', '--no-fund', `./${packed}`, ...peers]);
});
after(() => rmSync(project, { recursive: true }));

test('it swings an avatar in Node.js', () => {
  assert.ok(Number(run(process.execPath, ['node.js'])) > 0.1);
});

test("its types fit three-vrm's, under strict checks", () => {
  const flags = '--strict --noEmit --skipLibCheck --target es2022 --module esnext --moduleResolution bundler';
  run(process.execPath, [join(PACKAGE, 'node_modules/typescript/bin/tsc'), ...flags.split(' '), 'typed.ts']);
});

async function checkPage(url: string): Promise<void> {
  const browser = await launchChromium();
  try {
    const page = await browser.newPage();
    const modules: string[] = [];
    page.on('request', (request) => modules.push(...(/(\w+)_bg[^/]*\.wasm$/.exec(request.url())?.slice(1) ?? [])));
    await page.goto(url);
    await page.waitForFunction('window.swing !== undefined', null, { timeout: 120_000 });
    assert.ok((await page.evaluate<number>('swing()')) > 0.1);
    assert.deepEqual(modules, ['springs']);
    assert.ok((await page.evaluate<number>('swing({ findSheets: true })')) > 0.1);
    assert.deepEqual(modules, ['springs', 'solver']);
    assert.ok((await page.evaluate<number>('inWorker()')) > 50);
  } finally {
    await browser.close();
  }
}

test("it runs under Vite's development server, and loads only the modules that are used", async () => {
  const server = await createServer({
    configFile: false,
    root: project,
    logLevel: 'error',
    server: { host: '127.0.0.1', port: 0 },
    // Vite would find the worker's import only once the page asks for it, and then reload the page.
    optimizeDeps: { entries: ['index.html', 'worker.js'] },
  });
  try {
    await server.listen();
    await checkPage(`http://127.0.0.1:${(server.httpServer!.address() as AddressInfo).port}/`);
  } finally {
    await server.close();
  }
});

test('it runs when Vite has bundled it', async () => {
  await build({ configFile: false, root: project, logLevel: 'error' });
  const served = await serveFolder(join(project, 'dist'));
  try {
    await checkPage(served.url);
  } finally {
    await served.close();
  }
});
