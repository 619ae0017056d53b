import assert from 'node:assert/strict';
import { homedir } from 'node:os';
import { describe, test } from 'node:test';
import { checksOf } from '../editor/journeys/checks.mjs';
import { parsePlan } from '../editor/journeys/plan.mjs';
import { summarize } from '../editor/journeys/summary.mjs';
import { scrub } from '../editor/lib/scrub.mjs';

const SOUND = `about: A plan.
setup:
  workspace: demo
steps:
  - open: package.json
  - breakpoint: 2
    check:
      tree: { a: passed }
`;

describe('a plan', () => {
  test('that is sound has no mistakes', () => {
    assert.deepEqual(parsePlan('p.yaml', SOUND).mistakes, []);
  });

  for (const [right, wrong, message] of [
    ['{ a: passed }', '{ a: passed', /^p.yaml:9: Flow map/],
    ['demo', 'nowhere', /^p.yaml:3: workspace: No such folder/],
    ['open:', 'opne:', /^p.yaml:5: steps: Unrecognized key: "opne"/],
    ['package.json', 'gone.js', /^p.yaml:5: open: The workspace has no such file/],
    ['open: package.json', 'run: a', /^p.yaml:6: breakpoint: No file is open/],
    ['breakpoint: 2', 'breakpoint: 2\n    save: true', /^p.yaml:6: steps: .* exactly one action/],
    ['passed', 'green', /^p.yaml:8: a: Invalid option/],
    ['{ a: passed }', '{}', /^p.yaml:8: tree: This checks nothing/],
    ['passed }', 'passed }\n  - save: true', /^p.yaml:5: steps: The last step must check/],
  ]) {
    test(`with ${JSON.stringify(wrong)} is refused`, () => {
      assert.match(parsePlan('p.yaml', SOUND.replace(right, wrong)).mistakes[0], message);
    });
  }

  for (const [check, right, wrong] of [
    [{ tree: { a: 'passed' } }, { a: 'passed' }, { a: 'skipped' }],
    [{ terminal: ['one', 'two'] }, 'two, one', 'one'],
    [{ problems: [] }, [], ['a problem']],
    [{ notifications: ['install'] }, ['install it'], ['install it', 'install it']],
    [{ editor: { file: 'a.js' } }, '/p/a.js', '/p/data.js'],
    [
      { editor: { message: { line: 2, text: 'x' } } },
      [{ line: 2, text: 'xy' }],
      [{ line: 3, text: 'x' }],
    ],
  ]) {
    test(`can fail the check ${JSON.stringify(check)}`, () => {
      const [{ agree, expected }] = checksOf({ check });
      assert.deepEqual([agree(expected, right), agree(expected, wrong)], [true, false]);
    });
  }
});

describe('evidence', () => {
  test('logs lose secrets and home paths', () => {
    const log = [
      `${homedir()}/project/a.js in ${homedir()}/.cache, using s3cr3t-value`,
      '?reconnectionToken=abc&x=1 {"API_KEY": "a \\" b"} Authorization: Bearer abc',
      'http://me:pass@127.0.0.1/',
    ];
    const folders = { '<workspace>': `${homedir()}/project` };
    assert.deepEqual(scrub(log.join('\n'), folders, { NPM_TOKEN: 's3cr3t-value' }).split('\n'), [
      '<workspace>/a.js in ~/.cache, using <secret>',
      '?reconnectionToken=<secret>&x=1 {"API_KEY": <secret>} Authorization: <secret>',
      'http://<secret>@127.0.0.1/',
    ]);
  });

  test('the summary shows what a failed check saw, as text', () => {
    const checks = [{ name: 'terminal', expected: 'a|b', seen: '<c>', passed: false }];
    const steps = [{ action: 'save', status: 'failed', checks, after: '01-after.png' }];
    const summary = summarize([{ plan: 'p', about: 'A plan.', status: 'failed', steps }]);
    assert.match(summary, /^0 passed, 1 failed$/m);
    assert.ok(summary.includes('| terminal: "a\\|b", but saw "\\<c\\>" | failed |'), summary);
    assert.ok(summary.includes('[after](p/01-after.png)'), summary);
  });
});
