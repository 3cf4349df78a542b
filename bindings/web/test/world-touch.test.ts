// Grabs, world colliders, and the events that they raise.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { builtInAvatar, init, Rig, World, type WorldEvent } from 'tassel';
import { assertNear, distance, EXACT, ponytail, position, run, TIP, TIP_AT_REST } from './world-support.js';

await init();

for (const kind of ['spring', 'physBone'] as const) {
  test(`a grabbed ${kind} follows the point, and swings home when it is let go`, () => {
    const world = new World(EXACT);
    const avatar = world.spawn(new Rig(ponytail(kind)));
    run(world, 1);
    assert.equal(world.grabNearest([1, 1.3, 0], 0.1), null);
    const grab = world.grabNearest(TIP_AT_REST, 0.1, { firm: true })!;
    grab.move(0.2, 1.45, 0);
    run(world, 1);
    assert.deepEqual(world.events, [{ kind: 'grabBegan', grab: grab.id, avatar: avatar.id, node: 3 }]);
    run(world, 30);
    assertNear(position(avatar, TIP), [0.2, 1.45, 0], 0.005);
    assert.deepEqual([grab.isHeld, grab.avatarId, grab.node, world.events], [true, avatar.id, 3, []]);
    grab.release();
    run(world, 1);
    assert.deepEqual([grab.isHeld, world.events], [false, [{ kind: 'grabEnded', grab: grab.id, avatar: avatar.id }]]);
    run(world, 200);
    assertNear(position(avatar, TIP), TIP_AT_REST, 0.005);
  });
}

test('a posed PhysBone stays, and says so in its parameters', () => {
  const world = new World(EXACT);
  const avatar = world.spawn(new Rig(ponytail('physBone')));
  const grab = avatar.grab(TIP, [0.3, 1.6, 0], { snapping: true, firm: true })!;
  run(world, 30);
  assert.ok(avatar.parameters()[0]!.isGrabbed);
  assert.ok(grab.releasePosed());
  run(world, 60);
  const { angle, ...others } = avatar.parameters()[0]!;
  assert.deepEqual(others, { physBone: 0, name: 'Hair', isGrabbed: false, isPosed: true, stretch: 0, squish: 0 });
  assert.ok(Math.abs(angle - 0.5) < 0.02);
  assertNear(avatar.bounds()[1], [0.3, 1.6, 0], 0.01);
  avatar.releasePoses();
  run(world, 200);
  assertNear(position(avatar, TIP), TIP_AT_REST, 0.005);
});

test('a grab needs the permission of its kind of grabber', () => {
  const avatar = new World().spawn(new Rig(ponytail('physBone')));
  avatar.editPhysBone(0, { allowGrabbing: { others: false } });
  assert.equal(avatar.grab(TIP, TIP_AT_REST), null);
  assert.ok(avatar.grab(TIP, TIP_AT_REST, { asWearer: true })?.isHeld);
});

test("a bone in another avatar's hand goes with that avatar", () => {
  const world = new World(EXACT);
  const held = world.spawn(new Rig(ponytail('physBone')));
  const holder = world.spawn(new Rig(builtInAvatar()));
  const grab = held.grab(TIP, { avatar: holder, hand: 'left' }, { firm: true })!;
  run(world, 30, () => (holder.placement[2]! += 0.003));
  assert.ok(position(held, TIP)[2] > 0.07);
  assert.throws(() => grab.move(0, 0, 0), /hand/);
  holder.despawn();
  assert.ok(!grab.isHeld);
});

test('a world collider pushes what its filter lets it touch, until it is removed', () => {
  const world = new World({ ...EXACT, contactEvents: true, contactPoints: true });
  const rig = new Rig(ponytail('spring'));
  const [touched, apart] = [world.spawn(rig), world.spawn(rig, {}, { filter: { group: 2 } })];
  const ball = world.addCollider({ shape: { kind: 'sphere', center: [0, 0, 0], radius: 0.05 }, filter: { mask: 1 } });
  const events: WorldEvent[] = [];
  run(world, 40, (frame) => {
    ball.move({ translation: [Math.min(0, 0.005 * frame - 0.15), 1.3, 0] });
    events.push(...world.events);
  });
  assert.ok(distance(position(touched, TIP), TIP_AT_REST) > 0.05, 'the tip is outside the ball');
  assertNear(position(apart, TIP), TIP_AT_REST, 1e-5);
  const first = events[0]!;
  assert.ok(first.kind === 'contact' && first.point !== null && Math.abs(first.point[1] - 1.3) < 0.05);
  assert.deepEqual([first.phase, first.avatar, first.node], ['began', touched.id, 3]);
  assert.deepEqual(first.collider, { kind: 'world', collider: ball.id });
  assert.ok(world.debugLines().positions.length > 0);
  ball.edit({ shape: { kind: 'sphere', center: [0, 0, 0], radius: 0.08 } });
  run(world, 10);
  assert.ok(distance(position(touched, TIP), TIP_AT_REST) > 0.08, 'the tip is outside the larger ball');
  ball.remove();
  run(world, 200);
  assertNear(position(touched, TIP), TIP_AT_REST, 0.005);
});
