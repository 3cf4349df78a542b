import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';

/** Where others' files are. A relative path starts at the repository, as it does for the Rust tests. */
export const CORPUS = resolve(import.meta.dirname, '../../..', process.env['TASSEL_CORPUS'] ?? 'testdata/corpus');

/** A file of the corpus, and the options of a test that needs it. */
export function fromCorpus(name: string): [path: string, options: { skip: string | false }] {
  const path = join(CORPUS, name);
  return [path, { skip: !existsSync(path) && `the corpus lacks ${name}` }];
}
