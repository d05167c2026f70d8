import * as z from "zod/mini";
import { machineStatus } from "../app/live/machine-status.ts";
import { tool } from "./tool.ts";
export const status = tool({ description: "x", model: z.strictObject({}), example: {} }, async (ledger) =>
  machineStatus(ledger, {}),
);
