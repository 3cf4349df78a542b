// Measures memory in a process of its own, for world-memory.test.ts, and prints a number of bytes.
import { setImmediate } from 'node:timers/promises';
import { getHeapSpaceStatistics } from 'node:v8';
import { Animation, builtInAvatar, builtInDance, Checkpoint, init, Rig, World } from 'tassel';

// The package does not show its memory, so this takes it from the bindings, which load only once.
await init();
const bindings = (await import(new URL('generated/solver.js', import.meta.resolve('tassel')).href)) as {
  default: () => Promise<{ memory: WebAssembly.Memory }>;
};
const { memory } = await bindings.default();

function youngBytes(): number {
  return getHeapSpaceStatistics().find((space) => space.space_name === 'new_space')!.space_used_size;
}

/** The garbage of an average frame. A control makes one view in each. */
function garbage(isControl: boolean): number {
  const description = builtInAvatar({ chains: 'physBones' });
  const rig = new Rig({ ...description, physBones: description.physBones.filter((chain) => chain.name === 'Tail') });
  const chain = rig.chains[0]!;
  const world = new World();
  const avatar = world.spawn(rig, {}, { skinning: 'current' });
  avatar.setAnimation(builtInDance());
  const ball = world.addCollider({ shape: { kind: 'sphere', center: [0, 1, 0], radius: 0.1 } });
  const grab = avatar.grab(chain.nodes[1]!, [0, 1, 0])!;
  const { pose, placement, driven, skinningMatrices } = avatar;
  const whole = new Float32Array(pose.length);
  const matrix = new Float64Array(12);
  const kept: unknown[] = [undefined];
  // V8 may box a fraction that the caller computes and passes. That is not ours, and a frozen list holds them boxed.
  const phases = Object.freeze(Array.from({ length: 100 }, (_, index) => index / 100));
  const frame = (count: number): void => {
    const phase = phases[count % 100]!;
    pose[11] = placement[0] = 0.1 * phase;
    avatar.setLayerTime(0, phase);
    avatar.setLayerWeight(0, phase);
    avatar.setWeight(phase);
    avatar.setChainWeight(chain, phase);
    grab.move(phase, 1.1, -0.3);
    ball.move(placement);
    world.step(1 / 60);
    avatar.copyPose(whole);
    avatar.nodeMatrix(0, matrix);
    whole[0] = driven[3]! + skinningMatrices[3]! + world.events.length;
    if (isControl) kept[0] = driven.subarray(10);
  };
  const frames = (count: number): number => {
    gc!();
    const before = youngBytes();
    for (let index = 0; index < count; index++) frame(index);
    return youngBytes() - before;
  };
  // Until V8 has optimised a function, each fraction that it computes is an object.
  for (let round = 0; round < 4; round++) frames(4000);
  return (frames(4000) - frames(0)) / 4000;
}

/** How far the module's memory grows over ten crowds, after the first few. */
async function growth(ending: 'dispose' | 'drop' | 'keep'): Promise<number> {
  const description = builtInAvatar();
  const dance = builtInDance();
  const kept: unknown[] = [];
  const crowd = (): void => {
    const [rig, world, checkpoint] = [new Rig(description), new World(), new Checkpoint()];
    const animation = new Animation(rig, dance);
    for (let index = 0; index < 20; index++) world.spawn(rig).setAnimation(animation);
    world.saveCheckpoint(checkpoint);
    const all = [rig, world, checkpoint, animation];
    if (ending === 'dispose') all.forEach((each) => each.dispose());
    if (ending !== 'drop') kept.push(all);
  };
  const sizeAfter = async (crowds: number): Promise<number> => {
    for (let index = 0; index < crowds; index++) {
      crowd();
      gc!();
      // Each turn of the event loop cleans up for one class.
      for (let turn = 0; turn < 10; turn++) await setImmediate();
    }
    return memory.buffer.byteLength;
  };
  const before = await sizeAfter(4);
  return (await sizeAfter(10)) - before;
}

const task = process.argv[2] as 'frame' | 'control' | 'dispose' | 'drop' | 'keep';
console.log(task === 'frame' || task === 'control' ? garbage(task === 'control') : await growth(task));
