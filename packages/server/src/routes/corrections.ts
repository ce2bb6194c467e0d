import {
  checkResultSchema,
  confirmOptionsSchema,
  correctionSchema,
  receiptSchema,
  remarkSchema,
  storedIdSchema,
} from "@minutebook/core";
import { route, SPACE } from "../http/route.js";

export const CORRECTION_ROUTES = [
  route({
    name: "correctRecord",
    method: "POST",
    path: `${SPACE}/correct-record`,
    role: "writer",
    summary: "Put a record right. No Writer undoes that",
    input: correctionSchema.extend({ record: storedIdSchema }),
    output: receiptSchema,
    handle: ({ space, input: { record, ...correction } }) => space.correctRecord(record, correction),
  }),
  route({
    name: "removeRecord",
    method: "POST",
    path: `${SPACE}/remove-record`,
    role: "writer",
    summary: "Withdraw a wrong record. No Writer draws it from the same words again",
    input: remarkSchema.extend({ record: storedIdSchema }),
    output: receiptSchema,
    handle: ({ space, input: { record, ...remark } }) => space.removeRecord(record, remark),
  }),
  route({
    name: "confirmVerdict",
    method: "POST",
    path: `${SPACE}/confirm-verdict`,
    role: "writer",
    summary: "Say that a verdict holds in spite of the later statements that have overtaken its supports",
    input: confirmOptionsSchema.extend({ verdict: storedIdSchema }),
    output: checkResultSchema,
    handle: ({ space, input: { verdict, ...options } }) => space.confirmVerdict(verdict, options),
  }),
];
