// For each framework, a project with one test that imports one module, and its direct start.
import { createProject } from '../lib/project.mjs';

const jest = {
  script: 'jest',
  entry: ['node', 'node_modules/jest/bin/jest.js'],
};
const vitest = {
  script: 'vitest',
  entry: ['node', 'node_modules/vitest/vitest.mjs', 'run'],
  from: 'vitest',
};

export const variants = [
  { name: 'Jest 29', ...jest, toolkit: 'previous' },
  { name: 'Jest 30', ...jest, toolkit: 'current' },
  { name: 'Vitest 3', ...vitest, toolkit: 'previous' },
  { name: 'Vitest 4', ...vitest, toolkit: 'middle' },
  { name: 'Vitest 5', ...vitest, toolkit: 'current' },
  {
    name: 'Rstest',
    script: 'rstest',
    entry: ['node', 'node_modules/@rstest/core/bin/rstest.js', 'run'],
    from: '@rstest/core',
    toolkit: 'current',
  },
  {
    name: 'Playwright',
    script: 'playwright test',
    entry: ['node', 'node_modules/@playwright/test/cli.js', 'test'],
    from: '@playwright/test',
    toolkit: 'current',
  },
  {
    name: 'Mocha',
    script: 'mocha *.test.js',
    entry: ['node', 'node_modules/mocha/bin/mocha.js'],
    toolkit: 'current',
  },
  { name: 'node:test', script: 'node --test', entry: ['node', '--test'], from: 'node:test' },
  { name: 'Deno', script: 'deno test', entry: ['deno', 'test'], isDeno: true, runtimes: ['deno'] },
];

function sources({ from, isDeno }) {
  const isModule = from || isDeno;
  const declare = isDeno ? 'Deno.test' : from ? 'test' : 'it';
  const head = from ? `import { test } from '${from}';\n` : '';
  const load = isModule
    ? "import { total } from './sum.js';"
    : "const { total } = require('./sum.js');";
  return {
    'sum.js': `${isModule ? 'export const ' : 'exports.'}total = 1 + 1;\n`,
    'sum.test.js': `${head}${load}
${declare}('adds', () => {
  if (total !== 2) throw new Error('wrong');
});
`,
  };
}

export async function createOneTest(variant) {
  const { script, from, isDeno, toolkit, runtimes } = variant;
  const manifest = isDeno
    ? { 'deno.json': { tasks: { test: script } } }
    : { 'package.json': { type: from && 'module', scripts: { test: script } } };
  const project = await createProject({ ...manifest, ...sources(variant) }, { toolkit, runtimes });
  return Object.assign(project, { file: 'sum.test.js', direct: [...variant.entry, 'sum.test.js'] });
}
