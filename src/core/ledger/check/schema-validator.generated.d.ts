import type { ValidateFunction } from "ajv";
import type { SessionRecord } from "../../record/format/model.ts";

declare const validate: ValidateFunction<SessionRecord>;
export default validate;
