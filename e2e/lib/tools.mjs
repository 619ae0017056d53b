// Where the binary and the pinned tools are. `./dev` installs each tool on its first use.
import { join, resolve } from 'node:path';
import { outputOf, start } from './process.mjs';

const INSTALL_DEADLINE_MS = 900_000;
export const CROSS_BUILD_DEADLINE_MS = 3_600_000;

export const repository = resolve(import.meta.dirname, '../..');
export const toolsFolder = resolve(repository, process.env.JTR_TOOLS ?? '.tools');
export const jtrPath = resolve(repository, process.env.JTR ?? 'zig-out/bin/jtr');

const dev = join(repository, 'dev');
const paths = new Map();

function install(kind, name) {
  const key = `${kind} ${name}`;
  if (!paths.has(key))
    paths.set(key, outputOf(dev, [kind, name], { timeout: INSTALL_DEADLINE_MS }));
  return paths.get(key).then((line) => line.trim());
}

/** The executable of a program of .dev/programs.txt, or of `chromium`. */
export const runtimePath = (name) => install('runtime', name);

/** The node_modules folder of one of e2e/toolkits. */
export const toolkitModules = async (name) => join(await install('toolkit', name), 'node_modules');

/** Runs `./dev build`, and tells whether it succeeded. */
export async function build(...targets) {
  const options = { stdio: 'inherit', timeout: INSTALL_DEADLINE_MS };
  return (await start(dev, ['build', ...targets], options).done).code === 0;
}

/** Runs a command of `./dev` that builds, and returns the paths that it prints. */
export async function builtPaths(...args) {
  const printed = await outputOf(dev, args, { timeout: CROSS_BUILD_DEADLINE_MS });
  return printed
    .trim()
    .split('\n')
    .map((path) => resolve(repository, path));
}

/** Runs `./dev package`, and returns the path of the VSIX, which it prints last. */
export const packageExtension = async () => (await builtPaths('package')).at(-1);

/** Builds jtr, unless `$JTR` names another binary. */
export const buildJtr = async () => Boolean(process.env.JTR) || build();
