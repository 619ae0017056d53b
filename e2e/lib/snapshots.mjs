// A project with the same tests and stored snapshots under each framework that jtr hooks into.
import { globSync, statSync } from 'node:fs';
import { createProject } from './project.mjs';

const REQUIRE =
  "import { createRequire } from 'node:module'; const require = createRequire(import.meta.url);";
const RAN =
  "const ran = (label) => require('node:fs').appendFileSync(process.env.RAN, label + '\\n');" +
  " const word = process.env.WORD ?? 'old';";

/** `hint` joins a test's name and a hint in a key. */
const snapshotFiles = (header, hint) => {
  const file = (...keys) =>
    `${header}\n${keys.map((key) => `\nexports[\`${key} 1\`] = \`"old"\`;\n`).join('')}`;
  return {
    '__snapshots__/a.test.js.snap': file('elsewhere', 'one', `two${hint}hint`),
    '__snapshots__/b.test.js.snap': file('other'),
  };
};
const VITEST_HEADER = '// Vitest Snapshot v1, https://vitest.dev/guide/snapshot.html';

export const FRAMEWORKS = {
  jest: {
    main: 'jest',
    head: '',
    files: {
      'package.json': { scripts: { test: 'jest' } },
      ...snapshotFiles('// Jest Snapshot v1, https://jestjs.io/docs/snapshot-testing', ': '),
    },
  },
  vitest: {
    main: 'vitest',
    head: `import { describe, expect, test } from 'vitest'; ${REQUIRE}`,
    files: {
      'package.json': { type: 'module', scripts: { test: 'vitest' } },
      ...snapshotFiles(VITEST_HEADER, ' > '),
    },
  },
  rstest: {
    main: '@rstest/core',
    head: `import { describe, expect, test } from '@rstest/core'; ${REQUIRE}`,
    files: {
      'package.json': { scripts: { test: 'rstest' } },
      ...snapshotFiles('// Rstest Snapshot v1', ' > '),
    },
  },
  playwright: {
    main: '@playwright/test',
    head: "const { expect, test } = require('@playwright/test'), { describe } = test;",
    files: {
      'package.json': { scripts: { test: 'playwright test' } },
      'playwright.config.js':
        "module.exports = { snapshotPathTemplate: '__snapshots__/{testName}{ext}' };",
      ...Object.fromEntries(
        ['elsewhere', 'one', 'two', 'other'].map((name) => [`__snapshots__/${name}.txt`, 'old']),
      ),
    },
  },
};

/**
 * a.test.js has `one` on line 2, `two` on line 3, and `elsewhere`, which is never declared here.
 * b.test.js has `other`. Each logs its title, and compares $WORD with a snapshot of "old".
 */
export async function createSnapshotProject(framework, { toolkit = 'current', node, files } = {}) {
  const { head, files: own } = FRAMEWORKS[framework];
  const declare = (title, hint = '') =>
    `test('${title}', () => { ran('${title}'); expect(word).toMatchSnapshot(${hint}); });`;
  const tests = {
    'a.test.js': [
      `\n${declare('one')}`,
      declare('two', framework === 'playwright' ? '' : "'hint'"),
      `if (process.env.ELSEWHERE) ${declare('elsewhere')}`,
    ].join('\n'),
    'b.test.js': `\n${declare('other')}`,
    ...files,
  };
  for (const path of Object.keys(tests).filter((name) => name.endsWith('.test.js')))
    tests[path] = `${head} ${RAN} ${tests[path]}`;
  const project = await createProject({ ...own, ...tests, 'ran.log': '' }, { toolkit, node });
  project.env.RAN = project.path('ran.log');
  project.takeRan = () => {
    const labels = project.read('ran.log').split('\n').filter(Boolean).sort();
    project.write({ 'ran.log': '' });
    return labels;
  };
  return project;
}

export const ALL_OLD = { elsewhere: 'old', one: 'old', other: 'old', two: 'old' };

/** The stored snapshots as `{ title: word }`. */
export function snapshotsOf(project) {
  const stored = {};
  for (const path of globSync('__snapshots__/*', { cwd: project.root })) {
    if (!statSync(project.path(path)).isFile()) continue;
    const text = project.read(path);
    if (path.endsWith('.txt')) stored[/(\w+)\.txt$/.exec(path)[1]] = text;
    for (const [, title, word] of text.matchAll(/^exports\[`(\w+).*`\] = `"(\w+)"`/gm))
      stored[title] = word;
  }
  return stored;
}
