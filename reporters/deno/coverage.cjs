// Starts `deno test` for one file, and has `deno coverage` report on it.
const { readFileSync, rmSync } = require('node:fs');
const { join } = require('node:path');
const { fileURLToPath } = require('node:url');
const { isOwnFile, newPath, saveReport } = require('../shared/coverage.cjs');
const { hostCommand, profilesIn, runConverter } = require('../shared/profiles.cjs');

/** Deno writes one profile for each script. @param {string} folder */
function removeOwnProfiles(folder) {
  for (const path of profilesIn(folder).map((name) => join(folder, name))) {
    const { url } = JSON.parse(readFileSync(path, 'utf8'));
    if (url.startsWith('file:') && isOwnFile(fileURLToPath(url))) rmSync(path);
  }
}

hostCommand({}, async (folder, isWhole) => {
  if (!isWhole) removeOwnProfiles(folder);
  const report = newPath();
  try {
    await runConverter(['coverage', '--lcov', `--output=${report}`, folder]);
  } catch (error) {
    // The tests loaded no source but their own files.
    if (/No cover(ed|age) files/.test(String(error))) return saveReport('lcov', '');
    throw error;
  }
  return { format: 'lcov', report };
});
