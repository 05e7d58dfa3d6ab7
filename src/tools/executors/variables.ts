const HARMLESS = /^(LANG|LC_\w+|TZ|SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS|(REQUESTS|CURL)_CA_BUNDLE|PIP_CERT)$/;
const TOOLCHAIN = /^(PATH|HOME|TMPDIR|USER|PYENV_\w+|GOROOT|GOPROXY|JAVA_HOME|(https?|no)_proxy)$/i;
const CREDENTIALS =
  /^(SENTINEL_|GW_|INPUT_|LANGSMITH_|ACTIONS_)|^(\w+_)?MODEL_API_KEY$|^(NVIDIA_API_KEY|GH_TOKEN|GITHUB_(TOKEN|OUTPUT|ENV|PATH|STEP_SUMMARY))$/;
/** Set by a git hook or a test runner that started Sentinel; they would misdirect git and runners in the tests. */
const FROM_THE_CALLER =
  /^(GIT_(DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|PREFIX)|VITEST\w*|JEST_WORKER_ID|NODE_TEST_CONTEXT|PYTEST_CURRENT_TEST|INIT_CWD|npm_(config_local_prefix|package_\w+|lifecycle_\w+))$/;

function variablesWhere(keep: (name: string) => boolean): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => keep(name)));
}

/** The locale and the trusted certificates: all that a sandbox learns of the server. */
export function harmlessVariables(): NodeJS.ProcessEnv {
  return variablesWhere((name) => HARMLESS.test(name));
}

export function toolchainVariables(): NodeJS.ProcessEnv {
  return variablesWhere((name) => HARMLESS.test(name) || TOOLCHAIN.test(name));
}

export function usersVariables(): NodeJS.ProcessEnv {
  return variablesWhere((name) => !CREDENTIALS.test(name) && !FROM_THE_CALLER.test(name));
}
