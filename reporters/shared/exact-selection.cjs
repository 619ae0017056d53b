const { FileSelection } = require('./request.cjs');

/**
 * The selection for an update of snapshots. An ordinary one also picks the earlier twins that have
 * snapshots, which an update would then rewrite. It finds those by the path in the request.
 * @param {string} file
 */
exports.exactSelection = (file) => {
  const { request } = new FileSelection(file);
  if (request) request.path = '';
  return new FileSelection(file);
};
