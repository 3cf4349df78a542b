// What is drawn over the body: the chosen chain or collider, and on request all that collides.

import { BufferAttribute, BufferGeometry, Group, LineBasicMaterial, LineSegments, MeshBasicMaterial } from 'three';
import type { Editor } from '../editor.js';
import { isSamePart } from '../tuning/parts.js';
import { Colliders } from './colliders.js';
import { Sticks } from './sticks.js';

const ON_TOP = { transparent: true, depthTest: false };
const CHAIN_LINES = { bones: true, sheets: true, radii: false, limits: false, colliders: false, hands: false };

export class Marks extends Group {
  readonly colliders = new Colliders();
  readonly #chain: Sticks;
  /** A white edge keeps the chain clear on hair of any colour. */
  readonly #edge: Sticks;
  readonly #lines = new LineSegments(new BufferGeometry(), new LineBasicMaterial({ color: 0xe8a13a, ...ON_TOP }));

  constructor(private readonly editor: Editor) {
    super();
    const capacity = editor.body.nodes.length;
    this.#edge = new Sticks(capacity, new MeshBasicMaterial({ color: 0xffffff, ...ON_TOP }));
    this.#chain = new Sticks(capacity, new MeshBasicMaterial({ color: 0x5a4bd6, ...ON_TOP }));
    this.#lines.frustumCulled = false;
    for (const [order, layer] of [this.colliders, new Group().add(this.#lines), this.#edge, this.#chain].entries()) {
      layer.renderOrder = 1 + order;
      this.add(layer);
    }
  }

  /** `pixel` is how long one is where the body stands, so that marks keep their width under a zoom. */
  show(showsColliders: boolean, pixel: number): void {
    const { body, simulation, description, marksChosen } = this.editor;
    const chosen = marksChosen ? this.editor.chosen : undefined;
    const segments = simulation.bones
      .filter(({ chain }) => isSamePart(chain, chosen))
      .map((bone) => body.segmentOf(bone));
    this.#edge.show(segments, 2.2 * pixel, 4.2 * pixel);
    this.#chain.show(segments, 1.2 * pixel, 3.1 * pixel);
    this.colliders.show(
      body,
      description.colliders,
      showsColliders,
      chosen?.list === 'colliders' ? chosen.index : undefined,
    );

    this.#lines.visible = showsColliders;
    if (!showsColliders) return;
    this.#lines.geometry.dispose();
    this.#lines.geometry.setAttribute(
      'position',
      new BufferAttribute(simulation.avatar.debugLines(CHAIN_LINES).positions, 3),
    );
  }

  override dispose(): void {
    this.removeFromParent();
    for (const owned of [this.colliders, this.#chain, this.#edge, this.#lines.geometry, this.#lines.material])
      owned.dispose();
  }
}
