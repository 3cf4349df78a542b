import { type Color, Vector3 } from 'three';
import { blend, palette } from './palette.js';
import { mixWeights, type Skeleton, type Weights } from './skeleton.js';
import { around, bearingOf, loft, outward, steps, type Surface, tube, type Vertex, Y, Z } from './surface.js';

const { cream, gold, teal, tealShade } = palette;

/** The columns of vertices from one strand to the next. They go in and out by turns, as two pleats. */
const COLUMNS = 4;
/** How far the cloth lies outside its strands, so that a leg between two of them is still covered. */
const EASE = 0.008;

export function clothes(skeleton: Skeleton): Surface[] {
  return [skirt(skeleton), collar(skeleton), ...bow(skeleton), ...buttons(skeleton)];
}

/** One surface over all the strands, from a striped hem up to a belt. */
function skirt(skeleton: Skeleton): Surface {
  const strands = skeleton.strands('Skirt');
  const { bones } = strands[0]!;
  const columns = strands.flatMap((strand, index) =>
    steps(0, 1, COLUMNS)
      .slice(0, -1)
      .map((share) => ({
        strand,
        next: strands[(index + 1) % strands.length]!,
        share,
        bearing: bearingOf(strand.point(0)) + (2 * Math.PI * share) / strands.length,
      })),
  );
  const cloth = (place: number, color: Color): Vertex[] =>
    columns.map(({ strand, next, share, bearing }, column) => {
      const { x, y, z } = strand.point(place);
      const isRidge = column % 2 === 0;
      const pleat = isRidge ? 0.004 + (0.014 * place) / bones : 0;
      return {
        position: outward(bearing)
          .multiplyScalar(Math.hypot(x, z) + pleat + (place > 0 ? EASE : -EASE))
          .setY(y),
        color: isRidge ? color : blend(color, tealShade, color === teal ? 0.9 : 0.25),
        weights: mixWeights(strand.weights(place), next.weights(place), share),
      };
    });
  const hips = skeleton.position('hips');
  const band = (up: number, width: number, depth: number, color: Color, weights: Weights): Vertex[] =>
    columns.map(({ bearing }) => ({
      position: new Vector3(width * Math.sin(bearing), up, depth * Math.cos(bearing)).add(hips),
      color,
      weights,
    }));
  const waist = skeleton.weights('spine');
  return loft([
    cloth(bones + 0.3, teal),
    cloth(bones + 0.08, teal),
    cloth(bones + 0.08, cream),
    cloth(bones - 0.1, cream),
    cloth(bones - 0.1, teal),
    ...steps(bones - 1, 0, bones - 1).map((place) => cloth(place, teal)),
    band(0.08, 0.116, 0.106, teal, skeleton.weights('hips', 'spine', 0.35)),
    band(0.115, 0.09, 0.075, teal, waist),
    band(0.115, 0.09, 0.075, gold, waist),
    band(0.14, 0.089, 0.073, gold, waist),
  ]);
}

/** A round collar over the shoulders, with a stripe. */
function collar(skeleton: Skeleton): Surface {
  const hips = skeleton.position('hips');
  const weights = skeleton.weights('upperChest');
  const ring = (up: number, width: number, depth: number, dip: number, color: Color): Vertex[] =>
    around(20).map((bearing) => {
      const [x, z] = [Math.sin(bearing), Math.cos(bearing)];
      return { position: new Vector3(width * x, up - dip * z ** 2, depth * z - 0.006).add(hips), color, weights };
    });
  return loft([
    ring(0.441, 0.122, 0.086, 0.072, teal),
    ring(0.444, 0.113, 0.082, 0.062, teal),
    ring(0.444, 0.113, 0.082, 0.062, cream),
    ring(0.446, 0.107, 0.079, 0.056, cream),
    ring(0.446, 0.107, 0.079, 0.056, teal),
    ring(0.454, 0.072, 0.06, 0.026, teal),
    ring(0.468, 0.03, 0.028, 0.01, teal),
  ]);
}

/** Two loops, two ends and a knot, at the front of the collar. */
function bow(skeleton: Skeleton): Surface[] {
  const knot = skeleton.position('upperChest').add(new Vector3(0, 0.078, 0.086));
  const weights = skeleton.weights('upperChest');
  const lobe = (from: Vector3, reach: Vector3, widths: readonly number[], depth: number): Surface => {
    const sections = widths.map((width, index) => ({
      center: from.clone().addScaledVector(reach, Math.sin((Math.PI / 2) * (index / (widths.length - 1)))),
      width,
      depth: Math.min(width, depth),
      color: gold,
      weights,
    }));
    return tube(sections, reach.clone().cross(Z).normalize(), 6);
  };
  return [
    lobe(knot.clone().addScaledVector(Y, -0.011), new Vector3(0, 0.022, 0), [0, 0.011, 0.009, 0], 0.011),
    ...[1, -1].flatMap((side) => [
      lobe(knot, new Vector3(side * 0.052, 0.006, -0.008), [0.005, 0.016, 0.02, 0], 0.008),
      lobe(knot, new Vector3(side * 0.026, -0.066, 0.008), [0.004, 0.009, 0.011, 0], 0.004),
    ]),
  ];
}

function buttons(skeleton: Skeleton): Surface[] {
  const button = (up: number, forward: number, weights: Weights): Surface => {
    const sections = [0.007, 0.006, 0].map((radius, index) => ({
      center: skeleton.position('hips').add(new Vector3(0, up, forward + 0.003 * index)),
      width: radius,
      depth: radius,
      color: teal,
      weights,
    }));
    return tube(sections, Y, 8);
  };
  return [
    button(0.175, 0.079, skeleton.weights('spine', 'chest', 0.45)),
    button(0.22, 0.085, skeleton.weights('chest')),
    button(0.265, 0.087, skeleton.weights('chest', 'upperChest', 0.3)),
  ];
}
