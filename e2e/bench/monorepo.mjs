// The tests of workspace.mjs ten times over, dealt out to 1,000 packages.
import { globSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { linkPackages, writeFiles } from '../lib/files.mjs';
import { toolkitModules } from '../lib/tools.mjs';
import { benchFolder } from './timing.mjs';
import { PACKAGES, writeCopy } from './workspace.mjs';

const COPIES = 50;
const PACKAGES_PER_COPY = 10;
const INSTALLED_PACKAGES = 2000;
const FILES_PER_INSTALLED_PACKAGE = 25;

const SHARED_CONFIG = `import { defineConfig } from 'vitest/config';
export default defineConfig({ test: { include: ['src/**/*.test.ts'] } });
`;

const CONFIGS = {
  zod: {
    'vitest.config.mjs': `import { mergeConfig } from 'vitest/config';
import shared from '../../vitest.shared.mjs';
export default mergeConfig(shared, { test: { testTimeout: 10_000 } });
`,
  },
};

const JEST_PACKAGE = {
  'package.json': { scripts: { test: 'jest' }, devDependencies: { jest: '30' } },
  'jest.config.js': "module.exports = { testEnvironment: 'node' };\n",
  'sum.test.js':
    "test('adds', () => expect(1 + 2).toBe(3));\ntest('subtracts', () => expect(2 - 1).toBe(1));\n",
};

/** Gives `folder` its tests, and links to all else in `library`, so that their imports resolve. */
function writePackage(folder, library, tests, allTests) {
  const folders = new Set(['.']);
  for (const path of Object.keys(tests)) {
    for (let above = dirname(path); above !== '.'; above = dirname(above)) folders.add(above);
  }
  writeFiles(folder, tests);
  for (const inside of folders) {
    for (const name of readdirSync(join(library, inside))) {
      const path = join(inside, name);
      if (name === 'package.json')
        writeFiles(folder, { [path]: readFileSync(join(library, path)) });
      else if (!folders.has(path) && !allTests.includes(path))
        symlinkSync(join(library, path), join(folder, path));
    }
  }
}

/** One copy of a library: its sources in libraries/, and its tests in several packages. */
function writeLibrary(root, original, name, copy) {
  const library = join(root, 'libraries', `${name}-${copy}`);
  writeCopy(original, library, { ...PACKAGES[name], configs: {} }, copy);
  const allTests = globSync(PACKAGES[name].tests, { cwd: library }).sort();
  const texts = allTests.map((path) => [path, readFileSync(join(library, path))]);
  for (const path of allTests) rmSync(join(library, path));
  const testFiles = [];
  for (let part = 0; part < PACKAGES_PER_COPY; part++) {
    const folder = `packages/${name}-${copy}-${part}`;
    const tests = Object.fromEntries(texts.filter((_, at) => at % PACKAGES_PER_COPY === part));
    writePackage(join(root, folder), library, tests, allTests);
    writeFiles(join(root, folder), CONFIGS[name] ?? {});
    testFiles.push(...Object.keys(tests).map((path) => `${folder}/${path}`));
  }
  return testFiles;
}

function fillNodeModules(root) {
  for (let number = 0; number < INSTALLED_PACKAGES; number++) {
    const files = { 'package.json': { name: `installed-${number}`, scripts: { test: 'jest' } } };
    for (let at = 1; at < FILES_PER_INSTALLED_PACKAGE; at++) {
      files[`${at % 2 ? 'lib' : 'test'}/${at}.test.js`] = "test('installed', () => {});\n";
    }
    writeFiles(join(root, 'node_modules', `installed-${number}`), files);
  }
}

/** Returns its folder, its test files, and the one of them that Jest runs. */
export async function createMonorepo() {
  const root = join(benchFolder, 'monorepo');
  rmSync(root, { recursive: true, force: true });
  mkdirSync(join(root, '.git'), { recursive: true });
  writeFiles(root, {
    'package.json': { private: true, workspaces: ['packages/*'] },
    'vitest.shared.mjs': SHARED_CONFIG,
  });
  linkPackages(await toolkitModules('current'), root);
  fillNodeModules(root);
  writeFiles(join(root, 'packages/sum'), JEST_PACKAGE);

  const corpus = await toolkitModules('corpus');
  const jestFile = 'packages/sum/sum.test.js';
  const testFiles = [jestFile];
  for (const name of Object.keys(PACKAGES)) {
    for (let copy = 1; copy <= COPIES; copy++) {
      testFiles.push(...writeLibrary(root, join(corpus, name), name, copy));
    }
  }
  return { root, testFiles: testFiles.sort(), jestFile };
}
