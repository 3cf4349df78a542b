// Colliders, as bubbles that show through the body.

import type { Collider, Shape } from 'tassel';
import {
  type BufferGeometry,
  CircleGeometry,
  Color,
  DoubleSide,
  Group,
  LatheGeometry,
  MathUtils,
  Mesh,
  type Raycaster,
  ShaderMaterial,
  Vector2,
  Vector3,
} from 'three';
import type { Body } from './body.js';

const UP = new Vector3(0, 1, 0);
const CAP_STEPS = 10;

function bubble(color: number, fill: number): ShaderMaterial {
  return new ShaderMaterial({
    uniforms: { color: { value: new Color(color).convertLinearToSRGB() }, fill: { value: fill } },
    vertexShader: `
      varying vec3 facing, toEye;
      void main() {
        vec4 seen = modelViewMatrix * vec4(position, 1.0);
        facing = normalMatrix * normal;
        toEye = -seen.xyz;
        gl_Position = projectionMatrix * seen;
      }`,
    fragmentShader: `
      uniform vec3 color;
      uniform float fill;
      varying vec3 facing, toEye;
      void main() {
        float rim = 1.0 - abs(dot(normalize(facing), normalize(toEye)));
        gl_FragColor = vec4(color, fill + 0.75 * rim * rim * rim);
      }`,
    side: DoubleSide,
    forceSinglePass: true,
    transparent: true,
    depthTest: false,
  });
}

/** The hull of a sphere at the origin and another on +Y. */
function hull(length: number, lower: number, upper: number): BufferGeometry {
  // The latitude at which the straight side leaves both spheres.
  const seam = length > 0 ? Math.asin(MathUtils.clamp((lower - upper) / length, -1, 1)) : 0;
  const arc = (from: number, to: number, radius: number, height: number): Vector2[] =>
    Array.from({ length: CAP_STEPS + 1 }, (_, step) => {
      const latitude = MathUtils.lerp(from, to, step / CAP_STEPS);
      return new Vector2(radius * Math.cos(latitude), height + radius * Math.sin(latitude));
    });
  const outline = [...arc(-Math.PI / 2, seam, lower, 0), ...arc(seam, Math.PI / 2, upper, length)];
  return new LatheGeometry(outline, 28);
}

/** The two points of a shape's axis, in its node's space. */
function axisOf(shape: Shape): [Vector3, Vector3] {
  if (shape.kind === 'sphere') return [new Vector3(...shape.center), new Vector3(...shape.center)];
  if (shape.kind === 'plane')
    return [new Vector3(...shape.point), new Vector3(...shape.point).add(new Vector3(...shape.normal))];
  return [new Vector3(...shape.start), new Vector3(...shape.end)];
}

export class Colliders extends Group {
  readonly #plain = bubble(0x2f9be0, 0.04);
  readonly #chosen = bubble(0x6d5fe8, 0.2);
  readonly #bubbles: { readonly mesh: Mesh; shape?: Shape }[] = [];

  /** Shows the chosen one, and with `all` every other that is enabled. */
  show(body: Body, colliders: readonly Collider[], all: boolean, chosen: number | undefined): void {
    for (const { mesh } of this.#bubbles) mesh.visible = false;
    for (const [index, { node, shape, enabled }] of colliders.entries()) {
      if (index === this.#bubbles.length) this.#bubbles.push({ mesh: this.#addMesh() });
      if (index !== chosen && !(all && enabled)) continue;

      const shown = this.#bubbles[index]!;
      const [start, end] = axisOf(shape).map((point) => point.applyMatrix4(body.nodes[node]!.matrixWorld));
      const along = end!.sub(start!);
      if (shown.shape !== shape) {
        shown.mesh.geometry.dispose();
        shown.mesh.geometry = geometryOf(shape, along.length(), body.size);
        shown.shape = shape;
      }
      shown.mesh.visible = true;
      shown.mesh.material = index === chosen ? this.#chosen : this.#plain;
      shown.mesh.position.copy(start!);
      shown.mesh.quaternion.setFromUnitVectors(UP, along.lengthSq() > 0 ? along.normalize() : UP);
    }
  }

  /** The index of the first shown collider on a ray. */
  pick(ray: Raycaster): number | undefined {
    const [hit] = ray.intersectObjects(this.children.filter((mesh) => mesh.visible));
    return hit && this.children.indexOf(hit.object);
  }

  override dispose(): void {
    for (const { mesh } of this.#bubbles) mesh.geometry.dispose();
    this.#plain.dispose();
    this.#chosen.dispose();
  }

  #addMesh(): Mesh {
    const mesh = new Mesh(undefined, this.#plain);
    mesh.visible = false;
    this.add(mesh);
    return mesh;
  }
}

function geometryOf(shape: Shape, length: number, modelSize: number): BufferGeometry {
  if (shape.kind === 'plane') return new CircleGeometry(modelSize / 4, 48).rotateX(-Math.PI / 2);
  if (shape.kind === 'taperedCapsule') return hull(length, shape.startRadius, shape.endRadius);
  return hull(length, shape.radius, shape.radius);
}
