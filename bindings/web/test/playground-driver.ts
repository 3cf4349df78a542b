// Builds the page, and works it as a visitor does.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Browser, Locator, Page } from 'playwright-core';
import { build } from 'vite';
import { launchChromium, type Served, serveFolder } from './browser.js';

const REPOSITORY = fileURLToPath(new URL('../../..', import.meta.url));
const TIMEOUT = 120_000;
/** The longest frame that loses no ticks, as a multiple of the fake clock's 16 ms. */
const FRAME = 64;

/** Keeps each frame readable, and counts some calls. */
const WATCH_WEBGL = `
  const { getContext } = HTMLCanvasElement.prototype;
  HTMLCanvasElement.prototype.getContext = function (kind, options) {
    return getContext.call(this, kind, { ...options, preserveDrawingBuffer: true });
  };
  globalThis.calls = {};
  for (const name of ['clear', 'createBuffer', 'deleteBuffer', 'createTexture', 'deleteTexture']) {
    const original = WebGL2RenderingContext.prototype[name];
    calls[name] = 0;
    WebGL2RenderingContext.prototype[name] = function (...given) {
      calls[name]++;
      return original.apply(this, given);
    };
  }`;

export const DANCER = join(REPOSITORY, 'testdata/synthetic/dancer.vrm');

/** What the command line prints. */
export function tassel(...parameters: string[]): string {
  const [program, ...first] = process.env.TASSEL_CLI
    ? [process.env.TASSEL_CLI]
    : ['cargo', 'run', '--release', '-q', '--'];
  return execFileSync(program, [...first, ...parameters], { cwd: REPOSITORY, encoding: 'utf8', stdio: 'pipe' });
}

/** A path, or a name and its content. */
export type Given = string | readonly [name: string, content: string | Buffer];

async function contentOf(file: Given): Promise<{ name: string; buffer: Buffer }> {
  if (typeof file === 'string') return { name: basename(file), buffer: await readFile(file) };
  return { name: file[0], buffer: Buffer.from(file[1]) };
}

export class Playground {
  /** Every address that was asked for, by the page or its worker. */
  readonly requests: string[] = [];
  readonly #errors: string[] = [];

  static async start(): Promise<Playground> {
    const folder = await mkdtemp(join(tmpdir(), 'tassel-playground-'));
    const root = fileURLToPath(new URL('../playground', import.meta.url));
    await build({ root, logLevel: 'error', build: { outDir: join(folder, 'page') } });
    const served = await serveFolder(join(folder, 'page'), '/some/path/');
    const browser = await launchChromium();
    const page = await browser.newPage({ viewport: { width: 760, height: 480 } });
    return new Playground(page, browser, served, folder);
  }

  private constructor(
    readonly page: Page,
    readonly browser: Browser,
    readonly served: Served,
    private readonly folder: string,
  ) {
    page.setDefaultTimeout(TIMEOUT);
    page.context().on('request', (request) => this.requests.push(request.url()));
    page.on('pageerror', (error) => this.#errors.push(error.message));
    page.on('console', (message) => {
      if (message.type() === 'error') this.#errors.push(message.text());
    });
  }

  /** From then on time passes only in `play`, so pictures repeat exactly. */
  async holdClock(): Promise<void> {
    await this.page.clock.install({ time: 0 });
    await this.page.clock.pauseAt(3_600_000);
  }

  async visit(): Promise<void> {
    await this.page.addInitScript(WATCH_WEBGL);
    await this.page.goto(this.served.url);
    await this.page.waitForSelector('#panel:not([inert])');
  }

  async stop(): Promise<void> {
    await this.browser.close();
    await this.served.close();
    await rm(this.folder, { recursive: true });
  }

  /** The console's errors so far, for a test that expects some. */
  takeErrors(): string[] {
    return this.#errors.splice(0);
  }

  /** Holds after every test: no error in the console, and no request but for the page's own files. */
  assertQuiet(): void {
    assert.deepEqual(this.takeErrors(), []);
    const isOwn = (url: string): boolean =>
      url === this.served.url || url.startsWith(`${this.served.url}assets/`) || /^(blob|data):/.test(url);
    assert.deepEqual(
      this.requests.filter((url) => !isOwn(url)),
      [],
    );
  }

  /** How often the page has made each of some WebGL calls. */
  webGlCalls(): Promise<Record<'clear' | `${'create' | 'delete'}${'Buffer' | 'Texture'}`, number>> {
    return this.page.evaluate('calls');
  }

  button(name: string): Locator {
    return this.page.getByRole('button', { name, exact: true });
  }

  field(name: string): Locator {
    return this.page.getByRole('spinbutton', { name, exact: true });
  }

  async type(name: string, value: number): Promise<void> {
    await this.field(name).fill(`${value}`);
    await this.field(name).press('Enter');
  }

  async pick(label: string): Promise<void> {
    await this.page.getByLabel('Chains and colliders').selectOption({ label });
  }

  text(selector: string): Promise<string> {
    return this.page.locator(selector).evaluate((found) => found.textContent);
  }

  /** Waits for slow work to end, and gives its message. */
  async outcome(): Promise<string> {
    await this.page.waitForSelector('#panel[aria-busy="false"]');
    return (await this.text('#alerts')) + (await this.text('#notices'));
  }

  drop(...files: Given[]): Promise<string> {
    return this.dropInTurn(files);
  }

  /** Drops each list of files without waiting for the one before to open. */
  async dropInTurn(...drops: Given[][]): Promise<string> {
    const contents = await Promise.all(drops.map((files) => Promise.all(files.map(contentOf))));
    await this.page.evaluate(
      (encoded) => {
        for (const files of encoded) {
          const dataTransfer = new DataTransfer();
          for (const { name, base64 } of files) {
            dataTransfer.items.add(new File([Uint8Array.from(atob(base64), (char) => char.charCodeAt(0))], name));
          }
          document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }));
        }
      },
      contents.map((files) => files.map(({ name, buffer }) => ({ name, base64: buffer.toString('base64') }))),
    );
    return this.outcome();
  }

  /** Opens a file by its button, with the keyboard. */
  async choose(button: string, file: Given): Promise<string> {
    const [chooser] = await Promise.all([this.page.waitForEvent('filechooser'), this.button(button).press('Enter')]);
    await chooser.setFiles({ ...(await contentOf(file)), mimeType: 'application/octet-stream' });
    return this.outcome();
  }

  /** Gives the path of what a button saves. */
  async download(button: string): Promise<string> {
    const [download] = await Promise.all([this.page.waitForEvent('download'), this.button(button).press('Enter')]);
    const path = join(this.folder, download.suggestedFilename());
    await download.saveAs(path);
    await this.outcome();
    return path;
  }

  async downloadSetup(): Promise<string> {
    return readFile(await this.download('Download setup'), 'utf8');
  }

  async play(frames: number): Promise<void> {
    for (let frame = 0; frame < frames; frame++) await this.page.clock.fastForward(FRAME);
  }

  /** The canvas after so many more frames. A screenshot would add the page's own text and icons, whose pixels vary. */
  async picture(frames: number): Promise<string> {
    await this.play(frames);
    return this.page.locator('#view').evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL());
  }
}
