import type { AnimationCore } from './generated/solver.js';
import { Owned } from './owned.js';
import { coreOfRig, type Rig } from './rig.js';
import { solver } from './solver.js';
import type { AnimationSource, AnimatorInput } from './types/input.js';

/** @internal */
export function asAnimator(source: AnimationSource): AnimatorInput {
  if (Array.isArray(source)) return { layers: source };
  return 'tracks' in source ? { layers: [{ clip: source }] } : source;
}

/** Layers of clips, retargeted and baked for one rig. Any number of that rig's avatars may play it. */
export class Animation {
  /** The length of each layer's clip, in seconds. */
  readonly durations: readonly number[];
  readonly warnings: readonly string[];
  /** @internal */
  readonly owned: Owned<AnimationCore>;

  constructor(rig: Rig, source: AnimationSource) {
    const core = new (solver().AnimationCore)(coreOfRig(rig), asAnimator(source));
    this.owned = new Owned('animation', core);
    this.durations = Array.from(core.durations());
    this.warnings = core.warnings();
  }

  /** Frees it now, instead of when it is collected. Avatars that play it go on. */
  dispose(): void {
    this.owned.dispose();
  }
}
