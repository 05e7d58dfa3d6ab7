import Type from "typebox";

/** What a change's commands may reach and use. Only the operator sets these. */
export const sandboxSettings = {
  /** Each as `host:port`. */
  test_services: Type.Optional(Type.Array(Type.String({ pattern: "^[A-Za-z0-9_.-]+:[1-9][0-9]{0,4}$" }))),
  /** Open to `setup` beside the public registries. */
  package_registries: Type.Optional(
    Type.Array(Type.String({ pattern: "^https?://[A-Za-z0-9_.-]+(:[0-9]{1,4}[0-9]?)?(/.*)?$" })),
  ),
  /** The container image of the repository's jobs on Kubernetes. */
  image: Type.Optional(Type.String({ pattern: "^[A-Za-z0-9][A-Za-z0-9_.:/@-]*$", maxLength: 512 })),
  /** How many jobs a cluster splits a project's tests into. */
  test_shards: Type.Optional(Type.Integer({ minimum: 1, maximum: 64 })),
};
