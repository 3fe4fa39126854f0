// Times getShortestPaths on a machine of 10^DIGITS states: `odometer` in sized_inputs.py.
import { createRequire } from "node:module";

// XState is installed in the current folder, outside the tree.
const load = createRequire(`${process.cwd()}/`);
const { assign, createMachine } = load("xstate");
const { getShortestPaths } = load("xstate/graph");

/** @typedef {{ context: Record<string, number> }} Snapshot */

const counters = Array.from({ length: Number(process.argv[2]) - 1 }, (_, n) => `d${n + 1}`);
const raises = Object.fromEntries(
  counters.map((name) => [
    `raise_${name}`,
    {
      guard: (/** @type {Snapshot} */ { context }) => context[name] < 9,
      actions: assign({ [name]: (/** @type {Snapshot} */ { context }) => context[name] + 1 }),
    },
  ]),
);
const states = Array.from({ length: 10 }, (_, n) => [
  `S${n}`,
  { on: { next: `S${(n + 1) % 10}`, ...raises } },
]);
const machine = createMachine({
  initial: "S0",
  context: Object.fromEntries(counters.map((name) => [name, 0])),
  states: Object.fromEntries(states),
});

const [start, usageAtStart] = [performance.now(), process.cpuUsage()];
const paths = getShortestPaths(machine).length;
const wall = (performance.now() - start) / 1e3;
const { user, system } = process.cpuUsage(usageAtStart);
console.log(JSON.stringify({ paths, wall, cpu: (user + system) / 1e6 }));
