// `./dev record FILE...`: updates golden files. A case's answers come from the real framework.
import assert from 'node:assert/strict';
import { isDiscoveryFixture, recordTrees } from '../discovery.mjs';
import {
  createCaseProject,
  didRun,
  readCase,
  watchBodies,
  withoutParents,
  writeAnswers,
} from './case.mjs';
import { runNatively } from './native.mjs';

const byFile = (a, b) => Number(a.file > b.file) - Number(a.file < b.file);

async function observe(spec, variant) {
  await using project = await createCaseProject(spec, variant);
  const tests = [];
  const [, bodies] = await watchBodies(project, async () => {
    for (const native of spec.natives) {
      tests.push(...withoutParents(await runNatively(project, native)).sort(byFile));
    }
  });
  const ran = tests.filter(didRun).length;
  assert.ok(
    bodies.length === ran && new Set(bodies).size === ran,
    `each of the ${ran} tests that ran must log a label of its own, but they logged [${bodies}]`,
  );
  return { tests, bodies: bodies.sort() };
}

async function record(path) {
  if (isDiscoveryFixture(path)) return recordTrees(path);
  const spec = readCase(path);
  if (spec.natives.length === 0) return 'has no "native" header, so its answers stay as written';
  const [first, ...others] = spec.variants;
  const answers = await observe(spec, first);
  for (const variant of others) {
    try {
      assert.deepEqual(await observe(spec, variant), answers);
    } catch (error) {
      throw new Error(`${variant.name} differs from ${first.name}\n${error.message}`);
    }
  }
  writeAnswers(spec, answers);
  return `recorded ${answers.tests.length} tests`;
}

const paths = process.argv.slice(2);
if (paths.length === 0) {
  console.error('Name the files to record, from testdata/cases or testdata/discovery.');
  process.exitCode = 2;
}
for (const path of paths) {
  try {
    console.log(`${path}: ${await record(path)}`);
  } catch (error) {
    console.error(`${path}: ${error.message}`);
    process.exitCode = 1;
  }
}
