// What a watch runs first, and what it leaves until it is asked.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { eventsOf } from '../lib/output.mjs';
import { createProject, sideBySide } from '../lib/project.mjs';
import { startServer, verdictsOf } from '../lib/server.mjs';
import { startWatch } from '../lib/watch.mjs';

const unitTest = (from) =>
  `require('${from}');\nrequire('node:test').test(require('node:path').basename(__filename), () => {});\n`;
const endToEndTest = (title) => `const { test } = require('@playwright/test');
require('./helper.js');
test('${title}', () => {});
`;

const createApplication = () =>
  createProject(
    {
      'package.json': {
        scripts: {
          test: 'npm run test:unit && npm run test:e2e',
          'test:unit': 'node --test src/*.test.js',
          'test:e2e': 'playwright test',
        },
      },
      '.gitignore': 'node_modules\ntest-results\n',
      'playwright.config.js': `module.exports = { testDir: 'e2e', webServer: {
        command: 'node src/server.js', wait: { stdout: /up/ } } };`,
      'src/server.js': "require('./cart.js'); console.log('up'); setInterval(() => {}, 1000);",
      'src/cart.js': 'exports.price = 1;',
      'src/cart.test.js': unitTest('./cart.js'),
      'e2e/helper.js': '',
      'e2e/buy.spec.js': endToEndTest('buys'),
    },
    { toolkit: 'current' },
  );

describe('a watch', sideBySide, () => {
  test('runs first the file that is nearest to the change', async () => {
    const others = ['a', 'b', 'c'].map((name) => [`${name}.test.js`, unitTest('./zone.js')]);
    await using project = await createProject({
      'package.json': { scripts: { test: 'node --test' } },
      'zone.js': '',
      'zone.test.js': unitTest('./zone.js'),
      ...Object.fromEntries(others),
    });
    await using watch = startWatch(project);
    await watch.nextRun();
    project.write({ 'zone.js': '// edited' });
    const { order } = await watch.nextRun();
    assert.deepEqual([order[0], order.length], ['zone.test.js', 4]);
  });

  test('leaves end-to-end tests due, unless their own files change', async () => {
    await using project = await createApplication();
    await using watch = startWatch(project);
    const nextDue = async () => (await watch.nextEvent(({ event }) => event === 'due')).files;
    assert.deepEqual((await watch.nextRun()).files, ['src/cart.test.js']);
    assert.equal(await nextDue(), 1);
    watch.press('d');
    assert.deepEqual((await watch.nextRun()).statuses, { buys: 'passed' });
    assert.equal(await nextDue(), 0);

    project.write({ 'src/cart.js': 'exports.price = 2;' });
    assert.deepEqual((await watch.nextRun()).files, ['src/cart.test.js']);
    assert.equal(await nextDue(), 1);
    project.write({ 'e2e/helper.js': '// edited' });
    assert.deepEqual((await watch.nextRun()).files, ['e2e/buy.spec.js']);
    assert.equal(await nextDue(), 0);
  });

  test('runs end-to-end tests on each save if they are its target', async () => {
    await using project = await createApplication();
    await using watch = startWatch(project, ['e2e', 'src']);
    const all = ['e2e/buy.spec.js', 'src/cart.test.js'];
    assert.deepEqual((await watch.nextRun()).files, all);
    project.write({ 'src/cart.js': 'exports.price = 2;' });
    const run = await watch.nextRun();
    assert.deepEqual([run.files, eventsOf(run, 'due')], [all, []]);
  });

  test('in the server counts them as postponed, and runs them on request', async () => {
    await using project = await createApplication();
    await using server = await startServer(project);
    const untilIdle = (due) =>
      server.until(() => {
        const last = server.said('jtr/watchChanged').at(-1);
        const ran = server.said('jtr/runEvents').length > 0;
        return ran && last.state === 'idle' && last.due === due && last;
      });
    const verdicts = () => verdictsOf(server.said('jtr/runEvents').flatMap(({ events }) => events));
    await server.request('jtr/startWatch', {});
    assert.deepEqual(await untilIdle(1), { state: 'idle', due: 1, postponed: 1 });
    assert.deepEqual(verdicts(), ['passed cart.test.js']);
    await server.request('jtr/runDue', {});
    assert.deepEqual(await untilIdle(0), { state: 'idle', due: 0 });
    assert.ok(verdicts().includes('passed buys'));
  });
});
