// A Next.js application under next/jest, with jsdom and Testing Library.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createProject } from '../lib/project.mjs';
import { assertSameVerdicts } from '../lib/stack.mjs';
import { startWarmServer } from '../lib/warm.mjs';

const paths = (folder) => ({
  compilerOptions: { paths: { '@prices': [`./${folder}/prices.ts`] } },
});
const FILES = {
  'package.json': { scripts: { test: 'jest' } },
  'tsconfig.json': { extends: './tsconfig.base.json', compilerOptions: { jsx: 'react-jsx' } },
  'tsconfig.base.json': paths('lib'),
  'jest.config.js':
    "module.exports = require('next/jest')({ dir: './' })({ testEnvironment: 'jsdom' });",
  '.env.test': 'NEXT_PUBLIC_CURRENCY=EUR',
  'lib/prices.ts': 'export const total = (count: number): number => count * 3;',
  'sale/prices.ts': 'export const total = (count: number): number => count * 2;',
  'app/basket.module.css': '.total { font-weight: bold; }',
  'app/basket.tsx': `'use client';
    import { useState } from 'react';
    import { total } from '@prices';
    import styles from './basket.module.css';
    export default function Basket() {
      const [count, setCount] = useState(0);
      return <main>
        <button type="button" onClick={() => setCount(count + 1)}>Add</button>
        <output className={styles.total}>{total(count)} {process.env.NEXT_PUBLIC_CURRENCY}</output>
      </main>;
    }`,
  'app/api/total/route.ts': `import { total } from '@prices';
    export const GET = (request: Request) =>
      Response.json(total(Number(new URL(request.url).searchParams.get('count'))));`,
  '__tests__/basket.test.tsx': `import { fireEvent, render, screen } from '@testing-library/react';
    import Basket from '../app/basket';
    describe('Basket', () => {
      beforeEach(() => { render(<Basket />); });
      it('adds an item', () => {
        fireEvent.click(screen.getByText('Add'));
        expect(document.querySelector('.total')?.textContent).toBe('3 EUR');
      });
      it('removes an item', () => { fireEvent.click(screen.getByText('Remove')); });
      it.todo('checks out');
    });`,
  'app/api/total/route.test.ts': `/** @jest-environment node */
    import { GET } from './route';
    test.each([[1, 3], [2, 6]])('%i cost %i', async (count, price) => {
      expect(await GET(new Request('http://localhost/?count=' + count)).json()).toBe(price);
    });`,
};

test('Next.js has the verdicts of its own command, also in a warm runner', async () => {
  await using project = await createProject(FILES, { toolkit: 'next' });
  const { verdicts } = await assertSameVerdicts(project, { framework: 'jest' });
  assert.deepEqual(verdicts, [
    'failed __tests__/basket.test.tsx > Basket > removes an item',
    'passed __tests__/basket.test.tsx > Basket > adds an item',
    'passed app/api/total/route.test.ts > 1 cost 3',
    'passed app/api/total/route.test.ts > 2 cost 6',
    'todo __tests__/basket.test.tsx > Basket > checks out',
  ]);

  await using server = await startWarmServer(project);
  const after = async (files) => {
    project.write(files);
    const run = await server.again('__tests__/basket.test.tsx');
    return [run.verdicts.find((line) => line.endsWith('adds an item')).split(' ')[0], run.isWarm];
  };
  assert.deepEqual(await after({}), ['passed', false]);
  assert.deepEqual(await after({ 'lib/prices.ts': FILES['sale/prices.ts'] }), ['failed', true]);
  assert.deepEqual(await after({ 'lib/prices.ts': FILES['lib/prices.ts'] }), ['passed', true]);
  // Next has another process read this file for it.
  assert.deepEqual(await after({ 'tsconfig.base.json': paths('sale') }), ['failed', false]);
});
