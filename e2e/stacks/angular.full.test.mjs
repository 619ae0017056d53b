// Angular's unit-test builder, in the Angular CLI and in Nx. Each run is a build, so they are few.
import assert from 'node:assert/strict';
import { chmodSync } from 'node:fs';
import { describe, test } from 'node:test';
import { launchOptions } from '../lib/browser.mjs';
import { attach } from '../lib/debugger.mjs';
import { eventsOf, leafTestsOf, outputsOf, resultOf, statusesOf } from '../lib/output.mjs';
import { createProject, sideBySide } from '../lib/project.mjs';
import { assertSameVerdicts, verdictsOf } from '../lib/stack.mjs';
import { startWatch } from '../lib/watch.mjs';

const BUILDER = '@angular/build:unit-test';
const CART = 'src/cart/cart.spec.ts';
const PRICE = 'src/price.spec.ts';

const TSCONFIG = {
  compilerOptions: {
    target: 'ES2022',
    module: 'preserve',
    skipLibCheck: true,
    experimentalDecorators: true,
    types: ['vitest/globals'],
  },
  include: ['**/*.ts'],
};

const buildOf = (root, key = 'builder') => ({
  [key]: '@angular/build:application',
  options: { browser: `${root}src/main.ts`, tsConfig: `${root}tsconfig.spec.json` },
  configurations: { development: {} },
});

const projectOf = (root, test = {}) => ({
  projectType: 'application',
  root,
  architect: { build: buildOf(root), test: { builder: BUILDER, ...test } },
});

const workspaceOf = (projects) => ({ version: 1, cli: { analytics: false }, projects });

const SOURCES = {
  'tsconfig.spec.json': TSCONFIG,
  'src/main.ts': 'export {};',
  'src/price.ts': `export function gross(net: number): number {
  if (net < 0) {
    throw new Error('negative');
  }
  return net * 2;
}
`,
  [PRICE]: `import { expect, it } from 'vitest';
import { gross } from './price';
it('doubles', () => {
  const answer: number = gross(21);
  debugger;
  expect(answer).toBe(42);
});
`,
  'src/cart/cart.ts': `import { Component } from '@angular/core';
@Component({ selector: 'app-cart', templateUrl: 'cart.html', styleUrls: ['cart.scss'] })
export class Cart {
  count = 2;
}
`,
  'src/cart/cart.html': '<p>{{ count }} items</p>',
  'src/cart/cart.scss': "@use '../colours';\np { color: colours.$text; }",
  'src/_colours.scss': '$text: red;',
  [CART]: `import { TestBed } from '@angular/core/testing';
import { Cart } from './cart';

async function render(): Promise<string> {
  const fixture = TestBed.createComponent(Cart);
  await fixture.whenStable();
  return fixture.nativeElement.textContent;
}

describe('Cart', () => {
  it('counts', async () => {
    console.log('counting');
    expect(await render()).toBe('2 items');
  });
  it('is empty', async () => {
    expect(await render()).toBe('0 items');
  });
  it.each([1, 2])('holds %i', (count) => expect(count).toBeLessThan(3));
  it.skip('ships', () => {});
});
`,
};

const manifestOf = (test) => ({
  scripts: { test },
  devDependencies: { '@angular/cli': '*', vitest: '*' },
});

const APP = {
  ...SOURCES,
  'package.json': manifestOf('ng test'),
  'angular.json': workspaceOf({ app: projectOf('') }),
  'outside.spec.ts': "import { it } from 'vitest'; it('is outside the source root', () => {});",
};

async function createWorkspace(files) {
  const project = await createProject(files, { toolkit: 'angular' });
  // Neither tool may call home.
  Object.assign(project.env, { NG_CLI_ANALYTICS: 'false', NX_NO_CLOUD: 'true', DO_NOT_TRACK: '1' });
  return project;
}

const within = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]));

/** A builder of the project's own that, like Karma's, watches unless it is told not to. */
const localBuilder = (name, run) =>
  within('builders', {
    'package.json': { builders: 'builders.json' },
    'builders.json': {
      builders: {
        [name]: { implementation: './run.js', schema: './schema.json', description: name },
      },
    },
    'schema.json': { type: 'object', properties: { watch: { type: 'boolean', default: true } } },
    'run.js': `exports.default = require('@angular-devkit/architect').createBuilder(${run});`,
  });

async function listedFiles(project, ...args) {
  const { lines } = await project.jtr('list', '--json', ...args);
  return lines.map(({ file }) => file).sort();
}

describe('the Angular CLI', sideBySide, () => {
  test('gives the verdicts of `ng test`, with failures at their source lines', async () => {
    await using project = await createWorkspace(APP);
    const run = await assertSameVerdicts(project, { framework: 'angular' });
    assert.equal(run.verdicts.length, leafTestsOf(await project.jtr('list', '--json')).length);
    const [failure] = resultOf(run, 'is empty').failures;
    assert.deepEqual([failure.file, failure.line], [CART, 16]);
    assert.match(failure.actual, /2 items/);
    assert.equal(outputsOf(run, 'counts'), 'counting\n');
  });

  test("runs one test, with its coverage and the target's own reporters", async () => {
    const options = { reporters: [['junit', { outputFile: 'report.xml' }]] };
    await using project = await createWorkspace({
      ...APP,
      'angular.json': workspaceOf({ app: projectOf('', { options }) }),
      'src/price.test.ts': "it('is not built', () => { const wrong: number = ''; });",
    });
    const run = await project.jtr('run', '--json', '--coverage', `${CART}:11`, PRICE);
    assert.deepEqual(statusesOf(run), { 'Cart > counts': 'passed', doubles: 'passed' }, run.stdout);
    assert.equal(run.code, 0);
    assert.match(project.read('report.xml'), /name="doubles"/);
    const { files } = eventsOf(run, 'coverage')[0];
    assert.deepEqual(
      files.map(({ file }) => file),
      ['src/cart/cart.html', 'src/cart/cart.ts', 'src/price.ts'],
    );
    assert.deepEqual(files.at(-1).uncoveredLines, [3]);
  });

  test('runs one test in a browser, with zone.js', async () => {
    const app = projectOf('');
    app.architect.build.options.polyfills = ['zone.js'];
    const { executablePath, args } = JSON.parse(launchOptions);
    await using project = await createWorkspace({
      ...APP,
      'package.json': manifestOf('ng test --browsers ChromiumHeadless'),
      'angular.json': workspaceOf({ app }),
      browser: `#!/bin/sh\nexec '${[executablePath, ...args].join("' '")}' "$@"`,
      [PRICE]: `declare const Zone: any;
it('twin', () => expect(1).toBe(2));
it('twin', () => expect(navigator.userAgent + Zone.root.name).toMatch(/Chrome.*<root>/));`,
    });
    chmodSync(project.path('browser'), 0o755);
    const env = { CHROME_BIN: project.path('browser') };
    const run = await project.jtr('run', '--json', `${PRICE}:3`, CART, { env });
    assert.equal(resultOf(run, 'twin').status, 'passed', run.stdout);
    assert.equal(resultOf(run, 'is empty').failures[0].line, 16);
    assert.deepEqual([eventsOf(run, 'error'), eventsOf(run, 'notice'), run.code], [[], [], 1]);
  });

  test("a run fails for the target's own coverage thresholds, as `ng test` does", async () => {
    const options = { coverage: true, coverageThresholds: { lines: 100 }, exclude: ['cart/**'] };
    await using project = await createWorkspace({
      ...APP,
      'angular.json': workspaceOf({ app: projectOf('', { options }) }),
    });
    const run = await project.jtr('run');
    assert.match(run.stdout, /threshold/);
    assert.equal(run.code, 1);
  });

  test('a test file that does not compile costs no other file its verdicts', async () => {
    await using project = await createWorkspace({
      ...APP,
      [CART]: "it('is broken', () => {\n  const wrong: number = '';\n});",
    });
    const run = await project.jtr('run', '--json');
    assert.deepEqual(statusesOf(run), { 'is broken': 'errored', doubles: 'passed' }, run.stdout);
    const [failure] = eventsOf(run, 'error')[0].failures;
    assert.deepEqual([run.code, failure.file, failure.line], [1, CART, 2]);
    assert.match(failure.message, /^TS2322: /);
  });

  test('a template, a style sheet and a set-up file affect the tests that use them', async () => {
    const options = { setupFiles: ['src/setup.ts'] };
    await using project = await createWorkspace({
      ...APP,
      'angular.json': workspaceOf({ app: projectOf('', { options }) }),
      'src/setup.ts': "import './price';",
    });
    for (const path of ['src/cart/cart.html', 'src/cart/cart.scss', 'src/_colours.scss'])
      assert.deepEqual(await listedFiles(project, '--related', path), [CART], path);
    for (const path of ['src/price.ts', 'angular.json', 'tsconfig.spec.json'])
      assert.deepEqual(await listedFiles(project, '--related', path), [CART, PRICE], path);
  });

  test('a watch runs the tests of an edited template, and shows where one is broken', async () => {
    await using project = await createWorkspace({ ...APP, '.gitignore': '.angular\n' });
    await using watch = startWatch(project);
    assert.equal((await watch.nextRun()).statuses['Cart > is empty'], 'failed');
    project.write({ 'src/cart/cart.html': '\n<p>{{ missing }}</p>' });
    const broken = await watch.nextRun();
    const [failure] = eventsOf(broken, 'error')[0].failures;
    assert.deepEqual([failure.file, failure.line], ['src/cart/cart.html', 2]);
    assert.equal(broken.statuses['Cart > counts'], 'errored');
    assert.equal(broken.statuses.doubles, undefined);
  });

  test('a debugger stops at a line of the source', async () => {
    await using project = await createWorkspace(APP);
    const run = project.start('debug', `${PRICE}:3`);
    const waiting = /debugger at (ws:\S+)/;
    using session = await attach(waiting.exec(await run.waitFor(waiting))[1]);
    const { file, line } = await session.paused();
    assert.match(`${file}:${line}`, /price\.spec\.ts:5$/);
    assert.equal(await session.evaluate('answer'), 42);
    session.post('Debugger.resume');
    assert.match((await run.done).stdout, /1 passed/);
  });

  test("an update of one test keeps the others' snapshots", async () => {
    const snapshots = 'src/__snapshots__/price.spec.ts.snap';
    await using project = await createWorkspace({
      ...APP,
      [PRICE]:
        "it('a', () => expect(1).toMatchSnapshot());\nit('b', () => expect(2).toMatchSnapshot());",
      [snapshots]: '// Vitest Snapshot v1\n\nexports[`a 1`] = `0`;\n\nexports[`b 1`] = `0`;\n',
    });
    const run = await project.jtr('run', '-u', `${PRICE}:1`);
    assert.equal(run.code, 0, run.stdout + run.stderr);
    assert.match(project.read(snapshots), /`a 1`\] = `1`;\s+exports\[`b 1`\] = `0`/);
  });
});

describe('a workspace of several projects', sideBySide, () => {
  const passing = (title) => `it('${title}', () => {});`;
  const admin = {
    options: { include: ['**/*.spec.ts'] },
    defaultConfiguration: 'ci',
    configurations: {
      ci: { include: ['**/*.check.ts', 'admin/src/pages', 'old/one.ts'], exclude: ['old/**'] },
    },
  };
  const shared = { 'tsconfig.spec.json': TSCONFIG, 'src/main.ts': 'export {};' };
  const files = {
    'package.json': manifestOf('ng test'),
    'angular.json': workspaceOf({ shop: projectOf('shop/'), admin: projectOf('admin/', admin) }),
    ...within('shop', { ...shared, 'src/[id]/a.test.ts': passing('shop') }),
    ...within('admin', {
      ...shared,
      'src/a.check.ts': passing('by a glob'),
      'src/pages/a.spec.ts': passing('by its folder'),
      'src/old/one.spec.ts': passing('by its source'),
      'src/old/a.check.ts': passing('excluded'),
      'src/a.spec.ts': passing('not included'),
    }),
  };

  test("each project has the builder's own patterns", async () => {
    await using project = await createWorkspace(files);
    const verified = await project.jtr('list', '--verify');
    assert.equal(verified.code, 0, verified.stdout + verified.stderr);
    assert.deepEqual(verdictsOf(await project.jtr('run', '--json')), [
      'passed admin/src/a.check.ts > by a glob',
      'passed admin/src/old/one.spec.ts > by its source',
      'passed admin/src/pages/a.spec.ts > by its folder',
      'passed shop/src/[id]/a.test.ts > shop',
    ]);
  });

  test('a script can name a project, a target and a configuration', async () => {
    await using project = await createWorkspace(files);
    const listedUnder = (script) => {
      project.write({ 'package.json': manifestOf(script) });
      return listedFiles(project);
    };
    assert.deepEqual(await listedUnder('ng test shop --watch'), ['shop/src/[id]/a.test.ts']);
    assert.deepEqual(await listedUnder('ng test admin --include a.ts'), ['admin/src/a.spec.ts']);
    assert.equal((await listedUnder('ng run admin:test:ci')).length, 3);
    assert.equal((await listedUnder('')).length, 4);
    assert.deepEqual(await listedFiles(project, '--project', 'shop'), ['shop/src/[id]/a.test.ts']);
  });

  test('a project without an affected test is not started', async () => {
    await using project = await createWorkspace({
      ...files,
      'README.md': '',
      'fail.cjs': 'process.exit(3);',
    });
    const env = { NODE_OPTIONS: `--require ${project.path('fail.cjs')}` };
    const run = await project.jtr('run', '--json', '--related', 'README.md', { env });
    assert.equal(run.code, 0, run.stdout);
  });

  test('Karma beside Vitest is refused with a way out, and alone is one test', async () => {
    const old = projectOf('old/', { options: { runner: 'karma' } });
    await using project = await createWorkspace({
      ...files,
      'angular.json': workspaceOf({ shop: projectOf('shop/'), old }),
      'old/src/a.spec.ts': passing('old'),
    });
    const refused = await project.jtr('run', 'old');
    const [, glob] = /Karma runs the tests of old,.* add "(\S+)"/s.exec(refused.stderr);
    project.write({ 'jtr.json': { exclude: [glob] } });
    assert.deepEqual(await listedFiles(project), ['shop/src/[id]/a.test.ts']);

    project.write({ 'jtr.json': {}, 'angular.json': workspaceOf({ old }) });
    assert.deepEqual(await listedFiles(project), ['package.json']);
    const named = await project.jtr('run', 'old/src/a.spec.ts');
    assert.match(named.stderr, /Karma runs the tests of old,.* Run `ng test old`/s);
  });
});

describe("Angular's other builders", sideBySide, () => {
  const builtBy = (builder) => ({
    ...APP,
    'angular.json': workspaceOf({ app: projectOf('', { builder }) }),
  });

  test('Karma is one test, which does not watch', async () => {
    await using project = await createWorkspace({
      ...builtBy('./builders:karma'),
      ...localBuilder('karma', 'async ({ watch }) => ({ success: !watch })'),
    });
    const run = await project.jtr('run', '--json');
    assert.deepEqual(verdictsOf(run), ['passed package.json > test'], run.stdout);
  });
});

describe('Nx', sideBySide, () => {
  for (const executor of [BUILDER, '@nx/angular:unit-test']) {
    test(`runs a target of ${executor}`, async () => {
      const options = { exclude: ['{projectRoot}/src/price.spec.ts'] };
      await using project = await createWorkspace({
        'package.json': manifestOf('nx run-many -t test'),
        'nx.json': { analytics: false, targetDefaults: { [executor]: { cache: true, options } } },
        '.gitignore': 'node_modules\n.nx\n.angular\n',
        ...within('apps/shop', SOURCES),
        'apps/shop/project.json': {
          name: 'web-shop',
          projectType: 'application',
          sourceRoot: 'apps/shop/src',
          targets: { build: buildOf('apps/shop/', 'executor'), test: { executor } },
        },
      });
      Object.assign(project.env, { NX_DAEMON: 'false', NX_ISOLATE_PLUGINS: 'false' });
      assert.deepEqual(await listedFiles(project, '--project', 'web-shop'), [`apps/shop/${CART}`]);
      if (executor === BUILDER) {
        await assertSameVerdicts(project, { framework: 'angular', command: 'nx test web-shop' });
      } else {
        const run = await project.jtr('run', '--json', `apps/shop/${CART}:11`);
        assert.deepEqual(
          [run.code, statusesOf(run)],
          [0, { 'Cart > counts': 'passed' }],
          run.stdout,
        );
      }
    });
  }
});
