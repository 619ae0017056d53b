// Every case of testdata/cases, on each of its toolkits and Node versions.
import { globSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { readCase } from '../lib/cases/case.mjs';
import { checkCase, checkEachAlone, runsEachAlone } from '../lib/cases/check.mjs';
import { sideBySide } from '../lib/project.mjs';
import { repository } from '../lib/tools.mjs';

describe('cases', sideBySide, () => {
  for (const path of globSync('testdata/cases/*.txt', { cwd: repository }).sort()) {
    const spec = readCase(join(repository, path));
    for (const variant of spec.variants) {
      const name = `${spec.name} (${variant.name})`;
      if (runsEachAlone(spec))
        test(`${name}, each test alone @full`, () => checkEachAlone(spec, variant));
      test(`${name}${variant.isCurrent ? '' : ' @full'}`, () => checkCase(spec, variant));
    }
  }
});
