// The page's view, and its tuning.

import assert from 'node:assert/strict';
import { after, afterEach, before, test } from 'node:test';
import { fromCorpus } from './corpus.js';
import { DANCER, Playground, tassel } from './playground-driver.js';
import { PENDULUM } from './playground-models.js';

const [GODETTE, needsGodette] = fromCorpus('vrm/godette_v0.vrm');

let playground: Playground;
before(async () => {
  playground = await Playground.start();
  await playground.holdClock();
  await playground.visit();
});
afterEach(() => playground.assertQuiet());
after(() => playground.stop());

test('it opens with the built-in avatar dancing, and without the parsers', async () => {
  assert.equal(await playground.text('#avatar-name'), 'Built-in avatar');
  assert.ok((await playground.picture(1)) !== (await playground.picture(1)));
  const modules = playground.requests.flatMap((url) => /(\w+)_bg.*\.wasm$/.exec(url)?.[1] ?? []);
  assert.deepEqual(modules, ['solver']);
});

test('a pause holds the picture and draws nothing, and colliders can be shown in it', async () => {
  await playground.button('Pause').click();
  const paused = await playground.picture(1);
  const { clear } = await playground.webGlCalls();
  await playground.play(5);
  assert.equal((await playground.webGlCalls()).clear, clear);

  await playground.button('Colliders').click();
  assert.ok((await playground.picture(1)) !== paused);
  await playground.button('Colliders').click();
  assert.ok((await playground.picture(1)) === paused);
  await playground.button('Pause').click();
});

interface Inspected {
  joints: number;
  spring_settings: { joints: { name: string; stiffness: number }[] }[];
}

async function assertTunes(file: string, chain: string, joint: string): Promise<void> {
  const run = async (tune: () => Promise<void>): Promise<{ still: string; moved: string }> => {
    await playground.button('Pause').press('Enter');
    await playground.drop(file);
    await playground.pick(chain);
    await playground.play(1);
    await tune();
    const still = await playground.picture(1);
    await playground.button('Pause').press('Enter');
    return { still, moved: await playground.picture(6) };
  };
  const untouched = await run(() => Promise.resolve());
  const undone = await run(async () => {
    await playground.type('Stiffness', 0.125);
    await playground.page.keyboard.press('Control+z');
  });
  const changed = await run(() => playground.type('Stiffness', 0.125));
  assert.ok(changed.still === untouched.still, 'the number alone changed the picture');
  assert.ok(changed.moved !== untouched.moved, 'the motion stayed the same');
  assert.ok(undone.moved === untouched.moved, 'undo did not bring the motion back');

  const vrm = await playground.download('Download VRM');
  const [before, after] = [file, vrm].map((path) => JSON.parse(tassel('inspect', '--json', path)) as Inspected);
  assert.equal(after!.joints, before!.joints);
  const tuned = after!.spring_settings.map(({ joints }) => joints[0]!).filter(({ stiffness }) => stiffness === 0.125);
  assert.deepEqual(
    tuned.map(({ name }) => name),
    [joint],
  );
}

test('a number changes the motion of a real VRM 0.x, and is in the download', needsGodette, () =>
  assertTunes(GODETTE, 'HairBall_L', 'HairBall_L'),
);

test('a number changes the motion of a VRM 1.0 without a mesh, and is in the download', () =>
  assertTunes(DANCER, 'skirt8', 'skirt8_0'));

test('a taper outlasts other edits and a trip through zero, and a drag is one step', async () => {
  const { page } = playground;
  await playground.drop(PENDULUM, ['taper.toml', '[[spring]]\njoints = ["a", "b", "c", "d"]\nstiffness = [2, 1, 0.5]']);
  await playground.type('Drag', 0.25);
  await playground.type('Stiffness', 0);
  await playground.type('Stiffness', 4);
  const tuned = await playground.downloadSetup();
  assert.match(tuned, /stiffness = \[4\.0, 2\.0, 1\.0\b.*\ndrag = 0\.25\n/);
  assert.doesNotMatch(tuned, /allow_grabbing/);

  const slider = page.getByRole('slider', { name: 'Stiffness' });
  await slider.hover();
  const { x, y } = (await slider.boundingBox())!;
  await page.mouse.down();
  await page.mouse.move(x + 20, y + 10, { steps: 4 });
  await page.mouse.up();
  const dragged = await playground.field('Stiffness').inputValue();
  assert.ok(Number(dragged) < 1, dragged);
  await playground.button('Undo').click();
  assert.equal(await playground.downloadSetup(), tuned);
  await playground.button('Redo').click();
  assert.equal(await playground.field('Stiffness').inputValue(), dragged);
});

test('a PhysBone keeps its curve, and a collider is tuned in metres under a scaled node', async () => {
  const setup = `version = 2
    [[collider]]\nname = "ball"\nroot_transform = "tiny"\nradius = 0.1
    [[physbone]]\nroot_transform = "a"\npull_curve = [[0, 1], [1, 0.5]]`;
  await playground.drop(PENDULUM, ['bone.toml', setup]);
  await playground.type('Pull', 0.75);
  await playground.page.getByLabel('Limit').selectOption('Hinge');
  await playground.type('Angle °', 30);
  await playground.pick('ball');
  await playground.type('Radius m', 0.25);
  await playground.type('Position Y m', 0.5);
  const printed = await playground.downloadSetup();
  for (const line of [
    'pull = 0.75',
    'pull_curve = ',
    'limit_type = "hinge"',
    'max_angle_x = 30.0',
    'radius = 0.25',
    'position = [0.0, 0.5, 0.0]',
  ]) {
    assert.ok(printed.includes(line), `${line} is not in\n${printed}`);
  }
});

test('a suggestion gives its reasons, and it and sheets can be taken back', async () => {
  const counts = (): Promise<string> => playground.text('#avatar-counts');
  const sheets = playground.page.getByRole('switch', { name: 'Sheets' });
  await playground.drop(DANCER);
  const own = await counts();
  await sheets.check();
  assert.match(await counts(), /1 sheet/);
  assert.match(await playground.downloadSetup(), /\[\[sheet\]\]/);
  await sheets.uncheck();
  assert.equal(await counts(), own);
  await playground.button('Undo').click();
  assert.ok(await sheets.isChecked());

  await playground.choose('Open setup', ['bare.toml', 'replace = true']);
  await playground.button('Suggest a setup').click();
  assert.match(await playground.outcome(), /^Added \d+ chains.*Hair, by name/s);
  assert.match(await playground.downloadSetup(), /# Hair, by name.*\[\[physbone\]\]/s);
  await playground.button('Undo').click();
  assert.match(await counts(), /^0 chains/);
});

test('a still chain sleeps undrawn, and the pointer, the keys and wind each move it', async () => {
  const { page } = playground;
  const run = async (disturb: () => Promise<void>): Promise<string> => {
    await playground.drop(PENDULUM, ['soft.toml', '[[spring]]\njoints = ["a", "b", "c", "d"]']);
    await playground.pick('a');
    await playground.play(1);
    await disturb();
    return playground.picture(3);
  };
  const atRest = await run(() => playground.play(12));
  const { clear } = await playground.webGlCalls();
  await playground.play(3);
  assert.equal((await playground.webGlCalls()).clear, clear);

  // The chain hangs through the middle of the view. Were the drag an orbit, a reset of the view would undo it.
  const { width, height } = (await page.locator('#view').boundingBox())!;
  const dragged = await run(async () => {
    await page.locator('#view').press('Escape');
    await page.mouse.move(width / 2, height / 2);
    await page.mouse.down();
    await page.mouse.move(width / 2 + 80, height / 2, { steps: 2 });
  });
  await page.mouse.up();
  assert.equal(await playground.text('#inspector h3'), 'a');
  await playground.button('Reset the view').press('Enter');
  assert.ok(dragged !== atRest && (await playground.picture(1)) !== atRest);

  const pulled = await run(async () => {
    await page.locator('#view').focus();
    await page.keyboard.down('Shift');
    for (let press = 0; press < 5; press++) await page.keyboard.press('ArrowRight');
  });
  await page.keyboard.up('Shift');
  assert.ok(pulled !== atRest);

  const wind = page.getByRole('slider', { name: 'Wind', exact: true });
  assert.ok((await run(() => wind.press('End'))) !== atRest);
  await wind.press('Home');
  assert.ok((await run(() => Promise.resolve())) === atRest);
});

test('a huge number is clamped, and the slider comes back to its own range', async () => {
  const slider = playground.page.getByRole('slider', { name: 'Stiffness' });
  await playground.drop(PENDULUM, ['soft.toml', '[[spring]]\njoints = ["a", "b", "c", "d"]']);
  await playground.type('Stiffness', 1e30);
  assert.equal(await slider.inputValue(), '1000');
  await playground.type('Stiffness', 1);
  assert.equal(await slider.getAttribute('max'), '5');
});

test('one finger on a chain pulls it, and two pinch the view', async () => {
  const { page } = playground;
  const screen = await page.context().newCDPSession(page);
  const { width, height } = (await page.locator('#view').boundingBox())!;
  const touch = async (type: 'touchStart' | 'touchMove' | 'touchEnd', ...offsets: number[]): Promise<void> => {
    const touchPoints = offsets.map((offset, id) => ({ id, x: width / 2 + offset, y: height / 2 }));
    await screen.send('Input.dispatchTouchEvent', { type, touchPoints });
  };
  const changes = async (gesture: () => Promise<void>): Promise<{ view: boolean; chain: boolean }> => {
    await playground.drop(PENDULUM, ['soft.toml', '[[spring]]\njoints = ["a", "b", "c", "d"]']);
    await playground.button('Dismiss').click();
    await playground.pick('a');
    await playground.button('Pause').press('Enter');
    const before = await playground.picture(1);
    await gesture();
    await playground.play(3);
    await touch('touchEnd');
    const after = await playground.picture(0);
    await playground.button('Reset the view').press('Enter');
    const reset = await playground.picture(1);
    await playground.button('Pause').press('Enter');
    return { view: after !== before && reset === before, chain: reset !== before };
  };
  const pulled = await changes(async () => {
    await touch('touchStart', 0);
    await touch('touchMove', 60);
  });
  assert.ok(pulled.chain);
  const pinched = await changes(async () => {
    await touch('touchStart', 0);
    await touch('touchStart', 0, 40);
    await touch('touchMove', -40, 120);
  });
  assert.deepEqual(pinched, { view: true, chain: false });
});

test('keys turn the camera, and Tab reaches every control with a visible focus', async () => {
  const { page } = playground;
  await playground.drop(PENDULUM, ['soft.toml', '[[spring]]\njoints = ["a", "b", "c", "d"]']);
  await playground.pick('a');
  const front = await playground.picture(1);
  await page.locator('#view').press('ArrowLeft');
  assert.ok((await playground.picture(1)) !== front, 'the camera did not turn');
  await page.keyboard.press('Home');
  assert.ok((await playground.picture(1)) === front, 'the camera did not come back');

  const controls = page.locator(':is(button, input, select, summary):not([tabindex="-1"]):visible');
  const count = await controls.count();
  assert.ok(count > 20);
  for (let index = 0; index < count; index++) {
    await page.keyboard.press('Tab');
    const outline = await controls.nth(index).evaluate((control) => getComputedStyle(control).outlineStyle);
    assert.equal(outline, 'solid', `control ${index}`);
  }
});

test('a narrow window has no sideways scrolling, and keeps the avatar in sight', async () => {
  const { page } = playground;
  const wide = page.viewportSize()!;
  await page.setViewportSize({ width: 320, height: 600 });
  await playground.drop(
    [`${'long'.repeat(30)}.gltf`, PENDULUM[1]],
    ['soft.toml', '[[physbone]]\nroot_transform = "a"'],
  );
  await playground.button('Download VRM').scrollIntoViewIfNeeded();
  const sticksOut = await page
    .locator('main *:visible')
    .evaluateAll((all) =>
      all
        .filter((each) => each.getBoundingClientRect().right > innerWidth || each.getBoundingClientRect().left < 0)
        .map((each) => each.outerHTML),
    );
  assert.deepEqual(sticksOut, []);
  assert.deepEqual(await page.locator('#view').boundingBox(), { x: 0, y: 0, width: 320, height: 300 });
  await page.setViewportSize(wide);
});
