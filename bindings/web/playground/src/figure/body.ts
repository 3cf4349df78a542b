import { type Color, Vector3 } from 'three';
import { palette } from './palette.js';
import type { Skeleton, Weights } from './skeleton.js';
import { type Section, type Surface, tube, X, Y, Z } from './surface.js';

const { cream, gold, ink, leather, skin, stocking, teal, tealShade } = palette;

type Side = 'left' | 'right';

/** The trunk and limbs. They are thinner than their colliders, so that what swings stays outside them. */
export function body(skeleton: Skeleton): Surface[] {
  const limbs = (side: Side): Surface[] => [
    arm(skeleton, side),
    ...fingers(skeleton, side),
    leg(skeleton, side),
    shoe(skeleton, side),
  ];
  return [trunk(skeleton), ...limbs('left'), ...limbs('right')];
}

/** Makes sections whose centres are given from a node. */
function sectionsFrom(skeleton: Skeleton, node: string, offset: (distance: number) => [number, number, number]) {
  const origin = skeleton.position(node);
  return (distance: number, width: number, depth: number, color: Color, weights: Weights): Section => ({
    center: new Vector3(...offset(distance)).add(origin),
    width,
    depth,
    color,
    weights,
  });
}

function trunk(skeleton: Skeleton): Surface {
  const at = sectionsFrom(skeleton, 'hips', (up) => [0, up, -0.08 * Math.max(up - 0.32, 0)]);
  const hips = skeleton.weights('hips');
  const waist = skeleton.weights('spine');
  const ribs = skeleton.weights('spine', 'chest', 0.35);
  const upperChest = skeleton.weights('upperChest');
  const collar = skeleton.weights('upperChest', 'neck', 0.2);
  const sections = [
    at(-0.125, 0, 0, tealShade, hips),
    at(-0.09, 0.09, 0.06, tealShade, hips),
    at(0, 0.11, 0.08, tealShade, hips),
    at(0.12, 0.084, 0.068, cream, waist),
    at(0.165, 0.096, 0.079, cream, ribs),
    at(0.22, 0.104, 0.086, cream, skeleton.weights('chest')),
    at(0.28, 0.112, 0.089, cream, skeleton.weights('chest', 'upperChest', 0.4)),
    at(0.33, 0.116, 0.084, cream, upperChest),
    at(0.38, 0.12, 0.07, cream, upperChest),
    at(0.42, 0.112, 0.053, cream, upperChest),
    at(0.446, 0.06, 0.04, cream, collar),
    at(0.456, 0.031, 0.03, skin, collar),
    at(0.48, 0.027, 0.027, skin, skeleton.weights('neck')),
    at(0.55, 0.029, 0.029, skin, skeleton.weights('neck', 'head')),
  ];
  return tube(sections, X, 16);
}

/** A full sleeve with a cuff, and the palm. */
function arm(skeleton: Skeleton, side: Side): Surface {
  const sign = side === 'left' ? 1 : -1;
  const at = sectionsFrom(skeleton, `${side}UpperArm`, (out) => [sign * out, 0, 0]);
  const [upperArm, lowerArm, hand] = [`${side}UpperArm`, `${side}LowerArm`, `${side}Hand`];
  const forearm = skeleton.weights(lowerArm);
  const cuff = skeleton.weights(lowerArm, hand, 0.2);
  const palm = skeleton.weights(hand);
  const sections = [
    at(-0.085, 0.036, 0.03, cream, skeleton.weights('upperChest')),
    at(-0.035, 0.046, 0.036, cream, skeleton.weights(`${side}Shoulder`, upperArm, 0.2)),
    at(-0.005, 0.045, 0.039, cream, skeleton.weights(`${side}Shoulder`, upperArm, 0.5)),
    at(0.025, 0.044, 0.04, cream, skeleton.weights(`${side}Shoulder`, upperArm, 0.85)),
    at(0.07, 0.041, 0.04, cream, skeleton.weights(upperArm)),
    at(0.2, 0.033, 0.033, cream, skeleton.weights(upperArm)),
    at(0.25, 0.034, 0.032, cream, skeleton.weights(upperArm, lowerArm)),
    at(0.3, 0.033, 0.033, cream, forearm),
    at(0.4, 0.037, 0.037, cream, forearm),
    at(0.432, 0.027, 0.026, cream, cuff),
    at(0.432, 0.027, 0.026, teal, cuff),
    at(0.47, 0.027, 0.025, teal, cuff),
    at(0.471, 0.021, 0.016, teal, cuff),
    at(0.471, 0.021, 0.016, skin, cuff),
    at(0.495, 0.029, 0.015, skin, palm),
    at(0.53, 0.038, 0.014, skin, palm),
    at(0.558, 0.038, 0.011, skin, palm),
    at(0.57, 0, 0, skin, palm),
  ];
  return tube(sections, Z, 10);
}

function fingers(skeleton: Skeleton, side: Side): Surface[] {
  return ['Thumb', 'Index', 'Middle', 'Ring', 'Little'].map((finger) => {
    const parts = finger === 'Thumb' ? ['Metacarpal', 'Proximal', 'Distal'] : ['Proximal', 'Intermediate', 'Distal'];
    const [base, middle, end] = parts.map((part) => `${side}${finger}${part}`) as [string, string, string];
    const at = (from: string, to: string, share: number, radius: number, weights: Weights): Section => ({
      center: skeleton.position(from).lerp(skeleton.position(to), share),
      width: radius,
      depth: radius,
      color: skin,
      weights,
    });
    const sections = [
      at(base, middle, -0.3, 0.0105, skeleton.weights(`${side}Hand`)),
      at(base, middle, 1, 0.0095, skeleton.weights(base, middle)),
      at(middle, end, 1.2, 0.008, skeleton.weights(end)),
      at(middle, end, 1.5, 0, skeleton.weights(end)),
    ];
    return tube(sections, Y, 5);
  });
}

/** Shorts in the skirt's colour, a stocking and the shaft of a boot. */
function leg(skeleton: Skeleton, side: Side): Surface {
  const at = sectionsFrom(skeleton, `${side}UpperLeg`, (down) => [0, -down, 0]);
  const [upperLeg, lowerLeg] = [`${side}UpperLeg`, `${side}LowerLeg`];
  const thigh = skeleton.weights(upperLeg);
  const shin = skeleton.weights(lowerLeg);
  const sections = [
    at(-0.06, 0, 0, tealShade, skeleton.weights('hips')),
    at(0, 0.054, 0.056, tealShade, skeleton.weights('hips', upperLeg, 0.7)),
    at(0.13, 0.06, 0.06, tealShade, thigh),
    at(0.13, 0.06, 0.06, stocking, thigh),
    at(0.24, 0.055, 0.055, stocking, thigh),
    at(0.34, 0.045, 0.046, stocking, thigh),
    at(0.39, 0.042, 0.045, stocking, skeleton.weights(upperLeg, lowerLeg)),
    at(0.44, 0.042, 0.044, stocking, shin),
    at(0.51, 0.044, 0.046, stocking, shin),
    at(0.6, 0.037, 0.039, stocking, shin),
    at(0.6, 0.037, 0.039, cream, shin),
    at(0.605, 0.047, 0.049, cream, shin),
    at(0.64, 0.045, 0.047, cream, shin),
    at(0.645, 0.039, 0.041, cream, shin),
    at(0.645, 0.039, 0.041, leather, shin),
    at(0.75, 0.033, 0.037, leather, shin),
    at(0.81, 0.034, 0.042, leather, skeleton.weights(`${side}Foot`)),
  ];
  return tube(sections, X, 12);
}

/** Level slices from the sole up, each shorter than the last. */
function shoe(skeleton: Skeleton, side: Side): Surface {
  const ankle = skeleton.position(`${side}Foot`);
  const weights = skeleton.weights(`${side}Foot`);
  const slice = (height: number, heel: number, toe: number, width: number, color: Color): Section => ({
    center: new Vector3(ankle.x, height, ankle.z + (toe - heel) / 2),
    width,
    depth: (toe + heel) / 2,
    color,
    weights,
  });
  const sections = [
    slice(0, 0, 0, 0, ink),
    slice(0, 0.052, 0.155, 0.045, ink),
    slice(0.016, 0.054, 0.158, 0.047, ink),
    slice(0.016, 0.054, 0.158, 0.047, leather),
    slice(0.04, 0.053, 0.15, 0.046, leather),
    slice(0.06, 0.049, 0.118, 0.042, leather),
    slice(0.078, 0.045, 0.066, 0.038, leather),
    slice(0.092, 0.043, 0.049, 0.037, leather),
    slice(0.092, 0.043, 0.049, 0.037, gold),
    slice(0.102, 0.041, 0.044, 0.036, gold),
    slice(0.102, 0, 0, 0, gold),
  ];
  return tube(sections, X, 12, Y);
}
