// The page's crowd, which needs the real clock.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { DANCER, Playground } from './playground-driver.js';

test('a crowd shows both costs and their ratio, and the keys lead back to tuning', async (context) => {
  const playground = await Playground.start();
  context.after(() => playground.stop());
  const { page } = playground;
  await playground.visit();
  await playground.drop(DANCER);
  await playground.type('Stiffness', 0.125);
  await page.getByRole('tab', { name: 'Tune' }).press('ArrowRight');
  await playground.type('Avatars a side', 20);
  await page.getByText(/On 2,520 joints a side, tassel is \d+\.\d times as fast/).waitFor();
  for (const id of ['#tassel-cost', '#three-vrm-cost']) assert.match(await playground.text(id), /^\d+\.\d+$/);

  // The tuning is out of sight, so this is not to undo it.
  await page.getByRole('tab', { name: 'Crowd' }).press('Control+z');
  await page.getByRole('tab', { name: 'Crowd' }).press('ArrowLeft');
  assert.equal(await playground.field('Stiffness').inputValue(), '0.125');
  playground.assertQuiet();
});
