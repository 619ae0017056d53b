// Prints the test files that `vitest related FILE` would run, which has no option to only list them.
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';

const entry = createRequire(resolve('package.json')).resolve('vitest/node');
const { createVitest } = await import(pathToFileURL(entry));
const vitest = await createVitest('test', { watch: false, related: [resolve(process.argv[2])] });
const specifications = await vitest.getRelevantTestSpecifications();
for (const { moduleId } of specifications) console.log(moduleId);
await vitest.close();
