// Starts the project's borp in this process, so that the processes of its files get Node's flags.
const { createRequire } = require('node:module');
const { dirname, join, resolve } = require('node:path');
const { pathToFileURL } = require('node:url');

const manifest = createRequire(resolve('package.json')).resolve('borp/package.json');
import(pathToFileURL(join(dirname(manifest), require(manifest).bin.borp)).href);
