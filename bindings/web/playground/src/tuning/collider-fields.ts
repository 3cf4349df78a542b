// A collider's size and place, in metres along its node's axes, as a setup file gives them.

import type { Collider, Shape, Vector3 } from 'tassel';
import type { Field, NumberField } from './field.js';

const AXES = [0, 1, 2] as const;

/** The middle of a shape. */
function middleOf(shape: Shape): Vector3 {
  if (shape.kind === 'sphere') return shape.center;
  if (shape.kind === 'plane') return shape.point;
  return shape.start.map((start, axis) => (start + shape.end[axis]!) / 2) as Vector3;
}

function moved(shape: Shape, axis: number, by: number): Shape {
  const move = (point: Vector3): Vector3 => point.with(axis, point[axis]! + by) as Vector3;
  if (shape.kind === 'sphere') return { ...shape, center: move(shape.center) };
  if (shape.kind === 'plane') return { ...shape, point: move(shape.point) };
  return { ...shape, start: move(shape.start), end: move(shape.end) };
}

/** `scale` is that of its node in the world at rest, and `size` the model's, which the sliders are fitted to. */
export function colliderFields(scale: Vector3, size: number): Field<Collider>[] {
  const step = 10 ** Math.round(Math.log10(size / 1000));
  const reach = Number((size / 5).toPrecision(1));
  const length = { unit: 'm', range: [0, reach], bounds: [0, 1000], step } as const;

  const radius = (label: string, key: 'radius' | 'startRadius' | 'endRadius'): NumberField<Collider> => ({
    label,
    ...length,
    read: ({ shape }) => (shape as Partial<Record<typeof key, number>>)[key],
    write: (collider, value) => ({ ...collider, shape: { ...collider.shape, [key]: value } }),
  });

  const position = (axis: 0 | 1 | 2): NumberField<Collider> => ({
    label: `Position ${'XYZ'[axis]!}`,
    ...length,
    range: [-reach, reach],
    bounds: [-1000, 1000],
    // Exporters leave noise in the last digits, which would show as 1.6e-9.
    read: ({ shape }) => Number((middleOf(shape)[axis] * scale[axis]).toFixed(7)),
    write(collider, value) {
      return { ...collider, shape: moved(collider.shape, axis, value / scale[axis] - middleOf(collider.shape)[axis]) };
    },
  });

  const spanOf = (shape: Shape): number | undefined =>
    'start' in shape
      ? Math.hypot(...AXES.map((axis) => (shape.end[axis] - shape.start[axis]) * scale[axis]))
      : undefined;

  const span: NumberField<Collider> = {
    label: 'Length',
    help: 'Between the middles of its caps',
    ...length,
    // At no length at all it would forget its direction.
    range: [step, 2 * reach],
    bounds: [step, 1000],
    read: ({ shape }) => spanOf(shape),
    write(collider, value) {
      const { shape } = collider;
      if (!('start' in shape)) return collider;
      const middle = middleOf(shape);
      const old = spanOf(shape)!;
      const half =
        old > 0 ? AXES.map((axis) => ((shape.end[axis] - middle[axis]) * value) / old) : [0, value / 2 / scale[1], 0];
      const cap = (sign: number): Vector3 => AXES.map((axis) => middle[axis] + sign * half[axis]!) as Vector3;
      return { ...collider, shape: { ...shape, start: cap(-1), end: cap(1) } };
    },
  };

  return [
    radius('Radius', 'radius'),
    radius('Start radius', 'startRadius'),
    radius('End radius', 'endRadius'),
    span,
    ...AXES.map(position),
    {
      label: 'Enabled',
      read: (collider) => collider.enabled,
      write: (collider: Collider, enabled: boolean) => ({ ...collider, enabled }),
    },
  ];
}
