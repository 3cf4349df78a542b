// What has to be read again before the next step.

/** The kinds of item, in an item's lowest two bits. The rest are its index, as the module takes them. */
export const NODE = 0;
export const SPRING = 1;
export const SHAPE = 2;
/** Stands for anything that takes a new rig. */
export const STRUCTURE = 3;

const WRITTEN = 1;
const REPLACED = 2;

export function item(kind: number, index: number): number {
  return (index << 2) | kind;
}

/** A set of items. It refers to no avatar, so an object that marks it keeps none alive. */
export class Changes {
  readonly items: Uint32Array;
  count = 0;
  /** Its rig is out of date or gone, so the objects that mark it are free for another. */
  isStale = false;
  private readonly marks: Uint8Array;

  constructor(nodes: number, springs: number, shapes: number) {
    this.items = new Uint32Array(nodes + springs + shapes);
    this.marks = new Uint8Array(4 * Math.max(nodes, springs, shapes));
  }

  /** One of its numbers was written. */
  mark(item: number): void {
    if (item === STRUCTURE) this.isStale = true;
    else if (this.marks[item] === 0) {
      this.marks[item] = WRITTEN;
      this.items[this.count++] = item;
    }
  }

  /** Its numbers may be in other objects than before. */
  markReplaced(item: number): void {
    this.mark(item);
    this.marks[item] = REPLACED;
  }

  wasReplaced(item: number): boolean {
    return this.marks[item] === REPLACED;
  }

  /** A callback that holds nothing but this set. */
  marker(item: number): () => void {
    return () => this.markReplaced(item);
  }

  clear(): void {
    for (let i = 0; i < this.count; i++) this.marks[this.items[i]!] = 0;
    this.count = 0;
  }
}
