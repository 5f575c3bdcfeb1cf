// The open project: its manifest, and baking what an edit has changed, here or in another program.
import {cached, change, find, reload} from "./documents.mjs";
import {complain, dismiss, notify} from "./notices.mjs";
import {Failure, absolute, ask, run, served} from "./server.mjs";
import {perform} from "./tasks.mjs";

/** @typedef {import("./server.mjs").Json} Json */
/** @typedef {import("./documents.mjs").Change} Change */
/** @typedef {import("./documents.mjs").Keys} Keys */
/** A step, with the manifest's defaults. @typedef {{keys: Keys, options: Json}} Step */

const WATCH_MILLISECONDS = 250;
const NOT_BAKES = ["preview", "check", "export", "import-settings"];

/** What must be shown again. @type {{picture: boolean, panel: boolean, bakes: number}} */
export const stale = {picture: true, panel: true, bakes: 0};

/** From each command to its options. @type {Record<string, Record<string, Json>>} */
export const tables = {};

/** @param {Keys} keys @returns {Json} */
export const setting = (...keys) => find(cached(served.manifest), keys).value;

/** @returns {Step[]} */
function allSteps() {
    return (setting("steps") ?? []).map((/** @type {Json} */ step, /** @type {number} */ index) =>
        ({keys: ["steps", index], options: {...setting("defaults", step.command), ...step}}));
}

/** @param {string} command */
export const steps = command =>
    allSteps().filter(step => step.options.command === command && !step.options.each);

/** The step that writes a file. @param {string} [path] */
export const stepFor = path => allSteps().find(({options}) =>
    path && typeof options.output === "string" && absolute(options.output) === absolute(path));

/** The steps that a model has been through, the last first. @param {string} [model] @returns {Step[]} */
export function modelSteps(model = setting("preview", "input")) {
    /** @type {Step[]} */
    const chain = [];
    let step = stepFor(model);
    while (step && chain.length < allSteps().length) {
        chain.push(step);
        step = stepFor([step.options.input].flat()[0]);
    }
    return chain;
}

/** The model before any bake, as the manifest names it. @returns {string} */
export const sourceModel = () =>
    [modelSteps().at(-1)?.options.input ?? setting("preview", "input")].flat()[0];

/**
 * A new last step, with a name and an output that no other has.
 * @param {string} name @param {Json} options @returns {{change: Change, output: string}}
 */
export function newStep(name, options, extension = "png") {
    const output = `out/${name}.${extension}`;
    if (stepFor(output) || allSteps().some(step => step.options.name === name)) {
        return newStep(`${name}-new`, options, extension);
    }
    const value = {name, ...options, output};
    return {output, change: setting("steps") ? {keys: ["steps", allSteps().length], value, insert: true}
                                             : {keys: ["steps"], value: [value]}};
}

/**
 * A command's options with each file that it reads spelt another way.
 * @param {string} command @param {Json} options @param {(path: string) => string} spell
 */
export function respelt(command, options, spell) {
    return Object.fromEntries(Object.entries(options).map(([name, value]) => {
        const isPath = value && (name === "input" || tables[command][name]?.type === "file");
        return [name, isPath ? (Array.isArray(value) ? value.map(spell) : spell(value)) : value];
    }));
}

/** Where the preview names a file. @param {string} path @returns {Keys[]} */
export function usesOf(path) {
    const entries = Object.keys(setting("preview", "materials") ?? {}).map(name => ["preview", "materials", name]);
    return [["preview"], ...entries].flatMap(keys => Object.entries(setting(...keys))
        .filter(([, value]) => typeof value === "string" && absolute(value) === absolute(path))
        .map(([name]) => [...keys, name]));
}

/** Runs the steps that the picture may need. Reports and pictures wait for `toonbake build`. */
async function bake() {
    const casts = [setting("cast") ?? []].flat();
    const commands = [setting(), ...casts].flatMap(owner => owner?.steps ?? []).map(step => step.command);
    const only = [...new Set(commands)].filter(name => !NOT_BAKES.includes(name));
    stale.picture = true;
    stale.bakes++;
    try {
        if (only.length) {
            await run("build", {input: served.manifest, only});
        }
        dismiss("build");
    } catch (error) {
        complain("build", error);
    }
}

/** Reads the project's files again, and bakes. @param {() => Promise<unknown>} [between] */
export async function refresh(between) {
    stale.panel = true;
    try {
        await reload(served.manifest);
    } catch (error) {
        complain("build", error);
        return;
    }
    await between?.();
    await bake();
}

/** The gesture that met another program's edit. It waits for the user's word. @type {unknown} */
let clashed;

/**
 * Saves and bakes. Changes with one `gesture` are undone together.
 * @param {Change[]} changes @param {unknown} [gesture] @param {string} [path]
 */
export async function save(changes, gesture = {}, path = served.manifest) {
    try {
        if (gesture !== clashed) {
            await change(path, changes, gesture);
            await bake();
            return;
        }
    } catch (error) {
        if (!(error instanceof Failure && error.isClash)) {
            stale.panel = true;
            throw error;
        }
        clashed = gesture;
        await refresh();
    }
    notify("clash", "warning", "Another tab or program has just changed this same setting.", {
        "Keep theirs": () => act(refresh),
        "Use mine": () => act(() => save(changes, {}, path)),
    });
}

/** Does what a click asks for, and then shows the panel afresh. @param {() => unknown} [task] */
export function act(task) {
    perform(async () => {
        dismiss("task");
        stale.picture = stale.panel = true;
        await task?.();
    });
}

/** @param {() => Promise<unknown>} glance */
async function lookForChanges(glance) {
    try {
        const {revision} = await ask("state");
        dismiss("server");
        if (revision !== served.revision) {
            served.revision = revision;
            await refresh(glance);
        }
    } catch (error) {
        complain("server", error);
    }
}

/** @param {() => Promise<unknown>} glance shows another program's save before the bakes that may follow from it */
export async function openProject(glance) {
    Object.assign(tables, JSON.parse((await run("reference", {form: "controls"})).answer));
    await refresh();
    setInterval(() => perform(() => lookForChanges(glance), lookForChanges), WATCH_MILLISECONDS);
}
