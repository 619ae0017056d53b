// A NestJS application under ts-jest, whose injection rests on the types that TypeScript emits.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createProject } from '../lib/project.mjs';
import { assertSameVerdicts } from '../lib/stack.mjs';
import { startWarmServer } from '../lib/warm.mjs';

const FILES = {
  'package.json': {
    scripts: { test: 'jest' },
    jest: {
      rootDir: 'src',
      testRegex: '\\.spec\\.ts$',
      transform: { '\\.ts$': 'ts-jest' },
      moduleFileExtensions: ['js', 'json', 'ts'],
    },
  },
  'tsconfig.json': {
    compilerOptions: {
      module: 'commonjs',
      target: 'es2022',
      emitDecoratorMetadata: true,
      experimentalDecorators: true,
      skipLibCheck: true,
      types: ['jest', 'node'],
    },
  },
  'src/stock.service.ts': `import { Injectable } from '@nestjs/common';
    @Injectable()
    export class StockService {
      count(item: string) { return item === 'nails' ? 12 : 0; }
    }`,
  'src/stock.controller.ts': `import { Controller, Get, NotFoundException, Param } from '@nestjs/common';
    import { StockService } from './stock.service';
    @Controller('stock')
    export class StockController {
      constructor(private readonly stock: StockService) {}
      @Get(':item')
      find(@Param('item') item: string): number {
        if (!this.stock.count(item)) throw new NotFoundException();
        return this.stock.count(item);
      }
    }`,
  'src/stock.controller.spec.ts': `import { Test } from '@nestjs/testing';
    import { StockController } from './stock.controller';
    import { StockService } from './stock.service';
    describe(StockController.name, () => {
      let controller: StockController;
      beforeEach(async () => {
        const parts = { controllers: [StockController], providers: [StockService] };
        controller = (await Test.createTestingModule(parts).compile()).get(StockController);
      });
      it('counts', () => expect(controller.find('nails')).toBe(12));
      it('finds glue', () => expect(controller.find('glue')).toBe(1));
      it.skip('orders more', () => {});
    });`,
  // It belongs to another config.
  'test/app.e2e-spec.ts': "it('serves', () => {});",
};

test('NestJS has the verdicts of its own command, also in a warm runner', async () => {
  await using project = await createProject(FILES, { toolkit: 'nest' });
  const { verdicts } = await assertSameVerdicts(project, { framework: 'jest' });
  assert.deepEqual(verdicts, [
    'failed src/stock.controller.spec.ts > StockController > finds glue',
    'passed src/stock.controller.spec.ts > StockController > counts',
    'skipped src/stock.controller.spec.ts > StockController > orders more',
  ]);

  await using server = await startWarmServer(project);
  const withCount = async (count) => {
    project.write({ 'src/stock.service.ts': FILES['src/stock.service.ts'].replace('12', count) });
    const run = await server.again('src/stock.controller.spec.ts');
    const [typeError] = /TS\d+/.exec(JSON.stringify(run.events)) ?? [];
    const verdict = run.verdicts.find((line) => line.endsWith('counts'))?.split(' ')[0];
    assert.doesNotMatch(run.log, /ends|anew/);
    return [typeError ?? verdict, run.isWarm];
  };
  assert.deepEqual(await withCount('12'), ['passed', false]);
  assert.deepEqual(await withCount('13'), ['failed', true]);
  // The error is in the controller, which has not changed.
  assert.deepEqual(await withCount("'many'"), ['TS2322', true]);
  assert.deepEqual(await withCount('12'), ['passed', true]);
});
