// Part of `./dev lint`: checks that the named files of src/ hold no knowledge of a framework.
import { readFileSync } from 'node:fs';

// "node" is left to review, since trees have nodes and Node starts most frameworks.
const NAMES =
  /(?<![a-z])(jest|vitest|angular|mocha|jasmine|ava|playwright|rstest|cypress|deno|bun|node:test)(?![a-z])/i;
const CALLS =
  /(require|import)(Actual|Mock)|doMock|toMatch\w*Snapshot|setInputFiles|readTextFile|\.hoisted|"mock\(|-environment[ "]/;
// Bun is also a package manager, with a lock file and a folder, and the name of a built-in module.
const NOT_THE_FRAMEWORK = /\bbun\.lockb?\b|\/\.bun\/|"npm( \w+)* bun"|\bbuffer bun\b/g;
const EXEMPT = /_test\.c$|_testing\.[ch]$|^src\/cli\/help\.c$/;

function namesAFramework(line) {
  const words = line.replace(NOT_THE_FRAMEWORK, '').replace(/(?<=[a-z])(?=[A-Z])/g, ' ');
  return NAMES.test(words) || CALLS.test(line);
}

for (const path of process.argv.slice(2).filter((path) => !EXEMPT.test(path))) {
  for (const [index, line] of readFileSync(path, 'utf8').split('\n').entries()) {
    if (!namesAFramework(line)) continue;
    console.log(`${path}:${index + 1}: this belongs in adapters/frameworks/: ${line.trim()}`);
    process.exitCode = 1;
  }
}
