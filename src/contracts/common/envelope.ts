import Type from "typebox";

export const Timestamp = Type.String({ format: "date-time" });
export const Count = Type.Integer({ minimum: 0 });
export const Percent = Type.Integer({ minimum: 0, maximum: 100 });
export const Strings = Type.Array(Type.String());

export const envelope = {
  schema_version: Type.Literal("1"),
  run_id: Type.String({ minLength: 1 }),
  produced_by: Type.String({ minLength: 1 }),
  produced_at: Timestamp,
};

/** A contract as a tool writes it; the graph adds the envelope. */
export type Payload<Contract> = Omit<Contract, keyof typeof envelope>;
