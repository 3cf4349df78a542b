import { checkFinite, checkIndex, checkLength, refuse, writePlacement } from './arguments.js';
import { TRANSFORM, type AvatarLink } from './avatar-link.js';
import type { ChainId } from './types/chains.js';
import type { Playable } from './types/clips.js';
import type { Placement } from './types/geometry.js';

const PLAYABLES: readonly Playable[] = ['base', 'additive', 'gesture', 'action', 'sitting', 'fx'];
const CHAIN_KINDS: readonly ChainId['kind'][] = ['spring', 'physBone'];

/**
 * What is written to an avatar and read from it in each frame. None of it makes garbage.
 *
 * The arrays are ordinary ones, which you may keep. One is replaced only when its length must change: after
 * `swapRig`, a change of `skinning`, an edit of a twist or of whether a PhysBone stretches, or a restore across those.
 */
export class AvatarFrame {
  /** @internal */
  readonly link: AvatarLink;

  /** @internal */
  constructor(link: AvatarLink) {
    this.link = link;
  }

  /** Write here where it stands in the world: translation, rotation and scale. */
  get placement(): Float64Array {
    return this.link.placement;
  }

  /** Write here what your animation says: each node's local translation, rotation and scale. It starts at rest. */
  get pose(): Float32Array {
    return this.link.pose;
  }

  /** The nodes that chains, constraints and twist move, parents first. */
  get drivenNodes(): Uint32Array {
    return this.link.drivenNodes;
  }

  /** The local transform of each of `drivenNodes` after the last step. Never write these back into `pose`. */
  get driven(): Float32Array {
    return this.link.driven;
  }

  /**
   * The three rows of a 3×4 matrix for each skin joint, or for each node where there is no skin, in the avatar's
   * space. It is empty unless the option `skinning` is on. With `withPrevious` the last frame's follow.
   */
  get skinningMatrices(): Float32Array {
    return this.link.skinning;
  }

  get isAsleep(): boolean {
    return this.link.core.isAsleep(this.link.low, this.link.high);
  }

  /** Writes every node's local transform as it is shown, with layers and chains. It needs a step first. */
  copyPose(out: Float32Array): Float32Array {
    const { core, exchange, low, high, rig } = this.link;
    const length = rig.nodeCount * TRANSFORM;
    checkLength('out', out, length);
    exchange.floats(length);
    exchange.check(core.givePose(low, high, length));
    out.set(exchange.floats(length));
    return out;
  }

  /** From a node's space to the world, as the three rows of a 3×4 matrix: its position is at 3, 7 and 11. */
  nodeMatrix(node: number, out: Float64Array = new Float64Array(12)): Float64Array {
    const { core, exchange, low, high } = this.link;
    checkLength('out', out, 12);
    exchange.check(core.giveNodeMatrix(low, high, checkIndex('node', node)));
    out.set(exchange.doubles);
    return out;
  }

  /** A clip holds its last key; to loop, wrap the time. */
  setLayerTime(layer: number, seconds: number): void {
    this.link.exchange.doubles[0] = checkFinite('seconds', seconds);
    this.#sendLayerTime(layer);
  }

  setLayerWeight(layer: number, weight: number): void {
    const { core, exchange, low, high } = this.link;
    exchange.doubles[0] = checkFinite('weight', weight);
    exchange.check(core.takeLayerWeight(low, high, checkIndex('layer', layer)));
  }

  setPlayableWeight(playable: Playable, weight: number): void {
    const { core, exchange, low, high } = this.link;
    const index = PLAYABLES.indexOf(playable);
    if (index < 0) refuse('playable', `one of ${PLAYABLES.join(', ')}`, playable);
    exchange.doubles[0] = checkFinite('weight', weight);
    exchange.check(core.takePlayableWeight(low, high, index));
  }

  /** Fades all its chains: 0 shows the animation alone, and 1 the simulation alone. */
  setWeight(weight: number): void {
    const { core, exchange, low, high } = this.link;
    exchange.doubles[0] = checkFinite('weight', weight);
    exchange.check(core.takeWeight(low, high));
  }

  /** Fades one chain. This is its `options.weight`, which the avatar's own weight multiplies. */
  setChainWeight(chain: ChainId, weight: number): void {
    const { core, exchange, low, high } = this.link;
    if (!CHAIN_KINDS.includes(chain.kind)) refuse('chain.kind', 'spring or physBone', chain.kind);
    exchange.doubles[0] = checkFinite('weight', weight);
    exchange.check(core.takeChainWeight(low, high, chain.kind === 'spring', checkIndex('chain.index', chain.index)));
  }

  /** Says where the lift or vehicle that it rides stands in the world. That one's motion adds no inertia. */
  setCarrier(carrier: Placement | null): void {
    const { core, exchange, low, high } = this.link;
    if (carrier !== null) writePlacement(carrier, exchange.doubles);
    exchange.check(core.takeCarrier(low, high, carrier !== null));
  }

  #sendLayerTime(layer: number): void {
    const { core, exchange, low, high } = this.link;
    exchange.check(core.takeLayerTime(low, high, checkIndex('layer', layer)));
  }
}
