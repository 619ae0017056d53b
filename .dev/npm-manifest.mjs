// Prints the package.json of a published package.
//   npm-manifest.mjs launcher PLATFORM...
//   npm-manifest.mjs binary PLATFORM
import root from '../package.json' with { type: 'json' };

const { name, version, description, license, bin, engines } = root;
const [kind, ...platforms] = process.argv.slice(2);

function launcher() {
  const optional = platforms.map((platform) => [`${name}-${platform}`, version]);
  return { name, description, bin, engines, optionalDependencies: Object.fromEntries(optional) };
}

function binary([platform]) {
  const [os, cpu] = platform.split('-');
  return {
    name: `${name}-${platform}`,
    description: `The ${platform} binary of ${name}.`,
    os: [os],
    cpu: os === 'win32' ? [cpu, 'arm64'] : [cpu],
    preferUnplugged: true, // Yarn would otherwise leave it in a zip file
  };
}

const own = kind === 'launcher' ? launcher() : binary(platforms);
console.log(JSON.stringify({ name: own.name, version, license, ...own }, null, 2));
