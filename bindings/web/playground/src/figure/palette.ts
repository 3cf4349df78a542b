import { Color } from 'three';

/** The figure's colours. three.js makes them linear, as glTF's vertex colours are. */
export const palette = {
  skin: new Color('#f9d6bd'),
  blush: new Color('#f5a595'),
  lips: new Color('#b8524a'),
  hair: new Color('#d9773a'),
  hairShade: new Color('#a84c28'),
  hairLight: new Color('#f0a35e'),
  cream: new Color('#f7f0e1'),
  white: new Color('#ffffff'),
  teal: new Color('#27808a'),
  tealShade: new Color('#1b5f6b'),
  tealLight: new Color('#5fc4b8'),
  gold: new Color('#eab64a'),
  ink: new Color('#33262b'),
  stocking: new Color('#3b3f54'),
  leather: new Color('#86502f'),
} as const;

export function blend(from: Color, to: Color, share: number): Color {
  return from.clone().lerp(to, Math.min(Math.max(share, 0), 1));
}
