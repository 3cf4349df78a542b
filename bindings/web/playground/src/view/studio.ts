// Lights and a floor, for a subject that is one unit tall and faces +Z.

import {
  CircleGeometry,
  DirectionalLight,
  Group,
  HemisphereLight,
  Mesh,
  ShaderMaterial,
  ShadowMaterial,
  type Vector3,
} from 'three';

const SHADOW_REACH = 1.1;

// A grey that shows on the light page and on the dark one. The lines keep their place as the floor follows a walk.
const GRID = {
  vertexShader: `
    varying vec2 place, fromMiddle;
    void main() {
      place = (modelMatrix * vec4(position, 1.0)).xz / length(modelMatrix[0].xyz);
      fromMiddle = position.xz;
      gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
    }`,
  fragmentShader: `
    varying vec2 place, fromMiddle;
    void main() {
      vec2 cell = place * 6.0;
      vec2 pixels = abs(fract(cell - 0.5) - 0.5) / fwidth(cell);
      float line = 1.0 - min(min(pixels.x, pixels.y), 1.0);
      float fade = 1.0 - smoothstep(0.1, 1.0, length(fromMiddle));
      gl_FragColor = vec4(0.52, 0.5, 0.56, (0.05 + 0.25 * line) * fade);
    }`,
};

export class Studio extends Group {
  readonly #sun = new DirectionalLight(0xfff8f0, 1.5);

  constructor() {
    super();
    const disc = new CircleGeometry(1, 48).rotateX(-Math.PI / 2);
    const grid = new Mesh(disc, new ShaderMaterial({ ...GRID, transparent: true, depthWrite: false }));
    const shadow = new Mesh(disc, new ShadowMaterial({ opacity: 0.13, depthWrite: false }));
    shadow.receiveShadow = true;
    grid.renderOrder = shadow.renderOrder = -1;

    this.#sun.position.set(0.6, 2, 1.5);
    this.#sun.castShadow = true;
    this.#sun.shadow.mapSize.setScalar(1024);
    this.#sun.shadow.radius = 4;

    // It takes its direction from where it is in the world, which is not to change with the subject.
    const sky = new HemisphereLight(0xffffff, 0xd6cedb, 1.75);
    sky.matrixWorldAutoUpdate = false;
    sky.matrixWorld.makeTranslation(0, 1, 0);
    this.add(grid, shadow, sky, this.#sun, this.#sun.target);
  }

  /** Fits it to a subject that stands on `ground`, and is turned by `facing` about Y. */
  surround(ground: Vector3, size: number, facing: number, shadows: boolean): void {
    this.position.copy(ground);
    this.scale.setScalar(size);
    this.rotation.y = facing;
    this.#sun.castShadow = shadows;

    const { camera } = this.#sun.shadow;
    camera.left = camera.bottom = -SHADOW_REACH * size;
    camera.right = camera.top = SHADOW_REACH * size;
    camera.near = 0.1 * size;
    camera.far = 5 * size;
    camera.updateProjectionMatrix();
  }
}
