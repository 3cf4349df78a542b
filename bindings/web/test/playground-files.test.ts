// What the page does with files, good and bad.

import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { after, afterEach, before, test } from 'node:test';
import { fromCorpus } from './corpus.js';
import { DANCER, type Given, Playground, tassel } from './playground-driver.js';
import { clipsFor, compressedTriangle, damagedSkin, dracoWithClip, PENDULUM, triangle } from './playground-models.js';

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

test('an error and a warning stay in sight when the next file follows at once', async () => {
  const messages = await playground.dropInTurn(
    [['letter.glb', 'Dear Ann,']],
    [['flag.gltf', triangle(1, 'flag.png')]],
    [PENDULUM],
  );
  assert.match(messages, /letter\.glb: it is not.*"flag\.png" is not in the file.*Opened pendulum\.gltf/s);
  assert.doesNotMatch(await playground.drop(PENDULUM), /letter|flag/);
});

test('after a trap in the parsers, the next file gets new ones', async () => {
  await playground.page.workers()[0]!.evaluate('void (Reflect.apply = () => { throw new WebAssembly.RuntimeError() })');
  assert.match(await playground.drop(PENDULUM), /^pendulum\.gltf: tassel broke off/);
  assert.match(await playground.drop(PENDULUM), /^Opened pendulum\.gltf/);
});

test('text opens in any encoding, with any line ending, and a setup under the name that an editor gave it', async () => {
  const text = '\uFEFF[[spring]]\nname = "<b>髪"\njoints = ["a", "b"]\n';
  const utf16 = (marked: string): Buffer => Buffer.from(marked, 'utf16le');
  const ways = [
    () => playground.drop(['dos.toml', text.replaceAll('\n', '\r\n')]),
    () => playground.drop(['mac.toml', text.replaceAll('\n', '\r')]),
    () => playground.drop(['notepad.toml.txt', utf16(text)]),
    () => playground.choose('Open setup', ['hair', utf16(text).swap16()]),
  ];
  for (const open of ways) {
    await playground.drop(PENDULUM);
    assert.match(await open(), /^Opened/);
    assert.equal(await playground.text('#inspector h3'), '<b>髪');
  }
  const message = await playground.drop(['wide.gltf', utf16(`\uFEFF${triangle(1, 'flag.png')}`)]);
  assert.match(message, /^Opened wide\.gltf.*"flag\.png" is not in the file/s);
  assert.doesNotMatch(message, /Only its bones/);
});

test('a damaged skin or image is left out with a warning, and the rest opens', async () => {
  assert.match(await playground.drop(['skin.gltf', damagedSkin()]), /^Opened.*Only its bones.*its skin lacks/s);
  const blurred = await playground.drop(['image.gltf', triangle(1, 'data:image/png;base64,AAAA')]);
  assert.match(blurred, /^Opened.*An image in the file cannot be decoded/s);
  await playground.play(1);
  assert.match(playground.takeErrors().join('\n'), /^.*Couldn't load texture.*$/);
});

test('a model whose mesh cannot be read is not taken for a file of clips', async () => {
  assert.match(await playground.drop(['packed.gltf', dracoWithClip()]), /^Opened packed\.gltf.*Only its bones/s);
  assert.equal(await playing(), 'Nod');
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
