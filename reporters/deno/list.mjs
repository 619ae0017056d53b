// deno-coverage-ignore-file
// Runs before each test file. It may have no permission to write a file, so it prints the answer.
import { fileURLToPath } from 'node:url';

console.log(
  `\n${JSON.stringify([fileURLToPath(/** @type {any} */ (globalThis).Deno.mainModule)])}`,
);
