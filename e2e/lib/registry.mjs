// A package registry on loopback that serves a toolkit, so that other package managers can install
// the same pinned packages with no network.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { basename, dirname, join } from 'node:path';
import { toolkitModules } from './tools.mjs';

const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));

/** The installed packages, as `{ folder, manifest }`. */
function installedPackages(modules) {
  return Object.keys(readJson(join(modules, '.package-lock.json')).packages)
    .map((path) => join(dirname(modules), path))
    .filter((folder) => existsSync(join(folder, 'package.json')))
    .map((folder) => ({ folder, manifest: readJson(join(folder, 'package.json')) }));
}

function describePackage(packages, name, url) {
  const isServed = ([wanted]) => packages.some(({ manifest }) => manifest.name === wanted);
  const versions = {};
  const time = {};
  for (const [index, { manifest }] of packages.entries()) {
    if (manifest.name !== name) continue;
    // Packages for other platforms were never installed.
    const optional = Object.entries(manifest.optionalDependencies ?? {}).filter(isServed);
    versions[manifest.version] = {
      ...manifest,
      optionalDependencies: Object.fromEntries(optional),
      dist: { tarball: `${url}/-/${index}.tgz` },
    };
    time[manifest.version] = new Date(0).toISOString();
  }
  const latest = Object.keys(versions).at(0);
  return latest && { name, versions, time, 'dist-tags': { latest } };
}

function sendTarball(folder, response) {
  const args = ['-czf', '-', '--exclude=node_modules', '-C', dirname(folder), basename(folder)];
  spawn('tar', args, { stdio: ['ignore', 'pipe', 'inherit'] }).stdout.pipe(response);
}

/** Resolves to `{ url }`; dispose of it to stop the server. */
export async function serveToolkit(toolkit) {
  const packages = installedPackages(await toolkitModules(toolkit));
  const server = createServer((request, response) => {
    const index = /^\/-\/(\d+)\.tgz$/.exec(request.url)?.[1];
    if (index) return sendTarball(packages[index].folder, response);
    const document = describePackage(packages, decodeURIComponent(request.url.slice(1)), url);
    response.writeHead(document ? 200 : 404, { 'content-type': 'application/json' });
    response.end(JSON.stringify(document ?? {}));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;
  return { url, [Symbol.asyncDispose]: () => server[Symbol.asyncDispose]() };
}
