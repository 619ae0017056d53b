// Projects in which the Windows binary runs under wine, with Node for Windows on drive C.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, globSync, mkdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { outputOf } from '../lib/process.mjs';
import { createProject } from '../lib/project.mjs';
import { builtPaths, runtimePath, toolsFolder } from '../lib/tools.mjs';

const prefix = join(toolsFolder, 'wine-prefix');
const variables = { WINEPREFIX: prefix, WINEDEBUG: '-all', LANG: 'C.UTF-8' };
const wine = await runtimePath('wine');
const [binary] = await builtPaths('cross', 'win32-x64');

/** Wine shows the root as drive Z. */
export const windowsPath = (path) => `Z:${path.replaceAll('/', '\\')}`;
export const jtrExe = windowsPath(binary);
export const nodeExe = 'C:\\node\\node.exe';

/** The folder of the run that is under way in a project. */
export function temporaryFolderOf(project) {
  const requests = globSync(join(prefix, 'drive_c/users/*/**/Temp/jtr-tmp.*/request.json'));
  return dirname(requests.find((path) => readFileSync(path, 'utf8').includes(project.root)));
}

/** Makes `path`, inside the wine prefix, a link to `target`. */
export function mount(path, target) {
  const link = join(prefix, path);
  mkdirSync(dirname(link), { recursive: true });
  rmSync(link, { force: true });
  symlinkSync(target, link);
  return { [Symbol.dispose]: () => rmSync(link) };
}

async function addMissingLibrary() {
  const library = join(prefix, 'drive_c/windows/system32/bcryptprimitives.dll');
  if (existsSync(library)) return;
  const cache = join(toolsFolder, 'zig-cache');
  await outputOf(await runtimePath('zig'), [
    ...['build-lib', '-dynamic', '-OReleaseSmall', '-target', 'x86_64-windows'],
    ...['--cache-dir', cache, '--global-cache-dir', cache, `-femit-bin=${library}`],
    join(import.meta.dirname, 'random.zig'),
  ]);
}

/**
 * Wine's services inherit the pipes of the first program and outlive it. This one is first, and
 * keeps them up until the returned function is called.
 */
export async function startWine() {
  const options = { env: { ...process.env, ...variables }, stdio: ['pipe', 'ignore', 'ignore'] };
  const keeper = spawn(wine, ['cmd'], options);
  await once(spawn(wine, ['winecfg', '-v', 'win10'], options), 'exit');
  mount('drive_c/node', dirname(await runtimePath('windows-node')));
  await addMissingLibrary();
  return () => keeper.stdin.end('exit\r\n');
}

/** As `createProject`, but `start` and `jtr` use the Windows binary, and `wine` starts any other. */
export async function createWindowsProject(files, options = {}) {
  const toolkit = options.toolkit && `windows-${options.toolkit}`;
  const project = await createProject(files, { ...options, toolkit });
  Object.assign(project.env, variables, { WINEPATH: 'C:\\node' });
  project.env.JTR_CACHE_DIR = windowsPath(join(project.home, 'cache'));
  // Wine gives a hidden console no title, and Node aborts when Jest asks for it.
  project.env.NODE_OPTIONS = '--title=node';
  project.wine = (...args) => {
    const spawning = typeof args.at(-1) === 'object' ? args.pop() : {};
    return project.spawn(wine, args, spawning);
  };
  project.start = (...args) => project.wine(jtrExe, ...args);
  project.serverCommand = [wine, nodeExe, windowsPath(`${import.meta.dirname}/relay.cjs`), jtrExe];
  return project;
}
