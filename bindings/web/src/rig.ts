import { checkIndex, refuse } from './arguments.js';
import { RigCore } from './generated/solver.js';
import { Owned } from './owned.js';
import { solver } from './solver.js';
import type { Chain, ChainId } from './types/chains.js';
import type { Description, HandCollider } from './types/description.js';
import type { Vector3 } from './types/geometry.js';
import type { DescriptionInput } from './types/input.js';
import type { RigCost } from './types/results.js';

/** A compiled description. It never changes, and any number of avatars in any worlds may wear it. */
export class Rig {
  /** Where its motion may differ from what the author expects. */
  readonly warnings: readonly string[];
  readonly cost: RigCost;
  readonly nodeCount: number;
  /** Its springs, and then its PhysBones. */
  readonly chains: readonly Chain[];
  /** @internal */
  readonly owned: Owned<RigCore>;
  #description: Description | undefined;

  constructor(description: DescriptionInput);
  /** @internal */
  // eslint-disable-next-line @typescript-eslint/unified-signatures -- Users do not see this one.
  constructor(compiled: RigCore);
  constructor(source: DescriptionInput | RigCore) {
    const core = source instanceof RigCore ? source : new (solver().RigCore)(source);
    this.owned = new Owned('rig', core);
    this.warnings = core.warnings();
    this.cost = core.cost() as RigCost;
    this.nodeCount = this.cost.nodes;
    this.chains = core.chains() as Chain[];
  }

  /** A copy of what it was compiled from, with every field. Changing the copy does not change the rig. */
  get description(): Description {
    return (this.#description ??= this.owned.core.description() as Description);
  }

  /** Each bone that swings: its node, and its tail in that node's own space at rest. */
  joints(): { node: number; tail: Vector3 }[] {
    return this.owned.core.joints() as ReturnType<Rig['joints']>;
  }

  /** Its palms and fingers: the left hand's, then the right's. */
  handColliders(): HandCollider[] {
    return this.owned.core.handColliders() as HandCollider[];
  }

  /** The chain that swings a node, or else its nearest ancestor that swings. */
  chainOf(node: number): Chain | null {
    const id = this.owned.core.chainOf(checkIndex('node', node)) as ChainId | null;
    return this.chains.find((chain) => chain.kind === id?.kind && chain.index === id.index) ?? null;
  }

  /** Frees it now, instead of when it is collected. Avatars that wear it go on. */
  dispose(): void {
    this.owned.dispose();
  }
}

/** @internal */
export function coreOfRig(rig: Rig): RigCore {
  return rig instanceof Rig ? rig.owned.core : refuse('rig', 'a Rig', rig);
}
