import fc from "fast-check";
import { expect, it } from "vitest";
import { boardChanges } from "../../src/core/live/watch/board-changes.ts";
import { uuid } from "../support/sandbox.js";

const at = (minute) => new Date(Date.UTC(2026, 2, 9, 12, minute)).toISOString();
const session = (state, minute, more = {}) => ({
  session_id: uuid(1),
  pane: "build:0.0",
  title: "Uploads",
  state,
  since: at(minute),
  ...more,
});
const board = (sessions, more = {}) => ({ key: "one", machine: "laptop", at: at(59), sessions, ...more });

/** The events of a seat that began at minute 10, for each look at the boards. */
function follow(...looks) {
  const known = new Map();
  return looks.map((boards) =>
    boardChanges([...known.values()], boards, Date.parse(at(10)))
      .flatMap(({ id, name, change, cursor }) => {
        known.set(id, cursor);
        return change ? `${name} ${change.event}` : [];
      })
      .join(),
  );
}
const onOne = (...states) => follow(...states.map((one) => [board(one ? [one] : [])]));

it("starts at the present, and tells of a turn that ended between two boards", () => {
  expect(onOne(session("idle", 5), session("idle", 12), session("idle", 12))).toEqual([
    "",
    "laptop:build idle",
    "",
  ]);
});

it("tells of a stop that the board was late to show", () => {
  expect(onOne(session("busy", 5), session("waiting", 9))).toEqual(["", "laptop:build waiting"]);
});

it("takes neither an answered question nor an agent that has only started for a turn", () => {
  expect(onOne(session("waiting", 12), session("idle", 12))).toEqual(["laptop:build waiting", ""]);
  expect(onOne(session("idle", 12, { title: undefined }))).toEqual([""]);
});

it("tells of an end once, and of none after a death", () => {
  expect(onOne(session("busy", 5), null, null)).toEqual(["", "laptop:build ended", ""]);
  expect(onOne(session("busy", 5), session("died", 12), null)).toEqual(["", "laptop:build died", ""]);
});

it("ends nothing for a board that is missing or cut short, or a session that has moved", () => {
  const moved = board([session("busy", 20)], { key: "two", machine: "desktop" });
  const looks = [
    [board([session("busy", 5)])],
    [],
    [board([], { more: 1 })],
    [board([session("died", 12)]), moved],
  ];
  expect(follow(...looks, [board([]), moved])).toEqual(["", "", "", "", ""]);
});

it("tells of each new stop once, however often it looks", () => {
  const step = fc.tuple(fc.constantFrom("busy", "idle", "waiting"), fc.integer({ min: 1, max: 3 }));
  fc.assert(
    fc.property(fc.array(step, { maxLength: 12 }), (steps) => {
      const looks = steps.flatMap(([state, times], n) => Array(times).fill(session(state, 11 + n)));
      expect(onOne(...looks).filter(Boolean)).toEqual(
        steps.flatMap(([state]) => (state === "busy" ? [] : `laptop:build ${state}`)),
      );
    }),
  );
});
