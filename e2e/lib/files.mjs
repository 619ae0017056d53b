import { mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** Writes `{ path: content }` below `root`. Content that is not text or bytes becomes JSON. */
export function writeFiles(root, files) {
  for (const [path, content] of Object.entries(files)) {
    const isRaw = typeof content === 'string' || content instanceof Uint8Array;
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), isRaw ? content : `${JSON.stringify(content, null, 2)}\n`);
  }
}

/**
 * Gives `folder` a node_modules of its own with a link to each package, so that what a test or a
 * framework writes there stays out of the shared toolkit.
 */
export function linkPackages(modules, folder) {
  const link = (from, to) => {
    mkdirSync(to, { recursive: true });
    for (const name of readdirSync(from)) {
      if (name.startsWith('@')) link(join(from, name), join(to, name));
      else if (name === '.bin' || name[0] !== '.') symlinkSync(join(from, name), join(to, name));
    }
  };
  link(modules, join(folder, 'node_modules'));
}
