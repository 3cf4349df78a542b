import { MathUtils, type Vector3 } from 'three';
import { skullCenter } from './head.js';
import { blend, palette } from './palette.js';
import type { Skeleton, Strand } from './skeleton.js';
import { around, bearingOf, loft, outward, type Section, steps, type Surface, tube, Y } from './surface.js';

const { degToRad, smoothstep } = MathUtils;

/** From the middle of the skull to the middle of a lock. The chains start as far out. */
const SCALP = 0.123;
const SIDES = 6;

/** A cap, and a lock from the crown along each chain of the fringe and the hair. */
export function hair(skeleton: Skeleton): Surface[] {
  const locks = (prefix: string, overlap: number, thickness: number, curl: number): Surface[] => {
    const strands = skeleton.strands(prefix);
    const gap = strands[0]!.point(0.5).distanceTo(strands[1]!.point(0.5));
    return strands.map((strand, index) => lock(skeleton, strand, { width: overlap * gap, thickness, curl, index }));
  };
  const sideLocks = [-80, -63, 63, 80].map((degrees) => sideLock(skeleton, degToRad(degrees)));
  return [cap(skeleton), ...locks('Fringe', 0.68, 0.007, 0.014), ...locks('Hair', 0.85, 0.013, 0.012), ...sideLocks];
}

/** The point at an angle down from the crown. */
function onScalp(skeleton: Skeleton, bearing: number, down: number, radius = SCALP): Vector3 {
  const level = outward(bearing).multiplyScalar(radius * Math.sin(down));
  return level.addScaledVector(Y, radius * Math.cos(down)).add(skullCenter(skeleton));
}

/** It ends above the brow, and at the nape. */
function cap(skeleton: Skeleton): Surface {
  const weights = skeleton.weights('head');
  const rings = steps(1, 0, 6).map((share) =>
    around(16).map((bearing) => {
      const edge = degToRad(62 + 78 * smoothstep(-Math.cos(bearing), -0.7, 0.2));
      const position = onScalp(skeleton, bearing, share * edge, SCALP - 0.013 * share ** 2);
      return { position, color: blend(palette.hair, palette.hairShade, 1.5 * share), weights };
    }),
  );
  return loft(rings);
}

/** The part of a lock that lies on the head, with a band of shine. It widens from nothing at the crown to `width`. */
function fromCrown(skeleton: Skeleton, bearing: number, to: number, width: number, depth: number): Section[] {
  const count = Math.round(to / degToRad(15));
  return steps(0, to, count)
    .slice(0, -1)
    .map((down) => ({
      center: onScalp(skeleton, bearing, down),
      width: (width * Math.sin(down)) / Math.sin(to),
      depth: depth * Math.sqrt(down / to),
      color: blend(palette.hair, palette.hairLight, 1 - Math.abs(down - degToRad(40)) / degToRad(20)),
      weights: skeleton.weights('head'),
    }));
}

interface LockStyle {
  width: number;
  thickness: number;
  /** How far the tip turns in. */
  curl: number;
  index: number;
}

function lock(skeleton: Skeleton, strand: Strand, { width, thickness, curl, index }: LockStyle): Surface {
  const root = strand.point(0).sub(skullCenter(skeleton));
  const bearing = bearingOf(root);
  // Neighbours differ a little in shade, so that each can be seen to swing.
  const shade = blend(palette.hair, palette.hairShade, 0.3 * (index % 2));
  const places = [...steps(0, strand.bones - 1, strand.bones - 1), strand.bones - 0.4, strand.bones + 0.25];
  const lying = fromCrown(skeleton, bearing, root.angleTo(Y), width, thickness);
  const hanging = places.map((place): Section => {
    const share = place / places.at(-1)!;
    const taper = 1 - share ** (1 + strand.bones / 2);
    return {
      center: strand.point(place).addScaledVector(outward(bearing), -curl * share ** 3),
      width: width * taper,
      depth: thickness * taper,
      color: blend(shade, palette.hairLight, strand.bones > 3 ? share ** 3 : 0),
      weights: strand.weights(place),
    };
  });
  return tube([...lying, ...hanging], outward(bearing + Math.PI / 2), SIDES);
}

/** It frames the face, between the fringe and the hair, where there is no chain. */
function sideLock(skeleton: Skeleton, bearing: number): Surface {
  const [width, depth, temple] = [0.026, 0.008, degToRad(76)];
  const hanging = steps(0, 1, 4).map((share): Section => ({
    center: onScalp(skeleton, bearing, temple)
      .addScaledVector(Y, -0.15 * share)
      .addScaledVector(outward(bearing), 0.014 * share - 0.05 * share ** 2),
    width: width * (1 - share ** 2.5),
    depth: depth * (1 - share ** 2.5),
    color: palette.hair,
    weights: skeleton.weights('head'),
  }));
  return tube(
    [...fromCrown(skeleton, bearing, temple, width, depth), ...hanging],
    outward(bearing + Math.PI / 2),
    SIDES,
  );
}
