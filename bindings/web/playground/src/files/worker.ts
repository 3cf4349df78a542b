// Runs `tassel/files` beside the page, so that a slow export does not stop the avatar.

import { exportVrm, init, load, parseSetup, printSetup, suggest } from 'tassel/files';
import { causeOf } from '../errors.js';

const calls = { load, parseSetup, printSetup, suggest, exportVrm };

export type Calls = typeof calls;
export interface Request {
  readonly name: keyof Calls;
  readonly parameters: unknown[];
}
export type Reply = { readonly result: unknown } | { readonly error: string; readonly isFatal: boolean };

async function answer({ name, parameters }: Request): Promise<Reply> {
  try {
    await init();
    return { result: Reflect.apply(calls[name], undefined, parameters) };
  } catch (error) {
    // A trap, or a full stack, leaves the module halfway through a call, and its own message names no cause.
    const isFatal = error instanceof WebAssembly.RuntimeError || error instanceof RangeError;
    const cause = causeOf(error);
    return { error: isFatal ? `tassel broke off, perhaps for lack of memory (${cause})` : cause, isFatal };
  }
}

addEventListener('message', ({ data }: MessageEvent<Request>) => void answer(data).then((reply) => postMessage(reply)));
