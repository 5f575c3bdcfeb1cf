// The project's JSON files, the edits to them, and their history. The files are the only state:
// every edit is saved at once, by the library's `edit`.
import {Failure, ask, run} from "./server.mjs";

/** @typedef {import("./server.mjs").Json} Json */
/** @typedef {(string | number)[]} Keys */
/** A value to set, or with none to remove. @typedef {{keys: Keys, value?: Json, insert?: boolean}} Change */
/** As `edit` takes it. @typedef {{at: string, value?: Json, was?: Json, insert?: boolean}} Splice */
/** @typedef {{path: string, before: string, after: string, forth: Splice[], back: Splice[]}} Edit */
/** All that one gesture did; `run` is the server's number for a command. @typedef {{gesture: unknown, edits: Edit[], run?: number}} Deed */

const MOST_DEEDS = 500;

/** @type {Map<string, {text: string, value: Json}>} */
const known = new Map();

/** @type {{done: Deed[], undone: Deed[]}} */
export const history = {done: [], undone: []};

/** @param {string} path @param {Json} [options] @returns {Promise<Json>} */
async function edit(path, options) {
    const result = await run("edit", {input: path, ...options});
    known.set(path, {text: result.text, value: JSON.parse(result.text.trimStart())});
    return result;
}

/** @param {string} path @returns {Promise<Json>} */
export async function read(path) {
    if (!known.has(path)) {
        await edit(path);
    }
    return known.get(path)?.value;
}

/** What was last read. @param {string} path @returns {Json} */
export const cached = path => known.get(path)?.value;

/** Reads `path` again, and the others when they are next needed. @param {string} path */
export async function reload(path) {
    [...known.keys()].filter(other => other !== path).forEach(other => known.delete(other));
    await edit(path);
}

/** An option's key as the object spells it: in any case, and with _ for -. @param {Json} object @param {string} name */
function spelling(object, name) {
    const own = Object.keys(object ?? {});
    return own.find(key => key === name) ??
        own.find(key => key.toLowerCase().replaceAll("_", "-") === name) ?? name;
}

/** @param {Json} document @param {Keys} keys @returns {{at: string, value: Json}} */
export function find(document, keys) {
    let at = "";
    let value = document;
    for (const name of keys) {
        const key = spelling(value, String(name));
        at += "/" + key.replaceAll("~", "~0").replaceAll("/", "~1");
        value = Object.hasOwn(value ?? {}, key) ? value[key] : undefined;
    }
    return {at, value};
}

/** A change, and the one that takes it back. @param {Json} document @param {Change} change @returns {Splice[]} */
function splices(document, {keys, value, insert}) {
    const {at, value: old} = find(document, keys);
    const was = insert ? undefined : old;
    const leavesList = value === undefined && typeof keys.at(-1) === "number";
    return [insert ? {at, value, insert} : {at, value, was: was ?? null},
            leavesList ? {at, value: was, insert: true} : {at, value: was, was: value ?? null}];
}

/** @param {unknown} gesture @param {Edit} made */
function remember(gesture, made) {
    if (history.done.at(-1)?.gesture !== gesture) {
        history.done = [...history.done.slice(-MOST_DEEDS), {gesture, edits: []}];
    }
    history.undone = [];
    const {edits} = history.done[history.done.length - 1];
    const last = edits.at(-1);
    const carriesOn = last?.path === made.path && last.after === made.before &&
        last.forth.length === 1 && made.forth.length === 1 && last.forth[0].at === made.forth[0].at &&
        !made.forth[0].insert;
    if (carriesOn) {
        last.after = made.after;
        last.forth[0].value = last.back[0].was = made.forth[0].value;
    } else {
        edits.push(made);
    }
}

/**
 * Fails with a clash if one of the values is no longer as it was read. Other values may have
 * changed, and are kept.
 * @param {string} path @param {Change[]} changes @param {unknown} gesture
 */
export async function change(path, changes, gesture) {
    const document = await read(path);
    const pairs = changes.map(each => splices(document, each));
    const forth = pairs.map(pair => pair[0]);
    const {before, text} = await edit(path, {changes: forth});
    if (before !== undefined) {
        remember(gesture, {path, before, after: text, forth, back: pairs.map(pair => pair[1]).reverse()});
    }
}

/** Replaces the whole of a file that has been read. @param {string} path @param {string} text @param {unknown} gesture */
export async function replace(path, text, gesture) {
    const before = known.get(path)?.text ?? "";
    await edit(path, {text, was: before});
    remember(gesture, {path, before, after: text, forth: [], back: []});
}

/** Runs a command whose files Undo puts back. @param {string} command @param {Json} options @returns {Promise<Json>} */
export async function runUndoably(command, options) {
    const result = await ask("run", JSON.stringify({command, options, undoable: true}));
    history.done.push({gesture: {}, edits: [], run: result.deed});
    history.undone = [];
    return result;
}

/**
 * Writes STEM.json, or STEM-2.json if another file has that name. Undo leaves the file.
 * @param {string} stem @param {string} text @returns {Promise<string>} its path
 */
export async function create(stem, text) {
    for (let number = 1; ; number++) {
        const path = `${stem}${number > 1 ? `-${number}` : ""}.json`;
        for (const was of [undefined, text]) {
            try {
                await edit(path, {text, was});
                return path;
            } catch (error) {
                if (!(error instanceof Failure && error.isClash)) {
                    throw error;
                }
            }
        }
    }
}

/**
 * A file that nobody else has changed gets its old bytes back, and any other its old values.
 * @param {string} path @param {string} from @param {string} to @param {Splice[]} changes
 */
async function turn(path, from, to, changes) {
    const {text} = await edit(path);
    await edit(path, text === from || !changes.length ? {text: to, was: from} : {changes});
}

/** @param {Deed | undefined} deed */
const swapFiles = deed => deed?.run !== undefined && ask("swap", JSON.stringify({deed: deed.run}));

export async function undo() {
    const deed = history.done.pop();
    await swapFiles(deed);
    for (const made of [...deed?.edits ?? []].reverse()) {
        await turn(made.path, made.after, made.before, made.back);
    }
    history.undone.push(...deed ? [deed] : []);
}

export async function redo() {
    const deed = history.undone.pop();
    await swapFiles(deed);
    for (const made of deed?.edits ?? []) {
        await turn(made.path, made.before, made.after, made.forth);
    }
    history.done.push(...deed ? [deed] : []);
}
