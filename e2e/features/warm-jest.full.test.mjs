// What a warm Jest keeps between runs never changes a verdict.
import assert from 'node:assert/strict';
import { appendFileSync, existsSync, rmSync } from 'node:fs';
import { describe, test } from 'node:test';
import { sideBySide } from '../lib/project.mjs';
import { createRunProject, variantsOf } from '../lib/running.mjs';
import { startWarmServer } from '../lib/warm.mjs';

const JEST = { framework: 'jest', toolkit: 'current' };
const WITH_TRANSFORMERS = { framework: 'jest', toolkit: 'transformers' };

/** Writes these files, where null deletes one. */
function edit(project, files) {
  for (const [name, text] of Object.entries(files)) {
    if (text === null) rmSync(project.path(name));
    else project.write({ [name]: text });
  }
}

describe('a warm Jest', sideBySide, () => {
  test("gives ts-jest's type errors as a new process does", async () => {
    const script = (name) => `const own = 1; test('${name}', () => { own; });`;
    await using project = await createRunProject(WITH_TRANSFORMERS, {
      'jest.config.json': { preset: 'ts-jest', cacheDirectory: '<rootDir>/../jest-cache' },
      'tsconfig.json': { extends: './base.json', include: ['src'] },
      'base.json': {
        compilerOptions: {
          lib: ['es5'],
          types: [],
          resolveJsonModule: true,
          esModuleInterop: true,
        },
      },
      'src/globals.d.ts':
        'declare const test: any; declare const expect: any; type Count = number; interface Options {}',
      'src/shape.ts': 'export type Shape = number;',
      'src/data.json': '{ "n": 1 }',
      'src/n.ts': "import type { Shape } from './shape'; export const n: Shape = 1;",
      'src/loads.ts': "import type {} from 'extra';",
      'node_modules/extra/index.d.ts': 'export {}; declare global { type Extra = number; }',
      'src/a.test.ts': `import { n } from './n'; import data from './data.json';
        const same = (x) => x; const options: Options = {};
        test('a', () => { const all: [Count, Extra, number] = [n, 1, data.n]; expect(same(all[0])).toBe(1); });`,
      'src/b.test.ts': script('b'),
      'src/c.test.ts': script('c'),
    });
    await using server = await startWarmServer(project);
    const outcomeOf = ({ verdicts, events }) =>
      /TS\d+/.exec(JSON.stringify(events))?.[0] ?? verdicts.join();
    assert.equal(outcomeOf(await server.again('src/a.test.ts')), 'passed a');

    const replaced = (name, old, text) => ({ [name]: project.read(name).replace(old, text) });
    let touches = 0;
    // Each is an edit, its outcome, and whether the language service outlasts it.
    for (const [files, outcome, isKept] of [
      [replaced('src/n.ts', '= 1', '= 2'), 'failed a', true],
      [replaced('src/n.ts', '= 1', "= 'one'"), 'TS2322', true],
      [replaced('src/a.test.ts', '[n, 1', '[n, missing'), 'TS2304', true],
      [replaced('src/shape.ts', 'number', 'string'), 'TS2322', true],
      [replaced('src/globals.d.ts', 'Count = number', 'Count = string'), 'TS2322', true],
      [{ 'src/data.json': '{ "n": "one" }' }, 'TS2322', true],
      [replaced('node_modules/extra/index.d.ts', 'number', 'string'), 'TS2322', true],
      [{ 'src/loads.ts': 'export {};' }, 'TS2552', false],
      [{ 'src/shape.ts': null }, 'TS2307', false],
      [{ 'src/more.d.ts': 'interface Options { needed: 1 }' }, 'TS2741', false],
      [replaced('base.json', '"types"', '"noImplicitAny": true, "types"'), 'TS7006', false],
    ]) {
      const textOf = (name) => (existsSync(project.path(name)) ? project.read(name) : null);
      const before = Object.fromEntries(Object.keys(files).map((name) => [name, textOf(name)]));
      for (const [step, expected] of [
        [files, outcome],
        [before, 'passed a'],
      ]) {
        edit(project, step);
        // Jest's cache would hide these edits from a new process too.
        if (step === before || !isKept || files['node_modules/extra/index.d.ts'])
          appendFileSync(project.path('src/a.test.ts'), `\n// ${++touches}`);
        const run = await server.again('src/a.test.ts');
        const about = `${JSON.stringify(step)}\n${run.log}${JSON.stringify(run.events)}`;
        assert.deepEqual([outcomeOf(run), run.isWarm], [expected, true], about);
        if (isKept) assert.doesNotMatch(run.log, /anew/, about);
      }
    }
    // Once a module declares a global, an edit to it reaches the cached tests that do not import it.
    const declaring = (member) =>
      `${project.read('src/loads.ts')} declare global { interface Options { ${member} } }`;
    const [optional, required] = ['needed?: 1', 'needed: 1'].map(declaring);
    edit(project, { 'src/loads.ts': optional });
    appendFileSync(project.path('src/a.test.ts'), '\n// again');
    assert.equal(outcomeOf(await server.again('src/a.test.ts')), 'passed a');
    edit(project, { 'src/loads.ts': required });
    assert.equal(outcomeOf(await server.again('src/a.test.ts')), 'TS2741');

    // These two declare the same global, and so cannot be in one program.
    for (const name of ['b', 'c', 'b'])
      assert.equal(outcomeOf(await server.again(`src/${name}.test.ts`)), `passed ${name}`);
  });

  test("shows ts-jest's plugins the present types", async () => {
    const options = { astTransformers: { before: ['./plugin.js'] } };
    await using project = await createRunProject(WITH_TRANSFORMERS, {
      'jest.config.json': { transform: { ts$: ['ts-jest', options] }, cache: false },
      'tsconfig.json': { compilerOptions: { lib: ['es5'], types: [], esModuleInterop: true } },
      'plugin.js': `const ts = require('typescript');
        module.exports = { name: 'plugin', version: 1, factory: ({ program }) => (context) => {
          const [{ type }] = program.getSourceFile(__dirname + '/shape.ts').statements;
          const visit = (node) => ts.isStringLiteral(node) && node.text === 'TYPE'
            ? ts.factory.createStringLiteral(ts.tokenToString(type.kind))
            : ts.visitEachChild(node, visit, context);
          return visit;
        } };`,
      'shape.ts': 'export type Shape = number;',
      'a.test.ts':
        "declare const test: any, expect: any; test('a', () => expect('TYPE').toBe('number'));",
    });
    await using server = await startWarmServer(project);
    assert.deepEqual((await server.again('a.test.ts')).verdicts, ['passed a']);
    edit(project, { 'shape.ts': 'export type Shape = string;' });
    const { verdicts, isWarm } = await server.again('a.test.ts');
    assert.deepEqual([verdicts, isWarm], [['failed a'], true]);
  });

  test("sends a package's dynamic import to the present sandbox", async () => {
    const command = 'node --experimental-vm-modules node_modules/jest/bin/jest.js';
    await using project = await createRunProject(JEST, {
      'package.json': { scripts: { test: command } },
      'node_modules/loader/index.js': 'module.exports = (path) => import(path);',
      'word.mjs': "export default 'old';",
      'a.test.js':
        "it('a', async () => ran((await require('loader')(__dirname + '/word.mjs')).default));",
    });
    await using server = await startWarmServer(project);
    await server.again();
    edit(project, { 'word.mjs': "export default 'new';" });
    await server.runner();
    assert.deepEqual(project.takeRan(), ['new', 'old']);
  });

  for (const variant of variantsOf('jest')) {
    test(`runs each module anew from its kept code: ${variant.name}`, async () => {
      const module = (text) =>
        `let runs = 0; module.exports = () => new Error('${text}' + runs++);`;
      await using project = await createRunProject(variant, {
        'node_modules/kept/index.js': module('old'),
        'a.test.js': `it('a', () => {
          const error = require('kept')();
          assert.ok(error instanceof Error);
          const made = () => new (require('node:vm').Script)('1', { filename: 'node_modules/x' });
          assert.notEqual(made(), made());
          ran(error.message + /index.js(:\\d+:\\d+)/.exec(error.stack)[1]);
        });`,
      });
      await using server = await startWarmServer(project);
      await project.jtr('run');
      const cold = project.takeRan();
      assert.match(cold[0], /^old0:1:/);
      await server.again();
      await server.runner();
      assert.deepEqual(project.takeRan(), [...cold, ...cold]);
      edit(project, { 'node_modules/kept/index.js': module('new') });
      await server.runner();
      assert.deepEqual(project.takeRan(), [cold[0].replace('old', 'new')]);
      edit(project, { 'node_modules/kept/index.js': 'let let;' });
      const broken = await server.again();
      assert.deepEqual([broken.verdicts, broken.isWarm], [['failed a'], true]);
    });
  }

  test("lasts while its config's commands give the same answers", async () => {
    await using project = await createRunProject(JEST, {
      'a.test.js': "it('a', () => ran(word));",
      'jest.config.js': `process.on('unhandledRejection', () => {});
        module.exports = { globals: { word: String(require('node:child_process').execSync('cat word')) } };`,
      word: 'old',
    });
    await using server = await startWarmServer(project);
    await server.again();
    await server.runner();
    edit(project, { word: 'new' });
    assert.match((await server.again()).log, /the output of `cat word` changed/);
    assert.deepEqual(project.takeRan(), ['new', 'old', 'old']);

    for (const [code, reason] of [
      ["require('node:child_process').execSync('true')", /started a process/],
      ["process.on('exit', () => {})", /a listener for exit/],
    ]) {
      edit(project, { 'jest.config.js': `${code}; module.exports = { globals: { word: '' } };` });
      assert.match((await server.again()).log, reason);
    }
  });

  test("outlasts an edit to a module's asset, unless its transformer remembers that", async () => {
    await using project = await createRunProject(JEST, {
      'jest.config.json': {
        transform: { inline$: './transformer.js' },
        moduleFileExtensions: ['js', 'inline'],
      },
      'transformer.js': `const texts = {};
        exports.process = (source) => {
          const name = JSON.parse(source);
          if (name === 'read.txt' || !texts[name]) texts[name] = require('node:fs').readFileSync(name, 'utf8');
          return { code: 'module.exports = ' + JSON.stringify(texts[name]) };
        };`,
      'read.inline': '"read.txt"',
      'kept.inline': '"kept.txt"',
      'read.txt': 'old',
      'kept.txt': 'old',
      'a.test.js': "it('a', () => ran([require('./read.inline'), require('./kept.inline')]));",
    });
    await using server = await startWarmServer(project);
    await server.again();
    for (const text of ['new', 'newer']) {
      edit(project, { 'read.txt': text });
      await server.runner();
    }
    edit(project, { 'kept.txt': 'new' });
    assert.match((await server.again()).log, /kept.txt changed/);
    assert.deepEqual(project.takeRan(), ['new,old', 'newer,new', 'newer,old', 'old,old']);
  });

  test("measures the config's coverage only when all files run", async () => {
    await using project = await createRunProject(JEST, {
      'jest.config.json': {
        collectCoverage: true,
        coverageThreshold: { global: { functions: 100 } },
      },
      'half.js': 'exports.used = () => 1; exports.unused = () => 2;',
      'a.test.js': "it('a', () => { require('./half').used(); });",
      'b.test.js': "it('b', () => {});",
    });
    await using server = await startWarmServer(project);
    await server.again();
    await server.runner();
    assert.ok(!existsSync(project.path('coverage')));
    const whole = await server.run({});
    assert.match(JSON.stringify(whole.events), /threshold/);
    assert.ok(existsSync(project.path('coverage')));
    await server.runner();
  });

  test('stays warm under a loader and a file of variables', async () => {
    const config = (word) =>
      `const word: string = '${word}'; module.exports = { globals: { word } };`;
    await using project = await createRunProject(JEST, {
      'package.json': {
        scripts: { test: 'node --import tsx --env-file=words node_modules/jest/bin/jest.js' },
      },
      'jest.config.js': "module.exports = require('./config.ts');",
      'config.ts': config('old'),
      words: 'WORD=old',
      'a.test.js': "it('a', () => ran([word, process.env.WORD]));",
    });
    await using server = await startWarmServer(project);
    await server.again();
    for (const files of [{ 'config.ts': config('new') }, { words: 'WORD=new' }]) {
      await server.runner();
      edit(project, files);
      await server.again();
    }
    assert.deepEqual(project.takeRan(), ['new,new', 'new,old', 'new,old', 'old,old', 'old,old']);
  });

  test('runs a few files itself that are slow only in a new worker', async () => {
    const file = "it('a', () => ran(process.pid));";
    await using project = await createRunProject(JEST, {
      'jest.config.json': { maxWorkers: 2, transform: { js$: './transformer.js' }, cache: false },
      // Jest takes a file for slow after a second.
      'transformer.js': `let isLoaded = false;
        exports.process = (code) => {
          if (!isLoaded) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1100);
          isLoaded = true;
          return { code };
        };`,
      'a.test.js': file,
      'b.test.js': file,
    });
    await using server = await startWarmServer(project);
    await server.again('.');
    const workers = project.takeRan();
    const runner = String(await server.runner('.'));
    assert.ok(!workers.includes(runner));
    assert.deepEqual(project.takeRan(), [runner, runner]);
  });
});
