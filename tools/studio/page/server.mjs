// Talks to the server, which runs the library's commands.

/** @typedef {any} Json */

const CHECK_FAILED = 1; // the status of a check that ran and found errors

/** What the server last said of the project. `revision` counts the changes to its files. */
export const served = {root: "", manifest: "", revision: 0};

/** Paths in the project, as its user knows them. @param {string} text */
export const shorten = text => (served.root ? text.replaceAll(served.root, "") : text);

/** @param {string} path */
export const fileName = path => path.replace(/.*[/\\]/, "");

export class Failure extends Error {
    /** @param {Json} result */
    constructor(result) {
        const steps = (result.steps ?? []).flatMap((/** @type {Json} */ step) =>
            (step.error ? [`${step.name}: ${step.error}`] : []));
        super(shorten(steps.join("\n") || result.error));
        this.isClash = Boolean(result.clash);
    }
}

/**
 * @param {string} action @param {BodyInit} [body]
 * @returns {Promise<Json>} with `bytes`, what a command wrote to memory
 */
export async function ask(action, body = "") {
    const response = await fetch(action, {method: "POST", body}).catch(() => {
        throw new Error("The studio has stopped. All that it saved is in the project's files: " +
                        "start toonbake studio again to go on.");
    });
    if (response.headers.get("Content-Type") === "text/plain") {
        throw new Error(`The studio refused: ${await response.text()}.`);
    }
    const bytes = new Uint8Array(await response.arrayBuffer());
    const end = bytes.includes(0) ? bytes.indexOf(0) : bytes.length;
    const result = JSON.parse(new TextDecoder().decode(bytes.subarray(0, end)));
    served.revision += result.changes ?? 0;
    if (result.error && result.status !== CHECK_FAILED) {
        throw new Failure(result);
    }
    return {...result, bytes: bytes.subarray(end + 1)};
}

/** @param {string} command @param {Json} options */
export const run = (command, options) => ask("run", JSON.stringify({command, options}));

/** An output's path that the server keeps off the disk. @param {string} name */
export const inMemory = name => `${served.root}.toonbake/memory/${name}`;

/** A manifest's path as the server needs it. @param {string} path */
export function absolute(path) {
    const whole = /^([/\\]|[a-z]:)/i.test(path) ? path : served.root + path;
    /** @type {string[]} */
    const names = [];
    for (const name of whole.split(/[/\\]/)) {
        if (name === "..") {
            names.pop();
        } else if (name !== ".") {
            names.push(name);
        }
    }
    return names.join("/");
}

/** The reverse. @param {string} path */
export function relative(path) {
    const from = served.root.split("/").slice(0, -1);
    const to = absolute(path).split("/");
    const differs = from.findIndex((name, index) => name !== to[index]);
    const shared = differs < 0 ? from.length : differs;
    return shared ? "../".repeat(from.length - shared) + to.slice(shared).join("/") : path;
}
