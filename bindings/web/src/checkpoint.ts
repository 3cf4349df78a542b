import type { Avatar } from './avatar.js';
import type { CheckpointCore } from './generated/solver.js';
import { Owned } from './owned.js';
import type { Rig } from './rig.js';
import { solver } from './solver.js';

/** A moment of one world, kept in memory for rollback. Keep a ring of them, and save into the oldest. */
export class Checkpoint {
  /** @internal */
  readonly owned: Owned<CheckpointCore> = new Owned('checkpoint', new (solver().CheckpointCore)());
  /**
   * The avatars of that moment, so that one which comes back is the object that its user holds.
   * @internal
   */
  avatars: readonly Avatar[] = [];
  /**
   * What each of them wore.
   * @internal
   */
  readonly rigs: Rig[] = [];

  /** Frees it now, instead of when it is collected. */
  dispose(): void {
    this.owned.dispose();
    this.avatars = [];
    this.rigs.length = 0;
  }
}
