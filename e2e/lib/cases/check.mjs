// Holds jtr to a case: the listing, a whole run, each target, and tests that run alone.
import assert from 'node:assert/strict';
import { eventsOf, leafTestsOf } from '../output.mjs';
import { createCaseProject, didRun, nameOf, watchBodies, withoutParents } from './case.mjs';

/** The items of `items` that are left after taking away each of `others` once. */
function surplus(items, others) {
  const left = [...items];
  for (const other of others) {
    if (left.includes(other)) left.splice(left.indexOf(other), 1);
  }
  return left;
}

/** Compares without regard to order. `run` is the call of jtr to show on a failure. */
function assertSameItems(what, actual, expected, run) {
  const differences = [
    ...surplus(expected, actual).map((item) => `  missing:    ${item}`),
    ...surplus(actual, expected).map((item) => `  unexpected: ${item}`),
  ];
  if (differences.length === 0) return;
  const errors = run ? eventsOf(run, 'error').map(({ message }) => message) : [];
  assert.fail([`${what}:`, ...differences, ...errors, run?.stderr ?? ''].join('\n'));
}

const resultsOf = (run) => withoutParents(eventsOf(run, 'result'));

/** Twins, which are tests with the same file and titles, are told apart by their order. */
function verdictsOf(tests) {
  return [...Map.groupBy(tests, nameOf)].flatMap(([name, twins]) =>
    twins.map(({ status }, n) => `${name} #${n + 1} ${status}`),
  );
}

/** Returns the listed tests whose titles are known. */
async function checkListing(project, spec) {
  const [listing, bodies] = await watchBodies(project, () => project.jtr('list', '--json'));
  assert.deepEqual(bodies, [], 'listing ran test bodies');
  const claimOf = ({ file, framework }) => `${file} is ${framework}`;
  const claims = new Set(spec.tests.map(claimOf));
  assertSameItems('listed files', listing.lines.map(claimOf), [...claims], listing);
  assert.equal(listing.code, 0, listing.stderr);

  const known = leafTestsOf(listing).filter(({ dynamic }) => !dynamic);
  const [listed, real] = [known.map(nameOf), spec.tests.map(nameOf)];
  if (spec.flags.has('dynamic')) assertSameItems('invented tests', surplus(listed, real), []);
  else assertSameItems('listed tests', listed, real, listing);

  for (const parse of [undefined, 'full']) {
    const again = await project.jtr('list', '--json', '--no-cache', { env: { JTR_PARSE: parse } });
    assert.deepEqual(again.lines, listing.lines);
  }
  return known;
}

/** Returns the results, and the labels of the bodies in the order in which they ran. */
async function checkWholeRun(project, spec, listed) {
  const [run, bodies] = await watchBodies(project, () => project.jtr('run', '--json'));
  const results = resultsOf(run);
  assertSameItems('verdicts', verdictsOf(results), verdictsOf(spec.tests), run);
  if (spec.bodies) assertSameItems('bodies that ran', bodies, spec.bodies, run);

  const hasFailure = spec.tests.some(({ status }) => status === 'failed' || status === 'errored');
  assert.equal(run.code, hasFailure ? 1 : 0, `exit code ${run.code}\n${run.stderr}`);
  assert.deepEqual(eventsOf(run, 'end'), [run.lines.at(-1)], 'one "end" must close the run');

  const ids = results.map(({ id }) => id);
  assertSameItems('ids of results', ids, [...new Set(ids)]);
  const unreported = listed.filter(({ id }) => !ids.includes(id));
  assertSameItems('listed ids with no result', unreported.map(nameOf), []);
  return { results, bodies };
}

async function checkTarget(project, { target, bodies: expected }) {
  const [run, bodies] = await watchBodies(project, () => project.jtr('run', '--json', target));
  assertSameItems(`bodies that "jtr run ${target}" ran`, bodies, expected, run);
}

/** Runs one test by its id, and returns the label of its body. */
async function checkAlone(project, test) {
  const outcomeOf = ({ id, status }) => `${id} ${status}`;
  const what = `${nameOf(test)} alone`;
  const alone = () => project.jtr('run', '--json', '--id', test.id);
  const [run, bodies] = await watchBodies(project, alone);
  assertSameItems(what, resultsOf(run).map(outcomeOf), [outcomeOf(test)], run);
  assert.equal(bodies.length, 1, `${what} ran [${bodies}]`);
  return bodies[0];
}

/** The nth twin must run the nth of their bodies, and no other. */
async function checkTwinsAlone(project, { results, bodies }) {
  for (const [name, twins] of Map.groupBy(results.filter(didRun), nameOf)) {
    if (twins.length === 1) continue;
    const reached = [];
    for (const twin of twins) reached.push(await checkAlone(project, twin));
    const inOrder = bodies.filter((label) => reached.includes(label));
    assert.deepEqual(reached, inOrder, `the twins ${name} ran [${reached}], one at a time`);
  }
}

export const runsEachAlone = (spec) => Boolean(spec.bodies) && !spec.flags.has('no-single-runs');

export async function checkCase(spec, variant) {
  assert.ok(spec.tests.length > 0, `no expected answers; run ./dev record ${spec.path}`);
  await using project = await createCaseProject(spec, variant);
  const listed = await checkListing(project, spec);
  const wholeRun = await checkWholeRun(project, spec, listed);
  for (const target of spec.targets) await checkTarget(project, target);
  if (runsEachAlone(spec)) await checkTwinsAlone(project, wholeRun);
}

export async function checkEachAlone(spec, variant) {
  await using project = await createCaseProject(spec, variant);
  const { results } = await checkWholeRun(project, spec, []);
  const reached = [];
  for (const test of results.filter(didRun)) reached.push(await checkAlone(project, test));
  assertSameItems('bodies reached one test at a time', reached, spec.bodies);
}
