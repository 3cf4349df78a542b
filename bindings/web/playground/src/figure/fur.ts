import type { Color } from 'three';
import { blend, palette } from './palette.js';
import type { Skeleton, Strand } from './skeleton.js';
import { type Section, steps, type Surface, tube, X, Z } from './surface.js';

const { blush, cream, hair, hairShade, ink } = palette;

/** A fox's ears and tail. */
export function fur(skeleton: Skeleton): Surface[] {
  return [...ear(skeleton.strand('EarLeft')), ...ear(skeleton.strand('EarRight')), tail(skeleton.strand('Tail'))];
}

function ear(strand: Strand): Surface[] {
  const at = (place: number, width: number, depth: number, color: Color, forward = 0): Section => ({
    center: strand.point(place).addScaledVector(Z, forward),
    width,
    depth,
    color,
    weights: strand.weights(place),
  });
  const across = strand.point(1).sub(strand.point(0)).cross(Z).normalize();
  const outside = [
    at(-0.9, 0.026, 0.018, hair),
    at(-0.1, 0.042, 0.021, hair),
    at(0.5, 0.044, 0.02, hair),
    at(1.2, 0.034, 0.015, hair),
    at(1.8, 0.019, 0.009, hairShade),
    at(2.45, 0, 0, ink),
  ];
  const inside = [
    at(0, 0.026, 0.01, cream, 0.015),
    at(0.5, 0.029, 0.01, cream, 0.014),
    at(1.2, 0.02, 0.007, blush, 0.011),
    at(1.9, 0, 0, blush, 0.009),
  ];
  return [tube(outside, across, 8), tube(inside, across, 8)];
}

function tail(strand: Strand): Surface {
  const [from, to] = [-0.7, strand.bones + 0.5];
  const sections = steps(0, 1, 14).map((share): Section => {
    const place = from + (to - from) * share;
    const radius = 0.018 * (1 - share) + 0.07 * Math.sin(Math.PI * share ** 1.5);
    return {
      center: strand.point(place),
      width: radius,
      depth: radius,
      color: share > 0.75 ? cream : blend(hairShade, hair, 2 * share),
      weights: strand.weights(place),
    };
  });
  return tube(sections, X, 12);
}
