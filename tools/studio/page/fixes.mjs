// What a finding's Fix button does. None changes a file that the user made, and Undo takes each back.
import {runUndoably} from "./documents.mjs";
import {notify} from "./notices.mjs";
import {newStep, refresh, respelt, save, setting, stepFor, tables, usesOf} from "./project.mjs";
import {relative, shorten} from "./server.mjs";

/** @typedef {import("./server.mjs").Json} Json */

/** A fix gives every value as text. @param {string} command @param {Json} options @returns {[string, Json][]} */
const typed = (command, options) => Object.entries(options).map(([name, text]) => {
    const isNumber = ["integer", "number"].includes(tables[command][name]?.type) && /^[\d.-]+$/.test(text);
    return [name, isNumber ? Number(text) : text ?? undefined];
});

/** @param {number} index @param {Json} options */
const mendStep = (index, options) => save(typed(setting("steps", index, "command"), options)
    .map(([name, value]) => ({keys: ["steps", index, name], value})));

/** A new step makes a mended copy, which the preview then shows. @param {Json} finding */
function mendCopy({file, command, options}) {
    const [, stem, extension] = /([^/\\]*)\.(\w+)$/.exec(file) ?? [];
    const own = respelt(command, {...options, "in-place": undefined, backup: undefined}, relative);
    const {change, output} = newStep(`${stem}-mended`, {command, ...Object.fromEntries(typed(command, own))}, extension);
    return save([change, ...usesOf(file).map(keys => ({keys, value: output}))]);
}

/** @param {Json} finding */
async function runCommand({command, options}) {
    const {notes} = await runUndoably(command, options);
    notify("fix", "note", shorten(notes).trim() || "The fix has run.");
    await refresh();
}

/** Undefined if the fix needs a hand. @param {Json} finding @returns {(() => Promise<void>) | undefined} */
export function fixFor(finding) {
    const {step, command, options, file} = finding;
    if (step) {
        const index = (setting("steps") ?? []).findIndex((/** @type {Json} */ each) => step.name === (each.name ?? each.output));
        return index >= 0 ? () => mendStep(index, step.options) : undefined;
    }
    const isBaked = Boolean(stepFor(file));
    if (options?.["in-place"]) {
        return !isBaked && usesOf(file).length > 0 ? () => mendCopy(finding) : undefined;
    }
    return command && isBaked ? () => runCommand(finding) : undefined;
}
