// Runs one task at a time. While one runs, only the newest of each name waits, so a drag is never
// behind the pointer by more than a step.
import {complain} from "./notices.mjs";

/** @typedef {() => unknown} Task */

/** @type {Map<unknown, Task>} */
const waiting = new Map();
let running = false;

/** `after` follows each task, and `rest` the last. @type {{after: Task, rest: Task}} */
export const hooks = {after: () => {}, rest: () => {}};

async function work() {
    running = true;
    document.body.ariaBusy = "true";
    for (const [name, task] of waiting) {
        waiting.delete(name);
        for (const step of [task, hooks.after]) {
            try {
                await step();
            } catch (error) {
                complain("task", error);
            }
        }
    }
    running = false;
    document.body.ariaBusy = "false";
    hooks.rest();
}

/** @param {Task} task @param {unknown} [name] */
export function perform(task, name = task) {
    waiting.set(name, task);
    if (!running) {
        work();
    }
}
