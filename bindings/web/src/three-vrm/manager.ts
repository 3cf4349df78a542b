// three-vrm's spring manager, with tassel's solver in it.
import { type VRMSpringBoneJoint, VRMSpringBoneManager } from '@pixiv/three-vrm';
import { Object3D } from 'three';
import { type Adopted, NOTHING_ADOPTED } from './adopt.js';
import { Binding } from './binding.js';
import { buffersOf } from './buffers.js';
import { describe } from './describe.js';
import { type Engine, springEngine, type SpringSolver } from './engine.js';
import { Faults } from './faults.js';
import type { FileFacts } from './file.js';
import { Layout } from './layout.js';
import { Rests } from './rests.js';
import { settingRows, type SpringSettings } from './settings.js';

export interface TasselSpringBoneManagerOptions {
  /** The object that the avatar is moved and scaled by. Default: the top of the joints' tree. */
  root?: Object3D;
  settings?: Partial<SpringSettings>;
  /**
   * What forces and radii are measured in. With `'model'`, the default, they grow with the root, so a scaled avatar
   * swings as before. With `'world'` they do not, as in three-vrm.
   */
  units?: 'model' | 'world';
}

/** What the plugin adds to the options. */
export interface LoadedOptions extends TasselSpringBoneManagerOptions {
  joints?: Iterable<VRMSpringBoneJoint>;
  facts?: FileFacts;
  adopted?: Adopted;
  sheetEngine?: Engine;
}

const MOST_FAULTS = 3;

export class TasselSpringBoneManager extends VRMSpringBoneManager {
  /** What is odd about the joints as they were last compiled, and what was left out. */
  warnings: readonly string[] = [];

  private readonly options: LoadedOptions;
  private readonly engine: Engine;
  private readonly rests = new Rests();
  private readonly faults = new Faults();
  /** The bones of the joints as they were last compiled. */
  private bones: Object3D[] = [];
  private readonly exposure = { isExposed: false };
  private solver: SpringSolver | undefined;
  private binding: Binding | undefined;

  constructor(options: TasselSpringBoneManagerOptions = {}) {
    super();
    this.options = { ...options };
    const units: unknown = options.units ?? 'model';
    if (units !== 'model' && units !== 'world') throw new Error(`units: expected model or world, not ${String(units)}`);
    this.engine = this.options.sheetEngine ?? springEngine();
    this.solver = new this.engine.SpringSolver();
    this.configure(options.settings ?? {});
    for (const joint of this.options.joints ?? []) super.addJoint(joint);
    if (this.joints.size > 0) this.bind();
    // A file loads in spite of them.
    this.warnings = [...this.warnings, ...(this.faults.take() ?? [])];
  }

  /** Changes these settings from the next update on, and leaves the others. */
  configure(settings: Partial<SpringSettings>): void {
    this.solver?.configure(settingRows(settings));
  }

  override addJoint(joint: VRMSpringBoneJoint): void {
    super.addJoint(joint);
    this.exposure.isExposed = true;
    this.unbind();
  }

  override deleteJoint(joint: VRMSpringBoneJoint): void {
    if (!this.joints.has(joint)) return;
    super.deleteJoint(joint);
    this.exposure.isExposed = true;
    this.unbind();
  }

  /** Takes the bones' present pose and scale as their rest. */
  override setInitState(): void {
    this.unbind();
    for (const joint of this.joints) joint.setInitState();
    this.rests.forgetScales();
    this.bind();
    this.solver?.reset();
  }

  /** Puts the chains at rest, on the avatar's present pose. */
  override reset(): void {
    const binding = this.bind();
    this.solver?.reset();
    if (binding?.step(0)) this.throwFaults();
  }

  /** Pass the frame's real length: the solver runs fixed ticks, and smooths between them. */
  override update(delta: number): void {
    if (this.bind()?.step(delta)) this.throwFaults();
  }

  /** Frees the solver now, which the garbage collector otherwise does. The bones then stay as they are. */
  dispose(): void {
    this.unbind();
    this.solver?.free();
    this.solver = undefined;
  }

  private throwFaults(): void {
    const faults = this.faults.take();
    if (faults) throw new Error(faults.slice(0, MOST_FAULTS).join('; '));
  }

  private unbind(): void {
    this.binding?.release();
    this.binding = undefined;
  }

  private bind(): Binding | undefined {
    if (this.binding?.isStale()) this.unbind();
    if (this.solver) this.binding ??= this.compile(this.solver);
    return this.binding;
  }

  private compile(solver: SpringSolver): Binding {
    const { root = new Object3D(), adopted = NOTHING_ADOPTED, facts, sheetEngine, units } = this.options;
    for (const joint of this.joints) {
      // Nobody has called `setInitState` since it was added.
      if (joint.initialLocalChildPosition.lengthSq() === 0) joint.setInitState();
    }
    const layout = new Layout(this.joints, root, sheetEngine && facts);
    if (this.joints.size > 0) this.options.root = layout.root;
    const builder = new this.engine.RigBuilder();
    describe(builder, layout, this.rests, this.faults, facts);
    const compiled = solver.wear(builder).split('\n').filter(Boolean);
    // A deleted joint stays as it has swung, which is a jump in the pose that the chains below it hang from.
    if (this.bones.some((bone) => layout.roleOf(bone) === 'body')) solver.cut();
    this.bones = [...layout.jointOf.keys()];
    this.warnings = [...new Set([...(facts?.warnings ?? []), ...layout.warnings, ...compiled])];
    return new Binding(
      solver,
      buffersOf(solver, this.engine.heap),
      layout,
      adopted,
      this.exposure,
      this.faults,
      units === 'world',
    );
  }
}
