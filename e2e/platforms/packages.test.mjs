// What `./dev dist` makes, and the two ways to install it with npm.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describe, test } from 'node:test';
import manifest from '../../package.json' with { type: 'json' };
import { outputOf } from '../lib/process.mjs';
import { builtPaths, CROSS_BUILD_DEADLINE_MS, repository, toolsFolder } from '../lib/tools.mjs';
import { assertRuns, createMixedProject } from './mixed.mjs';
import { untilNoProcessHas } from './processes.mjs';

const { version } = manifest;
const host = `${process.platform}-${process.arch}`;
const paths = await builtPaths('dist');
const made = (name) => paths.find((path) => basename(path) === name) ?? assert.fail(`no ${name}`);

// The format's magic number, and the processor.
const HEADERS = {
  'linux-x64': /^7f454c46.{28}3e00/,
  'linux-arm64': /^7f454c46.{28}b700/,
  'darwin-x64': /^cffaedfe07000001/,
  'darwin-arm64': /^cffaedfe0c000001/,
  'win32-x64': /^4d5a.*504500006486/,
};

async function unpack(project, name) {
  const folder = join(project.home, `${name}.unpacked`);
  await outputOf('mkdir', [folder]);
  const isZip = /\.(zip|vsix)$/.test(name);
  await outputOf(...(isZip ? ['unzip', ['-q', made(name)]] : ['tar', ['-xf', made(name)]]), {
    cwd: folder,
  });
  return folder;
}

async function npmInstall(project, args, env) {
  const options = { env, timeout: CROSS_BUILD_DEADLINE_MS };
  const { code, stderr } = await project.spawn('npm', ['install', '--no-audit', ...args], options)
    .done;
  assert.equal(code, 0, stderr);
  return project.path('node_modules/.bin/jtr');
}

// Offline, so that nothing of the same name can come from a registry.
const installTarballs = (project, ...names) =>
  npmInstall(project, ['--offline', ...names.map((name) => made(`${name}-${version}.tgz`))], {
    npm_config_cache: join(project.home, 'npm'),
  });

describe('./dev dist', () => {
  test('every file has its checksum', () => {
    const sumOf = (path) => createHash('sha256').update(readFileSync(path)).digest('hex');
    const others = paths.filter((path) => path !== made('SHA256SUMS'));
    const expected = others.map((path) => `${sumOf(path)}  ${basename(path)}\n`).join('');
    assert.equal(readFileSync(made('SHA256SUMS'), 'utf8'), expected);
  });

  for (const [platform, header] of Object.entries(HEADERS)) {
    test(`each package for ${platform} holds its binary and the licences`, async () => {
      await using project = await createMixedProject();
      const name = `jtr-${version}-${platform}`;
      const [format, file] = platform === 'win32-x64' ? ['zip', 'jtr.exe'] : ['tar.gz', 'jtr'];
      const archive = join(await unpack(project, `${name}.${format}`), name);
      const extension = join(await unpack(project, `${name}.vsix`), 'extension');
      const npm = join(await unpack(project, `jtr-${platform}-${version}.tgz`), 'package');
      const read = (...parts) => readFileSync(join(...parts), 'utf8');
      for (const [folder, bin] of [
        [archive, '.'],
        [extension, 'bin'],
        [npm, 'bin'],
      ]) {
        const binary = join(folder, bin, file);
        assert.match(readFileSync(binary).toString('hex', 0, 256), header);
        assert.match(read(folder, 'THIRD-PARTY-NOTICES.txt'), /= libuv =\S*\s+Copyright/);
        if (platform === host)
          assert.equal(await outputOf(binary, ['--version']), `jtr ${version}\n`);
      }
      assert.match(read(extension, 'THIRD-PARTY-NOTICES.txt'), /= vscode-languageclient =/);
      assert.match(
        read(extension, '../extension.vsixmanifest'),
        new RegExp(`Version="${version}".*TargetPlatform="${platform}"`),
      );
      assert.match(read(archive, 'completions/jtr.bash'), /complete .*jtr/);
      const { os, cpu, scripts } = JSON.parse(read(npm, 'package.json'));
      assert.deepEqual([`${os[0]}-${cpu[0]}`, scripts], [platform, undefined]);
    });
  }
});

describe('npm install', () => {
  // Node 24 becomes the binary; Node 20 has to start it.
  for (const node of [24, 20]) {
    test(`from the tarballs, the command is transparent on Node ${node}`, async () => {
      await using project = await createMixedProject({ node });
      const jtr = await installTarballs(project, 'jtr', `jtr-${host}`);
      const installed = JSON.parse(project.read('node_modules/jtr/package.json'));
      assert.equal(installed.scripts, undefined);
      assert.deepEqual(
        Object.keys(installed.optionalDependencies),
        Object.keys(HEADERS).map((name) => `jtr-${name}`),
      );
      if (node === 24) await assertRuns(project, [jtr]);

      const refusal = await project.spawn(jtr, ['run', 'absent']).done;
      assert.deepEqual([refusal.code, refusal.stdout], [2, '']);
      assert.match(refusal.stderr, /absent: no such file/);

      const server = project.spawn(jtr, ['serve'], { stdio: 'pipe' });
      const request = JSON.stringify({
        jsonrpc: '2.0',
        id: 1,
        method: 'initialize',
        params: { capabilities: {} },
      });
      server.child.stdin.write(`Content-Length: ${request.length}\r\n\r\n${request}`);
      await server.waitFor('codeLensProvider');
      server.child.stdin.end();
      await server.done;

      const file = `lib/waits-${process.pid}.test.js`;
      project.write({
        [file]:
          "const { test } = require('node:test'); test('first', () => {}); test('waits', () => new Promise(() => setInterval(() => {}, 1000)));",
      });
      for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGKILL']) {
        const run = project.spawn(jtr, ['run', '--json', file]);
        await run.waitFor('"event":"result"');
        run.child.kill(signal);
        assert.equal((await run.done).code, signal === 'SIGKILL' ? null : 130, signal);
        await untilNoProcessHas(basename(file));
      }
    });
  }

  test('without the package of the platform, the command says what to do', async () => {
    await using project = await createMixedProject();
    const { code, stderr } = await project.spawn(await installTarballs(project, 'jtr'), []).done;
    assert.equal(code, 2);
    assert.match(stderr, new RegExp(`npm install -D jtr-${host}@${version}`));
  });

  test('from a git URL, the committed source is built', async () => {
    await using project = await createMixedProject();
    const { PATH } = project.env;
    const env = { ...process.env, PATH, JTR_TOOLS: toolsFolder };
    const jtr = await npmInstall(project, [`git+file://${repository}`], env);
    assert.ok(
      existsSync(project.path('node_modules/jtr/adapters/npm/bin/THIRD-PARTY-NOTICES.txt')),
    );
    await assertRuns(project, [jtr]);
  });
});
