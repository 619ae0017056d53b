// For each framework, a project with one test that imports one module, and its direct start.
import assert from 'node:assert/strict';
import { createProject } from '../lib/project.mjs';

const jest = {
  framework: 'jest',
  script: 'jest',
  entry: ['node', 'node_modules/jest/bin/jest.js'],
};
const vitest = {
  framework: 'vitest',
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
  { name: 'Bun', script: 'bun test', entry: ['bun', 'test'], from: 'bun:test', runtimes: ['bun'] },
  { name: 'Deno', script: 'deno test', entry: ['deno', 'test'], isDeno: true, runtimes: ['deno'] },
];

export const variantsOf = (...names) =>
  variants.filter(({ framework }) => names.includes(framework));

function sources({ from, isDeno }, number) {
  const isModule = from || isDeno;
  const declare = isDeno ? 'Deno.test' : from ? 'test' : 'it';
  const head = from ? `import { test } from '${from}';\n` : '';
  const load = isModule
    ? "import { total } from './sum.js';"
    : "const { total } = require('./sum.js');";
  return {
    'sum.js': `${isModule ? 'export const ' : 'exports.'}total = ${number} + 1;\n`,
    'sum.test.js': `${head}${load}
${declare}('adds one to ${number}', () => {
  if (total !== ${number + 1}) throw new Error('wrong');
});
`,
  };
}

/** `project.edit()` changes both files, and returns the test's new title. */
export async function createOneTest(variant) {
  const { script, from, isDeno, toolkit, runtimes } = variant;
  const manifest = isDeno
    ? { 'deno.json': { tasks: { test: script } } }
    : { 'package.json': { type: from && 'module', scripts: { test: script } } };
  const project = await createProject(
    { ...manifest, ...sources(variant, 0) },
    { toolkit, runtimes },
  );
  let edits = 0;
  return Object.assign(project, {
    file: 'sum.test.js',
    direct: [...variant.entry, 'sum.test.js'],
    edit() {
      project.write(sources(variant, ++edits));
      return `adds one to ${edits}`;
    },
  });
}

export async function startDirectly(project) {
  const [command, ...args] = project.direct;
  const { code, stderr } = await project.spawn(command, args).done;
  assert.equal(code, 0, stderr);
}
