// Projects whose test files read the same under Jest, Vitest and node:test.
import { existsSync } from 'node:fs';
import { eventsOf } from './output.mjs';
import { createProject } from './project.mjs';

const REQUIRE =
  "import { createRequire } from 'node:module'; const require = createRequire(import.meta.url);";
const HELPERS =
  "const assert = require('node:assert'); const fs = require('node:fs');" +
  " const ran = (label) => fs.appendFileSync(process.env.RAN, label + '\\n');";
const FRAMEWORKS = {
  jest: { manifest: { scripts: { test: 'jest' }, devDependencies: { jest: '*' } }, head: '' },
  vitest: {
    manifest: { type: 'module', scripts: { test: 'vitest' }, devDependencies: { vitest: '*' } },
    head: `import { afterAll, beforeAll, describe, expect, it } from 'vitest'; ${REQUIRE}`,
  },
  node: {
    manifest: { type: 'module', scripts: { test: 'node --test' } },
    head: `import { after as afterAll, before as beforeAll, describe, it } from 'node:test'; ${REQUIRE}`,
  },
};

// `@full` in a test's name puts it in the slow tier.
export const variants = [
  { name: 'Jest 29 @full', framework: 'jest', toolkit: 'previous', node: 20 },
  { name: 'Jest 30', framework: 'jest', toolkit: 'current', isNewest: true },
  { name: 'Vitest 3 @full', framework: 'vitest', toolkit: 'previous', node: 20 },
  { name: 'Vitest 4 @full', framework: 'vitest', toolkit: 'middle', node: 22 },
  { name: 'Vitest 5', framework: 'vitest', toolkit: 'current', isNewest: true },
  { name: 'Node 20 @full', framework: 'node', node: 20 },
  { name: 'Node 22 @full', framework: 'node', node: 22 },
  { name: 'Node 24', framework: 'node', isNewest: true },
];
// `@full` in a test's name puts it in the slow tier.
export const variantsOf = (name) => variants.filter(({ framework }) => framework === name);
export const newest = variants.filter(({ isNewest }) => isNewest);

/**
 * The first line of each `.test.js` file gains the test functions, `require`, `assert`, `fs` and
 * `ran(label)`. `project.takeRan()` returns the labels since its last call, sorted.
 */
export async function createRunProject({ framework, toolkit, node }, files) {
  const { manifest, head } = FRAMEWORKS[framework];
  const texts = Object.entries(files).map(([path, text]) => [
    path,
    path.endsWith('.test.js') ? `${head} ${HELPERS} ${text}` : text,
  ]);
  const all = { 'package.json': JSON.stringify(manifest), ...Object.fromEntries(texts) };
  const project = await createProject(all, { toolkit, node });
  project.env.RAN = project.path('ran.log');
  project.takeRan = () => {
    const text = existsSync(project.env.RAN) ? project.read('ran.log') : '';
    project.write({ 'ran.log': '' });
    return text.split('\n').filter(Boolean).sort();
  };
  return project;
}

/** The messages of a run's errors, or of those about one file. */
export const errorsOf = (run, file) =>
  eventsOf(run, 'error')
    .filter((error) => !file || error.file === file)
    .map(({ message }) => message)
    .join('\n');
