// Projects whose test files read the same under every framework.
import { existsSync } from 'node:fs';
import { createProject } from './project.mjs';

const FROM = (name) => `import { test } from '${name}';`;

/** Those without `isQuick` are tested in the full tier only. */
const FRAMEWORKS = {
  'node:test': { script: 'node --test', head: FROM('node:test'), isQuick: true },
  Mocha: { script: 'mocha "*.test.js"', head: 'const test = it;', isQuick: true },
  Jest: { script: 'jest', isCommonJs: true },
  Vitest: { script: 'vitest', head: FROM('vitest') },
  Playwright: { script: 'playwright test', head: FROM('@playwright/test') },
  Rstest: { script: 'rstest', head: FROM('@rstest/core') },
  Bun: { script: 'bun test', head: FROM('bun:test'), runtimes: ['bun'] },
  Deno: { script: 'deno test -A', head: 'const { test } = Deno;', runtimes: ['deno'] },
  Jasmine: {
    script: 'jasmine --random=false "*.test.js"',
    head: 'const test = it;',
    toolkit: 'jasmine-ava',
  },
  AVA: {
    script: 'ava --timeout=2m',
    head: "import ava from 'ava'; const test = ava.serial;",
    config: { ava: { failWithoutAssertions: false } },
    toolkit: 'jasmine-ava',
  },
};

/** `name` has the tag of its tier. */
export const everyFramework = Object.entries(FRAMEWORKS).map(([name, framework]) => ({
  ...framework,
  name: framework.isQuick ? name : `${name} @full`,
}));

// `ran(label)` notes that a body ran, and gives how often that one has.
const HELPERS =
  "const ran = (label) => { fs.appendFileSync('ran.log', label + '\\n'); return fs.readFileSync('ran.log', 'utf8').split('\\n').filter((line) => line === label).length; };" +
  " const fail = () => { throw new Error('it is ' + 'broken'); };";

/**
 * The first line of each `.test.js` file gains `test`, `fs`, `ran` and `fail`. A file is given as
 * its lines. `project.takeRan()` returns the labels since its last call, in order.
 */
export async function createFrameworkProject(framework, files) {
  const { script, head = '', config, isCommonJs, runtimes, toolkit = 'current' } = framework;
  const fs = isCommonJs ? "const fs = require('node:fs');" : "import fs from 'node:fs';";
  const texts = Object.entries(files).map(([path, lines]) => [
    path,
    `${head} ${fs} ${HELPERS} ${lines.join('\n')}`,
  ]);
  const manifest = { type: isCommonJs ? 'commonjs' : 'module', scripts: { test: script } };
  const project = await createProject(
    { 'package.json': { ...manifest, ...config }, ...Object.fromEntries(texts) },
    { toolkit, runtimes },
  );
  project.takeRan = () => {
    const text = existsSync(project.path('ran.log')) ? project.read('ran.log') : '';
    project.write({ 'ran.log': '' });
    return text.split('\n').filter(Boolean);
  };
  return project;
}
