import { type Color, Vector3 } from 'three';
import { palette } from './palette.js';
import type { Skeleton } from './skeleton.js';
import { around, loft, steps, type Surface, type Vertex } from './surface.js';

const { blush, hairShade, ink, lips, skin, teal, tealLight, tealShade, white } = palette;

const RADIUS = 0.104;
const HALF_HEIGHT = 0.112;
/** How far each layer of the face's paint lies above the last. */
const LAYER = 0.0006;

/** The middle of the skull, which is that of the head's collider. */
export function skullCenter(skeleton: Skeleton): Vector3 {
  return skeleton.position('head').add(new Vector3(0, 0.09, 0));
}

/** The head's level slice at a height above its middle. The lower ones lean forward, to make a chin. */
function slice(y: number): { radius: number; forward: number } {
  const height = y / HALF_HEIGHT;
  const radius = RADIUS * Math.sqrt(Math.max(1 - height ** 2, 0));
  return { radius, forward: 0.036 * Math.min(height, 0) ** 2 };
}

/** The head, and a face of flat shapes that lie on it. */
export function head(skeleton: Skeleton): Surface[] {
  const center = skullCenter(skeleton);
  const weights = skeleton.weights('head');
  const vertex = (x: number, y: number, z: number, color: Color): Vertex => ({
    position: new Vector3(x, y, z).add(center),
    // Normals that lean less than the surface keep the cheeks and chin out of the shade.
    normal: new Vector3(x, 0.35 * y + 0.015, z).normalize(),
    color,
    weights,
  });
  const skull = steps(-Math.PI / 2, Math.PI / 4, 12).map((latitude) => {
    const y = HALF_HEIGHT * Math.sin(latitude);
    const { radius, forward } = slice(y);
    return around(24).map((bearing) =>
      vertex(radius * Math.sin(bearing), y, forward + radius * Math.cos(bearing), skin),
    );
  });
  const paint: Paint = (x, y, layer, color) => {
    const { radius, forward } = slice(y);
    return vertex(x, y, forward + Math.sqrt(radius ** 2 - x ** 2) + LAYER * layer, color);
  };
  return [loft(skull), ...face(paint)];
}

type Paint = (x: number, y: number, layer: number, color: Color) => Vertex;
type Pair = readonly [number, number];

function face(paint: Paint): Surface[] {
  const oval = (
    [x, y]: Pair,
    [width, height]: Pair,
    layer: number,
    color: Color,
    rim: (up: number) => Color = () => color,
  ) =>
    loft([
      around(14).map((turn) =>
        paint(x + width * Math.cos(turn), y + height * Math.sin(turn), layer, rim(Math.sin(turn))),
      ),
      around(14).map(() => paint(x, y, layer, color)),
    ]);
  /** A stroke with pointed ends, whose middle is `rise` above them and whose right end is `tilt` above its centre. */
  const stroke = ([x, y]: Pair, [width, thickness]: Pair, rise: number, tilt: number, layer: number, color: Color) =>
    loft(
      steps(-1, 1, 8).map((along) => {
        const middle = y + rise * (1 - along ** 2) + tilt * along;
        const half = (thickness / 2) * Math.sqrt(1 - along ** 2);
        return [half, -half].map((up) => paint(x + width * along, middle + up, layer, color));
      }),
      'open',
    );
  const half = (side: number): Surface[] => {
    const x = side * 0.041;
    return [
      oval([side * 0.058, -0.055], [0.018, 0.011], 2, blush, () => skin),
      oval([x + side * 0.001, -0.023], [0.0195, 0.0185], 2, white),
      oval([x - side * 0.001, -0.023], [0.0145, 0.0185], 3, teal, (up) => (up < -0.5 ? tealLight : tealShade)),
      oval([x - side * 0.001, -0.021], [0.0075, 0.0105], 4, ink),
      oval([x + 0.005, -0.015], [0.0042, 0.0046], 6, white),
      stroke([x + side * 0.002, -0.017], [0.0235, 0.0065], 0.0125, side * 0.001, 5, ink),
      stroke([x, 0.011], [0.017, 0.003], 0.004, side * -0.001, 1, hairShade),
    ];
  };
  return [
    ...half(1),
    ...half(-1),
    oval([0, -0.049], [0.004, 0.003], 1, blush),
    stroke([0, -0.067], [0.014, 0.005], -0.006, 0, 1, lips),
  ];
}
