// Changes a framework inside one project, as a later release might, and leaves the toolkit alone.
import assert from 'node:assert/strict';
import {
  cpSync,
  existsSync,
  globSync,
  lstatSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';

/** Replaces the links to these packages, and to all that lead to them, with copies. */
export function copyPackages(project, names) {
  const modules = project.path('node_modules');
  const manifests = globSync(['[!@]*', '@*/*'], { cwd: modules })
    .filter((name) => existsSync(join(modules, name, 'package.json')))
    .map((name) => [name, JSON.parse(readFileSync(join(modules, name, 'package.json'), 'utf8'))]);
  const wanted = new Set(names);
  for (const name of wanted) {
    for (const [user, { dependencies, peerDependencies }] of manifests)
      if (name in { ...dependencies, ...peerDependencies }) wanted.add(user);
  }
  for (const folder of [...wanted].map((name) => join(modules, name))) {
    if (!existsSync(folder) || !lstatSync(folder).isSymbolicLink()) continue;
    const original = realpathSync(folder);
    rmSync(folder);
    cpSync(original, folder, { recursive: true });
  }
}

/** Replaces text in all the code of these packages. It fails if the text is nowhere. */
export function alterPackages(project, names, from, to) {
  copyPackages(project, names);
  let changes = 0;
  for (const folder of names.map((name) => project.path('node_modules', name))) {
    for (const name of globSync('**/*.{js,cjs,mjs}', { cwd: folder })) {
      const path = join(folder, name);
      if (!lstatSync(path).isFile()) continue;
      const text = readFileSync(path, 'utf8');
      const altered = text.replaceAll(from, to);
      if (altered === text) continue;
      writeFileSync(path, altered);
      changes++;
    }
  }
  assert.ok(changes > 0, `${from} is not in ${names}`);
}

export function setVersion(project, name, version) {
  copyPackages(project, [name]);
  const path = `node_modules/${name}/package.json`;
  project.write({ [path]: { ...JSON.parse(project.read(path)), version } });
}
