#include "config.h"

static const FlagGroup flags[] = {
    {TAKES_VALUE, FLAG_CONFIG, "--config|-c"},
    {TAKES_NOTHING, FLAG_DROP,
     "--watch --watchAll --coverage --collectCoverage --updateSnapshot|-u --verbose --silent "
     "--colors --color --notify --listTests --showConfig --debug --useStderr --logHeapUsage "
     "--noStackTrace --clearCache --collectTests --init"},
    {TAKES_VALUE, FLAG_MEASURE, "--coverageProvider --collectCoverageFrom"},
    {TAKES_LIST, FLAG_MEASURE, "--coveragePathIgnorePatterns"},
    {TAKES_VALUE, FLAG_DROP, "--coverageDirectory --notifyMode"},
    {TAKES_LIST, FLAG_DROP, "--coverageReporters --watchPathIgnorePatterns"},
    {TAKES_NOTHING, FLAG_KEEP,
     "--onlyChanged|-o --onlyFailures|-f --bail|-b --expand|-e -i --lastCommit "
     "--changedFilesWithAncestor --findRelatedTests --runTestsByPath --json"},
    {TAKES_VALUE, FLAG_KEEP,
     "--testNamePattern|-t --changedSince --outputFile --shard --coverageThreshold "
     "--testResultsProcessor --filter --testFailureExitCode"},
    {TAKES_LIST, FLAG_KEEP, "--reporters --testPathPatterns|--testPathPattern"},
    {TAKES_VALUE, FLAG_KEEP,
     "--rootDir --env --testEnvironment --testEnvironmentOptions --maxWorkers|-w --maxConcurrency "
     "--testTimeout --preset --globalSetup --globalTeardown --globals --cacheDirectory --runner "
     "--testRunner --testSequencer --transform --moduleNameMapper --resolver --seed --haste "
     "--prettierPath --workerIdleMemoryLimit --openHandlesTimeout "
     "--workerGracefulExitTimeout"},
    {TAKES_LIST, FLAG_KEEP,
     "--roots --testMatch --testRegex --testPathIgnorePatterns --modulePathIgnorePatterns "
     "--moduleFileExtensions --projects --selectProjects --ignoreProjects --setupFiles "
     "--setupFilesAfterEnv --moduleDirectories --modulePaths --snapshotSerializers "
     "--transformIgnorePatterns --unmockedModulePathPatterns"},
    {0},
};

static const char *const no_watching[] = {"--watchAll=false", NULL};

static const Wrapper wrappers[] = {
    {"react-scripts", "test", "react-scripts", "bin/react-scripts.js", .args = no_watching},
    {"craco", "test", "@craco/craco", "dist/bin/craco.js", .args = no_watching,
     .config_flag = "--config"},
    {"react-app-rewired", "test", "react-app-rewired", "bin/index.js", .args = no_watching},
    {"vue-cli-service", "test:unit", "@vue/cli-service", "bin/vue-cli-service.js",
     .proof_file = "package.json", .proof_text = "@vue/cli-plugin-unit-jest"},
    {"ng", "test", .proof_file = "angular.json", .proof_text = "@angular-builders/jest",
     .start = WRAPPER_IN_SHELL},
    {0},
};

static const Shim shims[] = {
    {"jest jest-config", "adapters/frameworks/jest/jest-config.shim.js"},
    {"next/jest next/jest.js", "adapters/frameworks/jest/next.shim.js"},
    {"ts-jest ts-jest/presets* ts-jest/utils jest-preset-angular/presets*",
     "adapters/frameworks/jest/ts-jest.shim.js"},
    {"@nx/jest @nrwl/jest", "adapters/frameworks/jest/nx.shim.js"},
    {"@nx/jest/preset* @nrwl/jest/preset*", "adapters/frameworks/jest/nx-preset.shim.js"},
    {0},
};

const Detection jest_detection = {
    .packages = (const char *const[]){"jest", "jest-cli", "ts-jest", NULL},
    .entry = "bin/jest.js",
    .oldest_major = 24,
    .commands = (const char *const[]){"jest", NULL},
    .flags = flags,
    .project_flag = "--selectProjects",
    .wrappers = wrappers,
    .executors = (const NxExecutor[]){{"@nx/jest:jest", "jestConfig", .runs_in_project = false},
                                      {"@nrwl/jest:jest", "jestConfig", .runs_in_project = false},
                                      {0}},
    .config_names = (const char *const[]){"jest.config.js", "jest.config.ts", "jest.config.mjs",
                                          "jest.config.mts", "jest.config.cjs", "jest.config.cts",
                                          "jest.config.json", NULL},
    .manifest_key = "jest",
    .config_search = SEARCH_PACKAGE,
    .shims = shims,
    .config_variables = (const char *const[]){"NODE_ENV", "test", NULL},
    .read_config = jest_read_config,
};
