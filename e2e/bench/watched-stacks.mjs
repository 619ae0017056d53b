// A small project of each stack. Its `saved` module holds a number, and its test writes that number
// to the file that $SEEN names, and fails if it is odd.
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

const REPORT = 'writeFileSync(process.env.SEEN as string, String(seen));';
const checks = `${REPORT.replace(' as string', '')}\n  expect(seen % 2).toBe(0);`;

const vitestProject = { type: 'module', scripts: { test: 'vitest run' } };
const stockModule = (number) => `export const stock = ${number};\n`;
const vitestFile = (imports, seen) => `import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
${imports}

test('the stock comes in pairs', () => {
  const seen = ${seen};
  ${checks}
});
`;
const STOCK_IMPORT = "import { stock } from './stock.js';";
const plainVitest = { own: ['vitest', '--watch'], saved: 'stock.js', text: stockModule };

const unitModule = (module) =>
  times(
    20,
    (n) => `export const scale${module}by${n} = <Unit>(amounts: [number, Unit][]): number[] =>
  amounts.map(([amount]) => amount * ${n});\n`,
  ).join('');

const expressFiles = (script, head) => ({
  'package.json': { scripts: { test: script } },
  'app.js': `const express = require('express');
const { stock } = require('./stock.js');
module.exports = express().set('stock', stock);
`,
  'test/app.test.js': `${head}const assert = require('node:assert');
const { writeFileSync } = require('node:fs');
const request = require('supertest');
const app = require('../app.js');

it('the stock comes in pairs', () => {
  const seen = request.agent(app) && app.get('stock');
  writeFileSync(process.env.SEEN, String(seen));
  assert.equal(seen % 2, 0);
});
`,
});
const express = { toolkit: 'express', saved: 'stock.js', text: (n) => `exports.stock = ${n};\n` };

/**
 * - `own`: the framework's command for watching. `targets`: jtr's.
 * - `borrowed`: packages of other toolkits, as `{ name: toolkit }`.
 */
export const stacks = {
  vue: {
    toolkit: 'vue',
    own: ['vitest', '--watch'],
    saved: 'Stock.vue',
    text: (number) => `<template><output>${number}</output></template>\n`,
    files: {
      'package.json': vitestProject,
      'vite.config.js': `import vue from '@vitejs/plugin-vue';
export default { plugins: [vue()], test: { environment: 'jsdom' } };
`,
      'Stock.test.js': vitestFile(
        "import { mount } from '@vue/test-utils';\nimport Stock from './Stock.vue';",
        "Number(mount(Stock).get('output').text())",
      ),
    },
  },
  'beside-browser': {
    ...plainVitest,
    toolkit: 'browser',
    own: ['vitest', '--watch', '--project=node'],
    targets: ['stock.test.js'],
    files: {
      'package.json': vitestProject,
      'vitest.config.js': `import { playwright } from '@vitest/browser-playwright';
const browser = { enabled: true, provider: playwright(), instances: [{ browser: 'chromium' }] };
const projects = [
  { test: { name: 'node', include: ['stock.test.js'] } },
  { test: { name: 'page', include: ['page.test.js'], browser } },
];
export default { test: { projects } };
`,
      'stock.test.js': vitestFile(STOCK_IMPORT, 'stock'),
      'page.test.js': "import { test } from 'vitest';\ntest('has a page', () => document.body);\n",
    },
  },
  'coverage-and-types': {
    ...plainVitest,
    toolkit: 'current',
    borrowed: { typescript: 'transformers' },
    files: {
      'package.json': vitestProject,
      'tsconfig.json': { compilerOptions: { strict: true } },
      'vitest.config.js':
        'export default { test: { typecheck: { enabled: true }, coverage: { enabled: true } } };\n',
      'stock.test.js': vitestFile(STOCK_IMPORT, 'stock'),
    },
  },
  'many-modules': {
    ...plainVitest,
    toolkit: 'vue',
    files: {
      'package.json': vitestProject,
      ...Object.fromEntries(times(400, (n) => [`units/unit${n}.ts`, unitModule(n)])),
      'units/index.ts': times(400, (n) => `export * from './unit${n}.ts';\n`).join(''),
      'stock.test.js': vitestFile(`import './units/index.ts';\n${STOCK_IMPORT}`, 'stock'),
    },
  },
  next: {
    toolkit: 'next',
    own: ['jest', '--watchAll'],
    saved: 'app/page.tsx',
    text: (number) =>
      `export default function Stock() {\n  return <output>${number}</output>;\n}\n`,
    files: {
      'package.json': { scripts: { test: 'jest' } },
      'tsconfig.json': { compilerOptions: { jsx: 'react-jsx' } },
      'jest.config.js': `const nextJest = require('next/jest');
module.exports = nextJest({ dir: __dirname })({ testEnvironment: 'jsdom' });
`,
      'page.test.tsx': `import { writeFileSync } from 'node:fs';
import { render } from '@testing-library/react';
import Stock from './app/page';

test('the stock comes in pairs', () => {
  const seen = Number(render(<Stock />).container.textContent);
  ${checks}
});
`,
    },
  },
  'ts-jest': {
    toolkit: 'transformers',
    own: ['jest', '--watchAll'],
    saved: 'stock.ts',
    text: (number) => `export const stock: number = ${number};\n`,
    files: {
      'package.json': { scripts: { test: 'jest' }, jest: { preset: 'ts-jest' } },
      'tsconfig.json': {
        compilerOptions: { target: 'es2022', module: 'commonjs', skipLibCheck: true },
      },
      'stock.test.ts': `import { writeFileSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { stock as seen } from './stock';

test('the stock comes in pairs', () => {
  ${REPORT}
  expect(seen % 2).toBe(0);
});
`,
    },
  },
  mocha: { ...express, own: ['mocha', '--watch'], files: expressFiles('mocha', '') },
  node: {
    ...express,
    own: ['node', '--test', '--watch'],
    targets: ['test/app.test.js'],
    files: expressFiles('node --test', "const { it } = require('node:test');\n"),
  },
};
