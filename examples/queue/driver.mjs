// Lets statewise use a Queue: each line in is an operation, and each line out is its result.
import { createInterface } from "node:readline";
import { Queue } from "./queue.mjs";

let queue = new Queue();

/** @type {Record<string, (args: {item: number}) => unknown>} */
const operations = {
  push: ({ item }) => queue.push(item),
  shift: () => queue.shift(),
  peek: () => queue.peek(),
  size: () => queue.size,
  reset: () => {
    queue = new Queue();
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const { op, args } = JSON.parse(line);
  console.log(JSON.stringify(operations[op](args) ?? null));
}
