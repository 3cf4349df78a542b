// What the page does with files, good and bad.

import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { after, afterEach, before, test } from 'node:test';
import { DANCER, fromCorpus, type Given, Playground, tassel } from './playground-driver.js';
import { clipsFor, compressedTriangle, PENDULUM, triangle } from './playground-models.js';

const [VRMA, needsVrma] = fromCorpus('clips/threevrm_test.vrma');

let playground: Playground;
let builtInVrm: string;
before(async () => {
  playground = await Playground.start();
  await playground.holdClock();
  await playground.visit();
  builtInVrm = await playground.download('Download VRM');
});
afterEach(() => playground.assertQuiet());
after(() => playground.stop());

const playing = (): Promise<string> => playground.page.getByLabel('Playing').inputValue();

test('the built-in avatar downloads as a VRM, with a warning of what that cannot hold', async () => {
  assert.match(await playground.outcome(), /^Saved built-in-tuned\.vrm.*warning.*sheet/is);
  const { joints } = JSON.parse(tassel('inspect', '--json', builtInVrm)) as { joints: number };
  assert.ok((await playground.text('#avatar-counts')).includes(`${joints} joints`));
});

test('a bad file gets a message with its name and the cause, and the avatar goes on', async () => {
  const cases: [Exclude<Given, string>, RegExp][] = [
    [['cut.vrm', (await readFile(DANCER)).subarray(0, 5000)], /is truncated/],
    [['empty.glb', ''], /is empty/],
    [['letter.glb', 'Dear Ann,'], /is not a VRM/],
    [['ears.fbx', 'Kaydara FBX Binary'], /not FBX; save it as a GLB/],
    [['stranger.gltf', clipsFor('propeller', 'Spin')], /matches no node.*propeller/],
    [['typo.toml', '[[physbone]]\nroot_transform = "Tail0"\npul = 1'], /line 3.*"pul".*"pull"/],
    [['<b>bold.glb', '{}'], /not glTF/],
  ];
  const counts = await playground.text('#avatar-counts');
  for (const [file, cause] of cases) {
    await playground.drop(file);
    const alert = await playground.text('[role="alert"]');
    assert.ok(alert.includes(file[0]), alert);
    assert.match(alert, cause);
  }
  assert.equal(await playground.text('#avatar-counts'), counts);
  assert.equal(await playing(), 'Built-in dance');
  assert.ok((await playground.picture(1)) !== (await playground.picture(1)));
});

test('an avatar that is replaced gives back its buffers and textures', async () => {
  const held = async (): Promise<number[]> => {
    await playground.choose('Open avatar', builtInVrm);
    await playground.play(1);
    const calls = await playground.webGlCalls();
    return [calls.createBuffer - calls.deleteBuffer, calls.createTexture - calls.deleteTexture];
  };
  const first = await held();
  assert.deepEqual(await held(), first);
});

test('a humanoid plays its own clip, and a dropped VRMA', needsVrma, async () => {
  await playground.drop(DANCER);
  assert.equal(await playing(), 'motion');
  assert.match(await playground.drop(VRMA), /^Opened 1 clip of threevrm_test\.vrma/);
  assert.equal(await playground.text('#avatar-name'), 'dancer.vrm');
  assert.equal(
    await playground.page.locator('#clip optgroup:has(:checked)').getAttribute('label'),
    'threevrm_test.vrma',
  );
});

test('a clip file offers each of its clips, and they loop', async () => {
  await playground.drop(['moves.gltf', clipsFor('a', 'Nod', 'Sway')], PENDULUM);
  assert.equal(await playground.text('#avatar-name'), 'pendulum.gltf');
  assert.equal(await playing(), 'Nod');
  const nodding = await playground.picture(4);
  await playground.page.getByLabel('Playing').selectOption('Sway');
  assert.ok((await playground.picture(3)) !== nodding);
  assert.ok((await playground.picture(14)) !== (await playground.picture(1)));
  await playground.page.getByLabel('Playing').selectOption({ index: 0 });
});

test('what a file links is never fetched', async () => {
  const { url } = playground.served;
  assert.match(await playground.drop(['skin.gltf', triangle(1, `${url}skin.png`)]), /skin\.png" is not in the file/);
  assert.match(await playground.drop(['parts.gltf', triangle(1, 'skin.png', `${url}parts.bin`)]), /parts\.bin/);
  assert.deepEqual(
    playground.requests.filter((each) => /skin\.png|parts\.bin/.test(each)),
    [],
  );
});

test('a model of any size, compressed or not, fills the view alike', async () => {
  const redPixels = async (gltf: string): Promise<number> => {
    await playground.drop(['flag.gltf', gltf]);
    await playground.play(1);
    await playground.button('Dismiss').click();
    const screenshot = await playground.page.screenshot();
    return playground.page.evaluate(async (png) => {
      const image = await createImageBitmap(await (await fetch(`data:image/png;base64,${png}`)).blob());
      const pen = new OffscreenCanvas(image.width, image.height).getContext('2d')!;
      pen.drawImage(image, 0, 0);
      const { data } = pen.getImageData(0, 0, image.width, image.height);
      return data.filter((red, index) => index % 4 === 0 && red > 2 * data[index + 1]! + 50).length;
    }, screenshot.toString('base64'));
  };
  const small = await redPixels(triangle(0.002, 'flag.png'));
  for (const gltf of [triangle(500, 'flag.png'), compressedTriangle()]) {
    const other = await redPixels(gltf);
    assert.ok(small > 10_000 && Math.abs(other / small - 1) < 0.01, `${small} and ${other} pixels`);
  }
});

test('a browser without WebGL gets a message', async () => {
  const page = await playground.browser.newPage();
  await page.addInitScript('HTMLCanvasElement.prototype.getContext = () => null');
  await page.goto(playground.served.url);
  await page.getByRole('alert').getByText('WebGL 2').waitFor({ timeout: 120_000 });
  await page.close();
});
