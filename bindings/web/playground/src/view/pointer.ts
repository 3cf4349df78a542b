// A click picks a chain or a collider, and a drag pulls a bone. Any other drag is left to the orbit.

import { MathUtils, Plane, Raycaster, Vector2, Vector3 } from 'three';
import type { Bone } from '../simulation.js';
import { isSamePart } from '../tuning/parts.js';
import { Exhibit } from './exhibit.js';
import type { Stage } from './stage.js';

/** These are in CSS pixels. */
const BONE_REACH = 18;
const REACH_AMONG_COLLIDERS = 6;
const CLICK_SLOP = 4;
/** How many pixels off a bone may be, for each model's size that it is nearer to the camera. */
const DEPTH_BIAS = 80;

interface Press {
  readonly exhibit: Exhibit;
  readonly pointerId: number;
  readonly at: Vector2;
  readonly bone: Bone | undefined;
  readonly collider: number | undefined;
  /** The plane that a drag moves in. */
  readonly plane: Plane;
  isDrag: boolean;
}

function distanceToSegment(point: Vector2, from: Vector2, to: Vector2): number {
  const along = to.clone().sub(from);
  const share = MathUtils.clamp(point.clone().sub(from).dot(along) / Math.max(along.lengthSq(), 1e-6), 0, 1);
  return from.clone().addScaledVector(along, share).distanceTo(point);
}

function boneAt(stage: Stage, { editor }: Exhibit, at: Vector2, reach: number): Bone | undefined {
  let best: Bone | undefined;
  let bestScore = Infinity;
  for (const bone of editor.simulation.bones) {
    const [head, tail] = editor.body.segmentOf(bone);
    const depth = -tail.clone().applyMatrix4(stage.camera.matrixWorldInverse).z;
    const pixels = distanceToSegment(at, stage.toPixels(head), stage.toPixels(tail));
    // The chosen chain is drawn over all else, so it counts as being in front.
    const score = pixels + DEPTH_BIAS * (depth / editor.body.size - (isSamePart(bone.chain, editor.chosen) ? 0.08 : 0));
    if (depth <= 0 || pixels > reach || score >= bestScore) continue;
    best = bone;
    bestScore = score;
  }
  return best;
}

export function listenToPointer(stage: Stage): void {
  const { canvas, camera, controls } = stage;
  let press: Press | undefined;

  const placeOf = (event: PointerEvent): Vector2 => new Vector2(event.offsetX, event.offsetY);
  const rayAt = ({ x, y }: Vector2): Raycaster => {
    const caster = new Raycaster();
    caster.setFromCamera(new Vector2((2 * x) / canvas.clientWidth - 1, 1 - (2 * y) / canvas.clientHeight), camera);
    return caster;
  };
  const pick = (exhibit: Exhibit, at: Vector2): Pick<Press, 'bone' | 'collider'> => {
    const collider = exhibit.marks.colliders.pick(rayAt(at));
    return { collider, bone: boneAt(stage, exhibit, at, collider === undefined ? BONE_REACH : REACH_AMONG_COLLIDERS) };
  };

  const letGo = (): void => {
    press?.exhibit.hand.release();
    press = undefined;
    controls.enabled = controls.enableRotate = true;
    canvas.style.cursor = '';
  };

  const down = (event: PointerEvent): void => {
    // A second finger makes it a pinch, wherever the first came down.
    if (!event.isPrimary) {
      letGo();
      return;
    }
    const exhibit = stage.subject;
    if (!(exhibit instanceof Exhibit) || event.button !== 0 || press) return;
    const at = placeOf(event);
    press = { exhibit, pointerId: event.pointerId, at, ...pick(exhibit, at), plane: new Plane(), isDrag: false };
    if (!press.bone) return;
    const [, tail] = exhibit.editor.body.segmentOf(press.bone);
    press.plane.setFromNormalAndCoplanarPoint(camera.getWorldDirection(new Vector3()), tail);
    // The orbit must know of a finger, in case another joins it.
    controls.enabled = event.pointerType === 'touch';
    controls.enableRotate = false;
    canvas.setPointerCapture(event.pointerId);
    exhibit.editor.choose(press.bone.chain);
  };

  const hover = (at: Vector2): void => {
    const picked = stage.subject instanceof Exhibit ? pick(stage.subject, at) : undefined;
    canvas.style.cursor = picked?.bone ? 'grab' : picked?.collider === undefined ? '' : 'pointer';
  };

  const move = (event: PointerEvent): void => {
    const at = placeOf(event);
    if (!press) {
      hover(at);
      return;
    }
    if (event.pointerId !== press.pointerId || press.exhibit !== stage.subject) return;
    const { bone, plane, exhibit } = press;
    if (!press.isDrag) {
      if (at.distanceTo(press.at) < CLICK_SLOP) return;
      press.isDrag = true;
      if (bone) exhibit.hand.take(bone);
    }
    if (!bone) return;
    const [from, to] = [press.at, at].map((place) => rayAt(place).ray.intersectPlane(plane, new Vector3()));
    if (from && to) exhibit.hand.pull(to.sub(from));
    canvas.style.cursor = 'grabbing';
    stage.requestFrame();
  };

  const up = (event: PointerEvent): void => {
    if (event.pointerId !== press?.pointerId) return;
    const { exhibit, bone, collider, isDrag } = press;
    letGo();
    if (bone || isDrag || event.type !== 'pointerup' || exhibit !== stage.subject) return;
    exhibit.editor.choose(collider === undefined ? undefined : { list: 'colliders', index: collider });
  };

  // It comes before the orbit's own listener, to keep that from a press on a bone.
  canvas.addEventListener('pointerdown', down, { capture: true });
  canvas.addEventListener('pointermove', move);
  canvas.addEventListener('pointerup', up);
  canvas.addEventListener('pointercancel', up);
}
