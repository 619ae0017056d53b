// A temporary project in which a test calls the real binary:
//
//   describe('jtr run', sideBySide, () => {
//     test('passes', async () => {
//       await using project = await createProject({ 'a.test.js': '…' }, { toolkit: 'current' });
//       const { code, lines } = await project.jtr('run', '--json');
//     });
//   });
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, symlinkSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { linkPackages, writeFiles } from './files.mjs';
import { start } from './process.mjs';
import { jtrPath, runtimePath, toolkitModules } from './tools.mjs';

/** Options for `describe` that run its tests side by side, within the limit of `./dev test`. */
export const sideBySide = { concurrency: Number(process.env.JTR_TESTS_AT_ONCE ?? 1) };

// Anything else, such as NODE_TEST_CONTEXT, CI or FORCE_COLOR, would change what frameworks do.
const INHERITED = /^(HOME|USER|LOGNAME|LANG|TMPDIR|JTR_PARSE|(A|L|UB)SAN_OPTIONS)$/;

/** The variables for programs under test, which keep their caches in `home`. */
export async function createEnvironment(home, node = 24, runtimes = []) {
  const bin = join(home, 'bin');
  mkdirSync(bin);
  symlinkSync(await runtimePath(Number(node) === 24 ? 'node' : `node${node}`), join(bin, 'node'));
  for (const name of runtimes) symlinkSync(await runtimePath(name), join(bin, name));
  return {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => INHERITED.test(name))),
    PATH: `${bin}${delimiter}${process.env.PATH}`,
    JTR_CACHE_DIR: join(home, 'cache'),
    TSAN_OPTIONS: `suppressions=${join(import.meta.dirname, 'tsan-suppressions.txt')}`,
    DENO_DIR: join(home, 'deno'),
    DENO_NO_UPDATE_CHECK: '1',
    npm_config_update_notifier: 'false',
  };
}

class Project {
  #children = [];

  /** `root` is the project's folder; `home` holds it and the cache, and has room for scratch. */
  constructor(home, root) {
    this.home = home;
    this.root = root;
    this.env = {};
  }

  path(...parts) {
    return join(this.root, ...parts);
  }

  read(path) {
    return readFileSync(this.path(path), 'utf8');
  }

  write(files) {
    writeFiles(this.root, files);
  }

  /** Installs a toolkit in a folder of the project, as for a package with its own versions. */
  async install(toolkit, folder = '.') {
    linkPackages(await toolkitModules(toolkit), this.path(folder));
  }

  /** Starts any program; see `start` in process.mjs. `cwd` is relative, and `env` is added. */
  spawn(command, args, { cwd = '.', env, ...options } = {}) {
    const folder = this.path(cwd);
    const variables = { ...this.env, PWD: folder, ...env };
    const running = start(command, args, { cwd: folder, env: variables, ...options });
    this.#children.push(running.child);
    return running;
  }

  /** Starts jtr without waiting. The last argument may be options, as for `spawn`. */
  start(...args) {
    const options = typeof args.at(-1) === 'object' ? args.pop() : {};
    return this.spawn(jtrPath, args, options);
  }

  /** Runs jtr to its end: `{ code, stdout, stderr, lines }`. A crash rejects. */
  async jtr(...args) {
    const run = await this.start(...args).done;
    if (run.signal || /Sanitizer|: runtime error: /.test(run.stderr)) {
      throw new Error(`jtr ${args.join(' ')} crashed (${run.signal ?? run.code})\n${run.stderr}`);
    }
    return run;
  }

  /** Runs a shell line to its end. */
  shell(line, options) {
    return this.spawn('sh', ['-c', line], options).done;
  }

  /** Also ends what a failed test left running, which would keep the test's file from ending. */
  async remove() {
    for (const child of this.#children) child.kill('SIGKILL');
    if (process.env.JTR_KEEP) console.log(`kept ${this.root}`);
    else await rm(this.home, { recursive: true, force: true, maxRetries: 3 });
  }

  [Symbol.asyncDispose]() {
    return this.remove();
  }
}

/**
 * Lays out `files`, a `{ path: text }` object, in a new folder.
 * - `toolkit`: the folder of e2e/toolkits to install; by default nothing is installed.
 * - `node`: 24, 22 or 20, first on PATH. `runtimes`: `bun` and `deno`, to put them on PATH too.
 * - `folder`: the name of the project's folder.
 */
export async function createProject(files, options = {}) {
  const { toolkit, node = 24, runtimes = [], folder = 'project' } = options;
  const home = mkdtempSync(join(realpathSync(tmpdir()), 'jtr-e2e-'));
  const project = new Project(home, join(home, folder));
  try {
    project.env = await createEnvironment(home, node, runtimes);
    // Marks the top of the workspace, so that nothing above it is taken for a config.
    mkdirSync(project.path('.git'), { recursive: true });
    project.write(files);
    if (toolkit) await project.install(toolkit);
    return project;
  } catch (error) {
    await project.remove();
    throw error;
  }
}
