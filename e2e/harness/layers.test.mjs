import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { createProject, sideBySide } from '../lib/project.mjs';
import { repository } from '../lib/tools.mjs';

const HEADERS = [
  ...['base', 'os', 'framework', 'project', 'run', 'engine', 'rpc', 'server', 'cli'].map(
    (folder) => `src/${folder}/a.h`,
  ),
  'src/server/server.h',
  'adapters/frameworks/common/a.h',
];

/** Checks `{ path: [include] }`, and returns the places that are refused. */
async function refused(includes) {
  await using project = await createProject(Object.fromEntries(HEADERS.map((path) => [path, ''])));
  for (const [path, names] of Object.entries(includes)) {
    project.write({ [path]: names.map((name) => `#include ${name}\n`).join('') });
  }
  const args = [`${repository}/.dev/layers.mjs`, ...Object.keys(includes)];
  const { code, stdout, stderr } = await project.spawn('node', args).done;
  assert.equal(code, stdout ? 1 : 0, stderr);
  return stdout.match(/^\S+(?=: )/gm) ?? [];
}

describe('the order of layers', sideBySide, () => {
  test('allows includes that go down, and those of libraries', async () => {
    const includes = {
      'src/run/b.c': ['"base/a.h"', '"a.h"', '"run/a.h"', '<sys/stat.h>', '"tree_sitter/api.h"'],
      'src/cli/b.c': ['"engine/a.h"', '"server/server.h"'],
      'src/server/b.c': ['"rpc/a.h"', '"engine/a.h"'],
      'adapters/frameworks/x/b.c': ['"framework/a.h"', '"frameworks/common/a.h"'],
      'adapters/frameworks/x/b_test.c': ['"project/a.h"'],
    };
    assert.deepEqual(await refused(includes), []);
  });

  test('refuses every other include, however it is spelled', async () => {
    const includes = {
      'src/os/posix/b.c': ['"run/a.h"', '<run/a.h>', '"../../run/a.h"', '"base/../run/a.h"'],
      'src/framework/b_test.c': ['"frameworks/common/a.h"', '"project/a.h"'],
      'src/rpc/b.h': ['"engine/a.h"'],
      'src/server/b.c': ['"cli/a.h"'],
      'src/cli/b.c': ['"server/a.h"'],
      'adapters/frameworks/x/b.c': ['"project/a.h"', '"os/a.h"'],
    };
    const everyLine = Object.entries(includes).flatMap(([path, names]) =>
      names.map((_, index) => `${path}:${index + 1}`),
    );
    assert.deepEqual(await refused(includes), everyLine);
  });

  test('refuses a folder that it does not name', async () => {
    assert.deepEqual(await refused({ 'src/misc/b.c': [], 'src/b.c': [] }), [
      'src/misc/b.c',
      'src/b.c',
    ]);
  });
});
