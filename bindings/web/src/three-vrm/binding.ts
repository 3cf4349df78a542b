// One rig, and its ties to three.js's objects.
import type { Adopted } from './adopt.js';
import { BodyReader } from './body-reader.js';
import type { Buffers } from './buffers.js';
import { Changes, NODE, SPRING, STRUCTURE } from './changes.js';
import { ColliderLists, type Exposure } from './collider-lists.js';
import type { SpringSolver } from './engine.js';
import type { Faults } from './faults.js';
import { Hooks } from './hooks.js';
import type { Layout } from './layout.js';
import { NodeReader } from './node-reader.js';
import { SettingsReader } from './settings-reader.js';
import { watchStructure } from './structure.js';
import { Writer } from './writer.js';

export class Binding {
  private readonly hooks = new Hooks();
  private readonly changes: Changes;
  /** The items that were found to need reading on every frame. */
  private readonly polled: Uint32Array;
  private readonly lists: ColliderLists;
  private readonly body: BodyReader;
  private readonly nodes: NodeReader;
  private readonly settings: SettingsReader;
  private readonly writer: Writer;

  /** `solver` has just been given the layout's rig. */
  constructor(
    private readonly solver: SpringSolver,
    private readonly buffers: Buffers,
    layout: Layout,
    adopted: Adopted,
    private readonly exposure: Exposure,
    private readonly faults: Faults,
    private readonly hasWorldUnits: boolean,
  ) {
    this.changes = new Changes(layout.nodes.length, layout.chains.length, layout.colliders.size);
    this.polled = new Uint32Array(this.changes.items.length);
    this.lists = new ColliderLists(layout.joints, exposure, this.hooks, this.changes.marker(STRUCTURE));
    const needsRootMatrix = hasWorldUnits || layout.nodes.some(({ role }) => role === 'outside');
    this.body = new BodyReader(layout, solver, buffers.heap, adopted, this.changes, needsRootMatrix);
    this.nodes = new NodeReader(layout, buffers, this.body, this.changes);
    this.settings = new SettingsReader(layout, buffers, adopted.inputs, this.changes, faults, this.hooks);
    this.writer = new Writer(layout, solver, buffers.heap, adopted.outputs, this.hooks);
    watchStructure(layout, this.changes, this.hooks);
  }

  isStale(): boolean {
    return this.changes.isStale || (this.exposure.isExposed && this.lists.haveChanged());
  }

  /** Says whether there may be new faults. */
  step(seconds: number): boolean {
    this.buffers.heap.refresh();
    this.body.read();
    if (this.hasWorldUnits) this.settings.followScale();
    const count = this.readChanges();
    const isAccepted = this.solver.step(seconds, count);
    this.writer.write();
    if (!isAccepted) this.faults.report(this.solver.refusal() ?? '');
    return count > 0 || !isAccepted;
  }

  release(): void {
    this.changes.isStale = true;
    this.hooks.release();
  }

  /** Returns how many it has listed for the module. */
  private readChanges(): number {
    const { changes, polled, buffers } = this;
    const { count } = changes;
    if (count === 0) return 0;
    let polledCount = 0;
    for (let i = 0; i < count; i++) {
      const item = changes.items[i]!;
      buffers.heap.words[buffers.changes + i] = item;
      if (!this.readItem(item & 3, item >> 2)) polled[polledCount++] = item;
    }
    changes.clear();
    for (let i = 0; i < polledCount; i++) changes.markReplaced(polled[i]!);
    return count;
  }

  private readItem(kind: number, index: number): boolean {
    if (kind === NODE) return this.nodes.readNode(index);
    return kind === SPRING ? this.settings.readSpring(index) : this.settings.readShape(index);
  }
}
