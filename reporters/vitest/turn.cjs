// Where a warm runner holds back a Vitest that is ready to run, and follows its run.

/** @type {{ wait?: (vitest: any) => Promise<void>, begin?: (specifications: any[]) => void, end?: () => void }} */
module.exports = {};
