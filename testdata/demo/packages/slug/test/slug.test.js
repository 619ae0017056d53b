import assert from 'node:assert/strict';
import { describe, it, test } from 'node:test';
import { slug } from '../src/slug.js';

function itTurns(name, expected) {
  it(`turns "${name}" into ${expected}`, () => assert.equal(slug(name), expected));
}

describe('slug', () => {
  itTurns('Flat White', 'flat-white');
  itTurns('Crème brûlée', 'creme-brulee');
  itTurns('Tea (large)', 'tea-large');
});

test('odd names', async (t) => {
  await t.test('an empty one stays empty', () => assert.equal(slug(''), ''));
  await t.test('a slug stays as it is', () => assert.equal(slug('flat-white'), 'flat-white'));
});
