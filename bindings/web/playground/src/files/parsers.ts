// The page's side of the worker. It starts with the first call, so a visitor who only watches never loads the parsers.

import type { Calls, Reply, Request } from './worker.js';

let worker: Worker | undefined;
let lastCall: Promise<unknown> = Promise.resolve();

function stop(): void {
  worker?.terminate();
  worker = undefined;
}

function send(request: Request): Promise<unknown> {
  const running = (worker ??= new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' }));
  return new Promise((resolve, reject) => {
    running.onmessage = ({ data }: MessageEvent<Reply>) => {
      if ('result' in data) {
        resolve(data.result);
        return;
      }
      // A module that has run out of memory is of no more use. The next call gets a new one.
      if (data.isFatal) stop();
      reject(new Error(data.error));
    };
    running.onerror = () => {
      stop();
      reject(new Error('the part of the page that reads files did not load'));
    };
    running.postMessage(request);
  });
}

/** Calls a function of `tassel/files`, after the calls that came before. */
export function callParsers<Name extends keyof Calls>(
  name: Name,
  ...parameters: Parameters<Calls[Name]>
): Promise<ReturnType<Calls[Name]>> {
  const call = lastCall.then(() => send({ name, parameters }));
  lastCall = call.catch(() => undefined);
  return call as Promise<ReturnType<Calls[Name]>>;
}
