// A crowd in a thread of Node.js.
import { parentPort } from 'node:worker_threads';
import { type Cast, load, time, type Turn } from './crowd.js';

parentPort!.on('message', (message: Cast | Turn) => {
  void Promise.resolve('solver' in message ? load(message) : time(message)).then((answer) =>
    parentPort!.postMessage(answer),
  );
});
