// Each crowd gets a JavaScript engine of its own, so that neither side's objects slow the other's code.
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { build } from 'vite';
import { launchChromium, serveFolder } from '../test/browser.js';
import type * as crowd from './crowd.js';

export type Side = (turn: crowd.Turn) => Promise<number>;

export interface Host {
  readonly name: string;
  start(cast: crowd.Cast): Promise<Side>;
  close(): Promise<void>;
}

export function inNode(): Host {
  const workers: Worker[] = [];
  const entry = JSON.stringify(new URL('./worker.ts', import.meta.url).href);
  return {
    name: `Node.js ${process.versions.node}`,
    async start(cast) {
      const worker = new Worker(`import('tsx/esm/api').then((tsx) => (tsx.register(), import(${entry})))`, {
        eval: true,
      });
      workers.push(worker);
      const ask = async (message: crowd.Cast | crowd.Turn): Promise<number> => {
        worker.postMessage(message);
        return (await once(worker, 'message'))[0] as number;
      };
      await ask(cast);
      return ask;
    },
    async close() {
      await Promise.all(workers.map((worker) => worker.terminate()));
    },
  };
}

export async function inChromium(): Promise<Host> {
  const folder = mkdtempSync(join(tmpdir(), 'tassel-bench-'));
  const output = { entryFileNames: '[name].js' };
  const input = join(import.meta.dirname, 'crowd.ts');
  await build({
    configFile: false,
    logLevel: 'error',
    build: { outDir: folder, rolldownOptions: { input, output, preserveEntrySignatures: 'strict' } },
  });
  writeFileSync(join(folder, 'index.html'), `<script type="module">window.crowd = await import('./crowd.js')</script>`);
  const [served, browser] = await Promise.all([serveFolder(folder), launchChromium()]);
  return {
    name: `Chromium ${browser.version()}`,
    async start(cast) {
      const page = await browser.newPage();
      await page.goto(served.url);
      const module = await page.waitForFunction(() => (window as unknown as { crowd: typeof crowd }).crowd);
      await module.evaluate((crowd, cast) => crowd.load(cast), cast);
      return (turn) => module.evaluate((crowd, turn) => crowd.time(turn), turn);
    },
    async close() {
      await Promise.all([browser.close(), served.close()]);
      rmSync(folder, { recursive: true });
    },
  };
}
