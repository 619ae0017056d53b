// No text of a failure is lost, and a cut says how to see the rest.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { createProject, sideBySide } from '../lib/project.mjs';

const ADVICE = /--verbose shows all/;

describe('a failure in the terminal', sideBySide, () => {
  test('keeps what a library has added after the compared values', async () => {
    const files = {
      'package.json': { scripts: { test: 'jest' } },
      'a.test.js': `const withPage = (check) => () => {
          try { check(); } catch (error) { error.message += '\\n\\nThe page:\\n<p>Server is ' + 'down</p>'; throw error; }
        };
        test('short', withPage(() => expect('0').toBe('1')));
        test('long', withPage(() => expect({ a: 1, b: [2] }).toEqual({ a: 1, b: [3] })));`,
    };
    await using project = await createProject(files, { toolkit: 'current' });
    const { stdout } = await project.jtr('run');
    assert.equal(stdout.match(/<p>Server is down<\/p>/g)?.length, 2, stdout);
    assert.doesNotMatch(stdout, ADVICE);
  });

  test('is cut with advice, and whole with --verbose', async () => {
    const files = {
      'package.json': { scripts: { test: 'node --test' } },
      'a.test.js': `const { test } = require('node:test'), assert = require('node:assert');
        const lines = (word) => Array.from({ length: 900 }, (_, i) => word + ' ' + i);
        test('message', () => { console.log(lines('printed').join('\\n')); throw new Error(lines('said').join('\\n') + 'x'.repeat(3000) + '!'); });
        test('values', () => assert.deepStrictEqual(lines('got'), lines('wanted')));`,
    };
    await using project = await createProject(files);
    const parts = ['printed 450', 'said 450', 'xx!', 'got 450', 'wanted 450'];
    const shown = ({ stdout }) => parts.filter((part) => stdout.includes(part));
    const short = await project.jtr('run');
    assert.deepEqual(shown(short), []);
    assert.match(short.stdout, ADVICE);
    const whole = await project.jtr('run', '--verbose');
    assert.deepEqual(shown(whole), parts);
    assert.doesNotMatch(whole.stdout, /⋮|--verbose shows/);
  });
});
