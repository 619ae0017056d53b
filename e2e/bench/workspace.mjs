// A large monorepo of real tests: five copies each of zod (Vitest) and fastify (node:test).
import { globSync, mkdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { linkPackages, writeFiles } from '../lib/files.mjs';
import { toolkitModules } from '../lib/tools.mjs';
import { benchFolder } from './timing.mjs';

const COPIES = 5;

export const PACKAGES = {
  zod: {
    sources: ['src/**'],
    tests: ['src/**/*.test.ts'],
    manifest: { scripts: { test: 'vitest run' }, devDependencies: { vitest: '5' } },
    configs: {
      'vitest.config.mjs': "export default { test: { include: ['src/**/*.test.ts'] } };\n",
    },
  },
  fastify: {
    sources: ['fastify.js', 'lib/**', 'test/**'],
    // Each folder of test/bundler is a package with a test script of its own.
    tests: ['test/**/*.test.js', 'test/**/*.test.mjs', 'test/bundler/*/bundler-test.js'],
    manifest: {
      scripts: { test: "node --test 'test/**/*.test.js' 'test/**/*.test.mjs'" },
      devDependencies: {},
    },
  },
};

export function writeCopy(original, folder, { sources, manifest, configs }, copy) {
  const files = { ...configs };
  for (const path of globSync(sources, { cwd: original })) {
    if (!statSync(join(original, path)).isFile()) continue;
    // No two copies have the same bytes, so that nothing can be parsed once and reused.
    const mark = /\.[cm]?[jt]s$/.test(path) ? `\n// copy ${copy}\n` : '';
    files[path] = Buffer.concat([readFileSync(join(original, path)), Buffer.from(mark)]);
  }
  const published = JSON.parse(readFileSync(join(original, 'package.json'), 'utf8'));
  writeFiles(folder, { ...files, 'package.json': { ...published, ...manifest } });
}

/** Returns the workspace's folder and its test files, which are found without jtr. */
export async function createWorkspace() {
  const root = join(benchFolder, 'workspace');
  rmSync(root, { recursive: true, force: true });
  mkdirSync(join(root, '.git'), { recursive: true });
  writeFiles(root, { 'package.json': { private: true, workspaces: ['packages/*'] } });
  linkPackages(await toolkitModules('current'), root);

  const corpus = await toolkitModules('corpus');
  const patterns = [];
  for (const [name, recipe] of Object.entries(PACKAGES)) {
    for (let copy = 1; copy <= COPIES; copy++) {
      const folder = `packages/${name}-${copy}`;
      writeCopy(join(corpus, name), join(root, folder), recipe, copy);
      patterns.push(...recipe.tests.map((pattern) => `${folder}/${pattern}`));
    }
  }
  return { root, testFiles: globSync(patterns, { cwd: root }).sort() };
}

/** The baseline for a workspace, as a command for `timeInterleaved`. */
export function babelCommand({ root, testFiles }) {
  writeFiles(benchFolder, { 'test-files.json': testFiles });
  const script = join(import.meta.dirname, 'babel-parse.mjs');
  return { cwd: root, argv: [process.execPath, script, join(benchFolder, 'test-files.json')] };
}
