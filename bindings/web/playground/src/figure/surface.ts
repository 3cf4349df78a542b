import { type Color, Vector3 } from 'three';
import type { Weights } from './skeleton.js';

export interface Vertex {
  position: Vector3;
  color: Color;
  weights: Weights;
  /** Left out, it is the mean of the triangles that meet at the position. */
  normal?: Vector3;
}

/** One smooth piece of the figure. */
export interface Surface {
  vertices: Required<Vertex>[];
  triangles: number[];
}

/** A cross-section of a tube: an ellipse with these half axes. */
export interface Section {
  center: Vector3;
  width: number;
  depth: number;
  color: Color;
  weights: Weights;
}

/** `count` even steps from one number to another, with both ends. */
export function steps(from: number, to: number, count: number): number[] {
  return Array.from({ length: count + 1 }, (_, step) => from + ((to - from) * step) / count);
}

/** `count` even angles round a circle. */
export function around(count: number): number[] {
  return steps(0, 2 * Math.PI, count).slice(0, -1);
}

/**
 * Joins rings of equal length. It faces outward where they run anticlockwise as seen from the later ones.
 * A ring that is repeated in another colour makes a sharp stripe, and one that is a point closes an end.
 */
export function loft(rings: readonly (readonly Vertex[])[], ends: 'closed' | 'open' = 'closed'): Surface {
  const vertices = rings.flat();
  const sides = rings[0]!.length;
  const places = vertices.map(({ position }) => String(position.toArray().map((metres) => Math.round(metres * 1e5))));
  const normals = new Map(places.map((place) => [place, new Vector3()]));
  const triangles: number[] = [];
  const addTriangle = (...corners: [number, number, number]): void => {
    if (new Set(corners.map((corner) => places[corner])).size < 3) return;
    const [a, b, c] = corners.map((corner) => vertices[corner]!.position) as [Vector3, Vector3, Vector3];
    const normal = b.clone().sub(a).cross(c.clone().sub(a)).normalize();
    for (const corner of corners) normals.get(places[corner]!)!.add(normal);
    triangles.push(...corners);
  };
  for (let here = 0; here < vertices.length - sides; here++) {
    const next = here - (here % sides) + ((here + 1) % sides);
    if (ends === 'open' && next < here) continue;
    addTriangle(here, next, next + sides);
    addTriangle(here, next + sides, here + sides);
  }
  return {
    vertices: vertices.map((vertex, index) => ({ normal: normals.get(places[index]!)!.normalize(), ...vertex })),
    triangles,
  };
}

/** A ring for each section, with its width along `across`, square to `along` or else to the line through the centres. */
export function tube(sections: readonly Section[], across: Vector3, sides: number, along?: Vector3): Surface {
  const rings = sections.map(({ center, width, depth, color, weights }, index) => {
    const isElsewhere = (other: Section): boolean => !other.center.equals(center);
    const before = sections.slice(0, index).findLast(isElsewhere)?.center ?? center;
    const after = sections.slice(index).find(isElsewhere)?.center ?? center;
    const depthAxis = new Vector3().crossVectors(along ?? after.clone().sub(before), across).normalize();
    return around(sides).map((angle) => ({
      position: center
        .clone()
        .addScaledVector(across, width * Math.cos(angle))
        .addScaledVector(depthAxis, depth * Math.sin(angle)),
      color,
      weights,
    }));
  });
  return loft(rings);
}

/** The level direction at a bearing, of which 0 is the front and a quarter turn the figure's left. */
export function outward(bearing: number): Vector3 {
  return new Vector3(Math.sin(bearing), 0, Math.cos(bearing));
}

export function bearingOf(point: Vector3): number {
  return Math.atan2(point.x, point.z);
}

export const X = new Vector3(1, 0, 0);
export const Y = new Vector3(0, 1, 0);
export const Z = new Vector3(0, 0, 1);
