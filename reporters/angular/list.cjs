// A preload that answers `jtr list --verify` with the files that the builder finds.
const { answer } = require('../shared/answer.cjs');

require('./search.cjs').interceptSearch(__filename, (files) => {
  answer(files);
  return files;
});
