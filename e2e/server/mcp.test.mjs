// `jtr mcp`, through the protocol's official client.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { describe, test } from 'node:test';
import { setTimeout as pause } from 'node:timers/promises';
import { createFrameworkProject, everyFramework } from '../lib/every-framework.mjs';
import { createProject, sideBySide } from '../lib/project.mjs';
import { processEnd } from '../lib/server.mjs';
import { jtrPath, toolkitModules } from '../lib/tools.mjs';

const require = createRequire(`${await toolkitModules('mcp')}/`);
const { Client } = require('@modelcontextprotocol/client');
const { StdioClientTransport } = require('@modelcontextprotocol/client/stdio');

const [node] = everyFramework;
const REVISIONS = { '2025-11-25': 'legacy', '2026-07-28': { pin: '2026-07-28' } };

async function connect(project, mode = 'auto') {
  const client = new Client({ name: 'test', version: '1' }, { versionNegotiation: { mode } });
  await client.connect(
    new StdioClientTransport({ command: jtrPath, args: ['mcp', project.root], env: project.env }),
  );
  const call = (name, args = {}, options = undefined) =>
    client.callTool({ name, arguments: args }, options);
  const text = async (...args) => (await call(...args)).content[0].text;
  return { client, call, text, [Symbol.asyncDispose]: () => client.close() };
}

const WAITING = {
  'a.test.js': [
    "test('early', () => { fail(); });",
    "test('slow', async () => { fs.writeFileSync('pid.new', String(process.pid)); fs.renameSync('pid.new', 'pid'); while (!fs.existsSync('go')) await new Promise((done) => setTimeout(done, 20)); });",
  ],
};

async function pidOfSlowTest(project) {
  for (let turn = 0; turn < 6000 && !existsSync(project.path('pid')); turn++) await pause(20);
  return Number(project.read('pid'));
}

describe('jtr mcp', sideBySide, () => {
  for (const [revision, mode] of Object.entries(REVISIONS)) {
    test(`lists, runs, reports, explains and diagnoses in revision ${revision}`, async () => {
      await using project = await createFrameworkProject(node, {
        'a.test.js': ["test('fine', () => {});", "test('broken', () => { fail(); });"],
      });
      await using agent = await connect(project, mode);
      assert.equal(agent.client.getNegotiatedProtocolVersion(), revision);
      const { tools } = await agent.client.listTools();
      assert.equal(
        tools.map(({ name }) => name).join(' '),
        'list run wait report tests_of_line coverage explain diagnose',
      );
      assert.match(await agent.text('list'), /fine[\s\S]*broken/);
      const run = await agent.call('run');
      assert.match(
        run.content[0].text,
        /^✗ broken {2}a.test.js:2[\s\S]*it is broken[\s\S]*1 failed · 1 passed/,
      );
      assert.equal(run.isError, false);
      assert.match(
        await agent.text('run', { failed: true, bail: 0, timeout: 0 }),
        /✗ 1 failed {2}\(/,
      );
      assert.match(await agent.text('report', { targets: ['a.test.js:2'] }), /it is broken/);
      assert.match(await agent.text('explain', { file: 'a.test.js' }), /node:test/);
      assert.match(await agent.text('diagnose', { target: 'a.test.js:2' }), /It fails alone/);
    });
  }

  test('keeps a runner warm, and knows coverage and the tests of a line @full', async () => {
    const files = {
      'package.json': { scripts: { test: 'jest' } },
      'sum.js':
        'exports.sum = (a, b) => {\n  return a + b;\n};\nexports.unused = () => {\n  return 0;\n};',
      'sum.test.js':
        "test('adds', () => { require('node:fs').appendFileSync('pids', process.pid + ' '); expect(require('./sum').sum(1, 2)).toBe(3); });\ntest('idle', () => {});",
    };
    await using project = await createProject(files, { toolkit: 'current' });
    await using agent = await connect(project);
    assert.match(await agent.text('run', { targets: ['sum.test.js'] }), /^✓ 2 passed/);
    project.write({ 'sum.js': files['sum.js'].replace('+', '-') });
    assert.match(await agent.text('run', { related: ['sum.js'] }), /1 failed/);
    const [first, second] = project.read('pids').split(' ');
    assert.equal(second, first);

    // A test that changes a file which it names would make its own coverage stale.
    const quiet = files['sum.test.js'].replace(/require\('node:fs'\).*?; /, '');
    project.write({ ...files, 'sum.test.js': quiet });
    assert.equal((await agent.call('coverage')).isError, true);
    await agent.call('run', { coverage: true });
    assert.match(await agent.text('coverage', { sources: ['sum.js'] }), /sum\.js .* 5\n/);
    const reaching = await agent.text('tests_of_line', { line: 'sum.js:2' });
    assert.deepEqual([reaching.includes('adds'), reaching.includes('idle')], [true, false]);
  });

  test('answers a long run with what is known and a handle', async () => {
    await using project = await createFrameworkProject(node, WAITING);
    await using agent = await connect(project);
    const [, handle] = /"handle": "(.*?)"/.exec(await agent.text('run', { waitSeconds: 0 }));
    await pidOfSlowTest(project);
    const known = await agent.text('wait', { handle, waitSeconds: 0.2 });
    assert.match(known, /Failed: a.test.js:1 early: .*it is broken\nRunning: a.test.js:2 slow\n/);
    project.write({ go: '' });
    assert.match(await agent.text('wait', { handle }), /1 failed · 1 passed/);
    assert.equal((await agent.call('wait', { handle })).isError, true);
  });

  test('ends the tests of a call that is cancelled', async () => {
    await using project = await createFrameworkProject(node, WAITING);
    await using agent = await connect(project);
    const errors = [];
    agent.client.onerror = (error) => errors.push(error);
    const cancelling = new AbortController();
    const refused = assert.rejects(agent.call('run', {}, { signal: cancelling.signal }));
    const pid = await pidOfSlowTest(project);
    cancelling.abort();
    await refused;
    await processEnd(pid);
    assert.match(await agent.text('report'), /1 failed/);
    assert.deepEqual(errors, []);
  });

  test('lives on after bad messages, and ends every process when its input closes', async () => {
    await using project = await createFrameworkProject(node, WAITING);
    const server = project.start('mcp', { stdio: 'pipe' });
    const request = (id, method, params) => JSON.stringify({ jsonrpc: '2.0', id, method, params });
    const call = (id, name, args) => request(id, 'tools/call', { name, arguments: args });
    const lines = [
      '{not json',
      '[]',
      request(1, 'no/such'),
      call(2, 'nothing', {}),
      request(3, 'tools/list', {
        _meta: { 'io.modelcontextprotocol/protocolVersion': '1999-01-01' },
      }),
      call(4, 'run', { target: 'a.test.js' }),
      call(5, 'run', { targets: 'a.test.js' }),
      call(6, 'explain', { file: '--help' }),
      call(7, 'run', {}),
    ];
    server.child.stdin.write(`${lines.join('\r\n')}\n`);
    const pid = await pidOfSlowTest(project);
    server.child.stdin.end();
    const { code, lines: answers } = await server.done;
    assert.deepEqual(
      answers.map(({ id, error, result }) => `${id} ${error?.code ?? result.isError}`),
      [
        'null -32700',
        'null -32600',
        '1 -32601',
        '2 -32602',
        '3 -32022',
        '4 true',
        '5 true',
        '6 true',
      ],
    );
    assert.equal(code, 0);
    await processEnd(pid);
  });
});
