// Before version 1, borp compiles TypeScript and runs the output. jtr knows those tests by their sources.
const { existsSync, readFileSync, writeFileSync } = require('node:fs');
const { dirname, join, relative, resolve } = require('node:path');

const list = process.env.JTR_REQUEST && join(dirname(process.env.JTR_REQUEST), 'compiled.json');
/** @type {Map<string, string>} */
const sources = new Map(list && existsSync(list) ? JSON.parse(readFileSync(list, 'utf8')) : []);

/** Tells the processes of the files too. @param {string[]} files @param {string} outDir */
exports.noteCompiled = (files, outDir) => {
  for (const file of files) {
    const map = `${file}.map`;
    const source = existsSync(map)
      ? resolve(dirname(file), JSON.parse(readFileSync(map, 'utf8')).sources[0])
      : resolve(relative(outDir, file).replace(/js$/, 'ts'));
    if (existsSync(source)) sources.set(file, source);
  }
  if (list) writeFileSync(list, JSON.stringify([...sources]));
};

/** The absolute path of the test file behind one that Node runs. @param {string} path */
exports.sourceOf = (path) => sources.get(resolve(path)) ?? resolve(path);
