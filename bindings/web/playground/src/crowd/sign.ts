import { type Box3, CanvasTexture, Sprite, SpriteMaterial, SRGBColorSpace, Vector3 } from 'three';

const WIDTH = 512;
const HEIGHT = 128;

/** A name that floats over the back of a group, faces the camera and grows with the group. */
export class Sign extends Sprite {
  constructor(text: string, color: string, group: Box3) {
    const canvas = new OffscreenCanvas(WIDTH, HEIGHT);
    const pen = canvas.getContext('2d')!;
    pen.fillStyle = color;
    pen.roundRect(2, 2, WIDTH - 4, HEIGHT - 4, HEIGHT / 2);
    pen.fill();
    pen.fillStyle = 'white';
    pen.font = '600 80px system-ui, sans-serif';
    pen.textAlign = 'center';
    pen.textBaseline = 'middle';
    pen.fillText(text, WIDTH / 2, HEIGHT / 2 + 4, WIDTH - HEIGHT / 2);
    const map = new CanvasTexture(canvas);
    map.colorSpace = SRGBColorSpace;
    super(new SpriteMaterial({ map, toneMapped: false, fog: false }));

    const size = group.getSize(new Vector3());
    const width = 0.3 * size.x + 0.25 * size.y;
    this.name = text;
    this.scale.set(width, (width * HEIGHT) / WIDTH, 1);
    group.getCenter(this.position).setY(group.max.y + this.scale.y);
    this.position.z = Math.min(group.min.z + size.y / 2, this.position.z);
  }

  override dispose(): void {
    this.material.map?.dispose();
    this.material.dispose();
    super.dispose();
  }
}
