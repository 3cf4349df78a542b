// The things that can be picked and tuned: springs, PhysBones and colliders.

import type { ChainId, Description } from 'tassel';

export type PartList = 'springs' | 'physBones' | 'colliders';

/** An entry of one of a description's lists. */
export interface PartId<List extends PartList = PartList> {
  readonly list: List;
  readonly index: number;
}

export const KIND_NAMES = { springs: 'Spring', physBones: 'PhysBone', colliders: 'Collider' } as const;

export function partOfChain({ kind, index }: ChainId): PartId {
  return { list: kind === 'spring' ? 'springs' : 'physBones', index };
}

export function isSamePart(a: PartId | undefined, b: PartId | undefined): boolean {
  return a?.list === b?.list && a?.index === b?.index;
}

export function nodeName(description: Description, node: number): string {
  const name = description.nodes[node]?.name ?? '';
  return name === '' ? `node ${node}` : name;
}

/** The node that a chain starts at, or that carries a collider. */
export function firstNode(description: Description, { list, index }: PartId): number {
  const part = description[list][index]!;
  if ('joints' in part) return part.joints[0]?.node ?? 0;
  return 'root' in part ? part.root : part.node;
}

/** A label for each entry of a list. Where names repeat, the node tells them apart, or else a count. */
export function partLabels(description: Description, list: PartList): string[] {
  const nodes = description[list].map((_, index) => nodeName(description, firstNode(description, { list, index })));
  const names = description[list].map(({ name }, index) => (name === '' ? nodes[index]! : name));
  const repeats = new Map<string, number>();
  for (const name of names) repeats.set(name, (repeats.get(name) ?? 0) + 1);

  const seen = new Map<string, number>();
  return names.map((name, index) => {
    const label = repeats.get(name)! > 1 && name !== nodes[index] ? `${name} · ${nodes[index]!}` : name;
    const count = (seen.get(label) ?? 0) + 1;
    seen.set(label, count);
    return count > 1 ? `${label} (${count})` : label;
  });
}

/** The chains whose first nodes are named like this one's, but for numbers and sides. It is among them. */
export function alikeChains(description: Description, { list, index }: PartId): number[] {
  const stem = (chain: number): string =>
    description.nodes[firstNode(description, { list, index: chain })]!.name.replace(
      /\d+|[Ll]eft|[Rr]ight|(?<![A-Za-z])[LRlr](?![A-Za-z])|[左右]/g,
      '',
    );
  const own = stem(index);
  if (list === 'colliders' || own === '') return [index];
  return [...description[list].keys()].filter((chain) => stem(chain) === own);
}
