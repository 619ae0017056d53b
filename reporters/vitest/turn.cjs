// Where a warm runner holds back a Vitest that is ready to run.

/** @type {{ wait?: (vitest: any) => Promise<void> }} */
module.exports = {};
