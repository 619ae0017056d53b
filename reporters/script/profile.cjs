// Measures a program that may come to run tests in its own process. That must begin before it
// loads any source, and NODE_V8_COVERAGE would mislead a c8 that the script itself starts.
const { mkdirSync, writeFileSync } = require('node:fs');
const { join } = require('node:path');

const foreignFolder = process.env.NODE_V8_COVERAGE;
/** @type {import('node:inspector').Session | undefined} */
let session;
/** V8 counts from zero after each, and then leaves out what has not run again. @type {string[]} */
const taken = [];

/** A session in the same thread answers at once. @param {string} method @param {object} [params] */
function call(method, params) {
  /** @type {any} */
  let answer;
  session?.post(method, params, (_, result) => {
    answer = result;
  });
  return answer;
}

exports.startProfile = () => {
  if (foreignFolder) return;
  session = new (require('node:inspector').Session)();
  session.connect();
  call('Profiler.enable');
  call('Profiler.startPreciseCoverage', { callCount: true, detailed: true });
};

/** Those of sources that were compiled in memory, in the form that Node gives them to c8. */
function inlineSourceMaps() {
  /** @type {import('node:inspector').Debugger.ScriptParsedEventDataType[]} */
  const scripts = [];
  session?.on('Debugger.scriptParsed', ({ params }) => scripts.push(params));
  call('Debugger.enable');
  /** @type {Record<string, object>} */
  const maps = {};
  for (const { url, scriptId, sourceMapURL } of scripts) {
    const [, base64] = /^data:.*;base64,(.*)/.exec(sourceMapURL ?? '') ?? [];
    if (!base64 || url.includes('/node_modules/')) continue;
    /** @type {string[]} */
    const lines = call('Debugger.getScriptSource', { scriptId }).scriptSource.split('\n');
    const data = JSON.parse(Buffer.from(base64, 'base64').toString());
    // A compiler may leave the text out, and c8 then has to read it from the disk.
    if (!data.sourcesContent?.every(Boolean)) data.sourcesContent = undefined;
    maps[url] = { data, lineLengths: lines.map((line) => line.length) };
  }
  call('Debugger.disable');
  session?.removeAllListeners('Debugger.scriptParsed');
  return maps;
}

/** @param {string} folder @param {string} reporters */
exports.saveProfile = (folder, reporters) => {
  if (foreignFolder) {
    require('node:v8').takeCoverage();
    require(join(reporters, 'shared/profiles.cjs')).addProfiles(foreignFolder, folder);
    return;
  }
  const { result } = call('Profiler.takePreciseCoverage');
  taken.push(JSON.stringify({ result, 'source-map-cache': inlineSourceMaps() }));
  mkdirSync(folder, { recursive: true });
  for (const [index, text] of taken.entries())
    writeFileSync(join(folder, `program-${index}.json`), text);
};
