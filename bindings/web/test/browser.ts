// A headless Chromium, and a server on loopback for the pages that it is to show.

import { existsSync } from 'node:fs';
import type { AddressInfo } from 'node:net';
import { delimiter, join } from 'node:path';
import { type Browser, chromium } from 'playwright-core';
import { preview } from 'vite';

function findChromium(): string {
  const onPath = (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, 'chromium'));
  const found = process.env.CHROMIUM ?? onPath.find((path) => existsSync(path));
  if (found === undefined) throw new Error('there is no `chromium` on PATH: install it, or set CHROMIUM to its path');
  return found;
}

/** Starts a Chromium that draws WebGL in software, and does not call home. */
export function launchChromium(): Promise<Browser> {
  return chromium.launch({
    executablePath: findChromium(),
    args: [
      '--use-angle=swiftshader',
      '--enable-unsafe-swiftshader',
      '--disable-quic',
      '--no-first-run',
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-sync',
    ],
  });
}

export interface Served {
  /** The folder's address, with a slash at its end. */
  readonly url: string;
  close(): Promise<void>;
}

/** Serves a folder's files as they are, on a free port. `base` is the path that they get, with a slash at each end. */
export async function serveFolder(folder: string, base = '/'): Promise<Served> {
  const server = await preview({
    configFile: false,
    root: folder,
    base,
    appType: 'mpa',
    logLevel: 'error',
    build: { outDir: '.' },
    preview: { host: '127.0.0.1', port: 0 },
  });
  const { port } = server.httpServer.address() as AddressInfo;
  return { url: `http://127.0.0.1:${port}${base}`, close: () => server.close() };
}
