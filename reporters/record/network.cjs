// Notices the use of the network. A connection to a server of the same process is none.
const net = require('node:net');
const { whenAskedFor, whenLoaded } = require('./modules.cjs');
const { isByTool, use, watch } = require('./owners.cjs');

const THIS_MACHINE = /^(localhost|127(\.\d+){3}|0\.0\.0\.0|\[?::1?\]?|::ffff:127(\.\d+){3})$/i;
const { address } = net.Server.prototype;

/** @type {Set<WeakRef<net.Server>>} those that were told to listen, and have not been seen to */
const starting = new Set();
/** The ports and paths that this process has listened on. @type {Set<string>} */
const ownAddresses = new Set();

/** @param {string} portOrPath */
function isOwnAddress(portOrPath) {
  for (const reference of starting) {
    const server = reference.deref();
    const bound = server && address.call(server);
    if (bound) ownAddresses.add(typeof bound === 'string' ? bound : String(bound.port));
    if (bound || !server) starting.delete(reference);
  }
  return ownAddresses.has(portOrPath);
}

/** @param {import('./owners.cjs').Caller} caller */
function noteNetwork(caller) {
  if (!isByTool(caller)) use('incomplete', 'used the network', caller);
}

/** @param {Parameters<import('./calls.cjs').Listener>[0]} call */
function beforeConnect({ args, caller }) {
  // Node's own callers pass the arguments as one array.
  const [first, second] = Array.isArray(args[0]) ? args[0] : args;
  const isPath = typeof first === 'string' && Number.isNaN(Number(first));
  const given = isPath
    ? { path: first }
    : { port: first, host: typeof second === 'string' && second };
  const { path, port, host } = typeof first === 'object' && first ? first : given;
  const isOwn = path
    ? isOwnAddress(path)
    : THIS_MACHINE.test(host || 'localhost') && isOwnAddress(String(port));
  if (!isOwn) noteNetwork(caller);
}

function watchNames() {
  const dns = require('node:dns');
  for (const module of [dns, dns.promises]) {
    for (const owner of [module, module.Resolver.prototype]) {
      const names = Object.getOwnPropertyNames(owner).filter((name) =>
        /^(lookup|resolve|reverse)/.test(name),
      );
      watch(owner, names, ({ name, args: [host], caller }) => {
        // `isIP` comes last, as its first call takes milliseconds.
        const isLocal = name === 'lookup' && (!host || THIS_MACHINE.test(host) || net.isIP(host));
        if (!isLocal) noteNetwork(caller);
      });
    }
  }
}

function watchDatagrams() {
  const { prototype } = require('node:dgram').Socket;
  watch(prototype, ['bind', 'connect', 'send'], ({ caller }) => noteNetwork(caller));
}

function watchNetwork() {
  watch(net.Server.prototype, ['listen'], ({ target }) => void starting.add(new WeakRef(target)));
  // A test may expect a refusal from the server that it has closed.
  watch(net.Server.prototype, ['close'], () => void isOwnAddress(''));
  watch(net.Socket.prototype, ['connect'], beforeConnect);
  whenLoaded('dgram', watchDatagrams);
  whenAskedFor(['dns', 'dns/promises'], watchNames);
}

module.exports = { watchNetwork };
