// For frameworks that read V8's coverage through an inspector session of their own.
const inspector = require('node:inspector');
const promised = require('node:inspector/promises');

/**
 * Lets `answer` see each message of any session, and reply in V8's place. Returns the way to stop.
 * @param {(session: inspector.Session, method: string) => object | undefined} answer
 */
exports.interceptSessions = (answer) => {
  const stops = [inspector, promised].map(({ Session: { prototype } }) => {
    const original = prototype.post;
    const post = new Proxy(original, {
      apply(target, session, args) {
        const reply = answer(session, args[0]);
        if (!reply) return Reflect.apply(target, session, args);
        return typeof args.at(-1) === 'function'
          ? args.at(-1)(null, reply)
          : Promise.resolve(reply);
      },
    });
    Object.assign(prototype, { post });
    return () => Object.assign(prototype, { post: original });
  });
  return () => {
    for (const stop of stops) stop();
  };
};
