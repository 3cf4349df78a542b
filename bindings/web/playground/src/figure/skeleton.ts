import type { Description } from 'tassel';
import { Matrix4, Quaternion, Vector3 } from 'three';

/** The nodes that move a vertex, each with its share. */
export type Weights = readonly (readonly [node: number, share: number])[];

export function mixWeights(from: Weights, to: Weights, share: number): Weights {
  const scaled = (weights: Weights, factor: number): Weights => weights.map(([node, own]) => [node, own * factor]);
  return [...scaled(from, 1 - share), ...scaled(to, share)];
}

/** A description's nodes at rest, found by the names that the built-in avatar gives them. */
export class Skeleton {
  /** From each node's space to the model's. */
  readonly matrices: Matrix4[] = [];

  constructor(readonly nodes: Description['nodes']) {
    for (const { parent, rest } of nodes) {
      const local = new Matrix4().compose(
        new Vector3(...rest.translation),
        new Quaternion(...rest.rotation),
        new Vector3(...rest.scale),
      );
      this.matrices.push(parent === null ? local : local.premultiply(this.matrices[parent]!));
    }
  }

  position(name: string): Vector3 {
    return new Vector3().setFromMatrixPosition(this.matrices[this.#index(name)]!);
  }

  /** Follows one node, or the way to a second one by `share`. */
  weights(name: string, other = name, share = 0.5): Weights {
    return mixWeights([[this.#index(name), 1]], [[this.#index(other), 1]], share);
  }

  /** The nodes `Tail0`, `Tail1` and so on, for the prefix `Tail`, and the node that they hang from. */
  strand(prefix: string): Strand {
    const names = this.#numbered((index) => `${prefix}${index}`);
    const parent = this.nodes[this.#index(`${prefix}0`)]!.parent!;
    return new Strand(
      [parent, ...names.map((name) => this.#index(name))],
      names.map((name) => this.position(name)),
    );
  }

  /** The strands `Hair0_`, `Hair1_` and so on, for the prefix `Hair`. */
  strands(prefix: string): Strand[] {
    return this.#numbered((index) => `${prefix}${index}_0`).map((_, index) => this.strand(`${prefix}${index}_`));
  }

  #numbered(nameOf: (index: number) => string): string[] {
    const names: string[] = [];
    while (this.nodes.some(({ name }) => name === nameOf(names.length))) names.push(nameOf(names.length));
    return names;
  }

  #index(name: string): number {
    const index = this.nodes.findIndex((node) => node.name === name);
    if (index < 0) throw new Error(`The figure fits only the built-in avatar, and this one has no node "${name}".`);
    return index;
  }
}

/** A chain. A place along it is counted in bones from its first node, and may lie beyond either end. */
export class Strand {
  readonly bones: number;

  constructor(
    private readonly parentAndNodes: readonly number[],
    private readonly points: readonly Vector3[],
  ) {
    this.bones = points.length - 1;
  }

  point(place: number): Vector3 {
    const bone = Math.min(Math.max(Math.floor(place), 0), this.bones - 1);
    return this.points[bone]!.clone().lerp(this.points[bone + 1]!, place - bone);
  }

  /** The middle of a bone follows it alone, and a joint follows the two that meet there equally. */
  weights(place: number): Weights {
    const between = Math.min(Math.max(place + 0.5, 0), this.bones);
    const before = Math.floor(between);
    return mixWeights([[this.parentAndNodes[before]!, 1]], [[this.parentAndNodes[before + 1]!, 1]], between - before);
  }
}
