// The renderer and its camera. It draws only when asked, or while something moves.

import { type Box3, type Object3D, PerspectiveCamera, Scene, Vector2, Vector3, WebGLRenderer } from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import { Studio } from './studio.js';

/** What is on the stage. */
export interface Subject {
  readonly object: Object3D;
  readonly bounds: Box3;
  /** Its turn about Y, from +Z. */
  readonly facing: number;
  readonly isCrowd: boolean;
  /** Moves on by so many seconds, and says whether it wants another frame. */
  advance(seconds: number): boolean;
}

const FIELD_OF_VIEW = 28;
const LONGEST_FRAME = 0.1;

export class Stage {
  readonly scene = new Scene();
  readonly camera = new PerspectiveCamera(FIELD_OF_VIEW);
  readonly controls: OrbitControls;

  readonly #renderer: WebGLRenderer;
  readonly #studio = new Studio();
  #subject: Subject | undefined;
  #wasMovedByHand = false;
  #isFrameDue = false;
  #lastFrame: number | undefined;

  constructor(readonly canvas: HTMLCanvasElement) {
    const context = canvas.getContext('webgl2', { antialias: true });
    if (!context) throw new Error('This page draws with WebGL 2, which this browser lacks or has turned off.');
    this.#renderer = new WebGLRenderer({ canvas, context, alpha: true });
    this.#renderer.shadowMap.enabled = true;
    this.scene.add(this.#studio);

    this.controls = new OrbitControls(this.camera, canvas);
    this.controls.addEventListener('change', () => this.requestFrame());
    this.controls.addEventListener('start', () => (this.#wasMovedByHand = true));
    canvas.addEventListener('webglcontextrestored', () => this.requestFrame());
    new ResizeObserver(() => this.#resize()).observe(canvas);
  }

  get subject(): Subject | undefined {
    return this.#subject;
  }

  requestFrame(): void {
    if (this.#isFrameDue) return;
    this.#isFrameDue = true;
    requestAnimationFrame((time) => this.#draw(time));
  }

  /** Shows all of a new subject. Its first frame takes no time, however long it took to load. */
  present(subject: Subject): void {
    this.#subject?.object.removeFromParent();
    this.#subject = subject;
    this.scene.add(subject.object);
    this.#lastFrame = undefined;
    this.reframe();
  }

  reframe(): void {
    if (!this.#subject) return;
    const { bounds, facing, isCrowd } = this.#subject;
    const extent = bounds.getSize(new Vector3());
    const middle = bounds.getCenter(new Vector3());
    const width = Math.max(extent.x, extent.z);
    const size = Math.max(extent.y, width);
    this.#studio.surround(middle.clone().setY(bounds.min.y), size, facing, !isCrowd);

    // The margins leave room for a dance, and for the toolbar below it.
    const halfHeight = Math.max(0.72 * extent.y, (0.56 * width) / this.camera.aspect, 0.3 * width);
    const distance = halfHeight / Math.tan((FIELD_OF_VIEW * Math.PI) / 360) + (isCrowd ? extent.z / 2 : 0);
    this.controls.target.copy(middle).y -= 0.06 * extent.y;
    this.camera.position.setFromSphericalCoords(distance, isCrowd ? 1.15 : 1.43, facing + (isCrowd ? 0 : 0.15));
    this.camera.position.add(this.controls.target);
    this.camera.near = size / 50;
    this.camera.far = 10 * distance;
    this.camera.updateProjectionMatrix();
    this.controls.minDistance = size / 10;
    this.controls.maxDistance = 5 * distance;
    this.controls.update();
    this.#wasMovedByHand = false;
    this.requestFrame();
  }

  /** Goes along with a subject that has walked by `offset`. */
  follow(offset: Vector3): void {
    this.#subject?.bounds.translate(offset);
    for (const point of [this.camera.position, this.controls.target, this.#studio.position]) point.add(offset);
  }

  /** Where a point shows, in CSS pixels from the canvas's top left. */
  toPixels(point: Vector3): Vector2 {
    const { x, y } = point.clone().project(this.camera);
    return new Vector2((1 + x) / 2, (1 - y) / 2).multiply(this.#renderer.getSize(new Vector2()));
  }

  #resize(): void {
    const { clientWidth, clientHeight } = this.canvas;
    if (clientWidth === 0 || clientHeight === 0) return;
    this.#renderer.setDrawingBufferSize(clientWidth, clientHeight, Math.min(devicePixelRatio, 2));
    this.camera.aspect = clientWidth / clientHeight;
    this.camera.updateProjectionMatrix();
    if (!this.#wasMovedByHand) this.reframe();
    // A resize clears the canvas, which would flash.
    this.#renderer.render(this.scene, this.camera);
  }

  #draw(time: number): void {
    this.#isFrameDue = false;
    const seconds = Math.min((time - (this.#lastFrame ?? time)) / 1000, LONGEST_FRAME);
    const isMoving = this.#subject?.advance(seconds) ?? false;
    this.#renderer.render(this.scene, this.camera);
    this.#lastFrame = isMoving ? time : undefined;
    if (isMoving) this.requestFrame();
  }
}
