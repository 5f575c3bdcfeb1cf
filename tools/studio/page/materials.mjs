// The picked material's entry in the manifest, which the Colour, Lines and Materials panels edit.
import {control, words} from "./controls.mjs";
import {make} from "./dom.mjs";
import {save, setting, sourceModel, tables} from "./project.mjs";
import {absolute, relative, run} from "./server.mjs";
import {describe, view} from "./viewport.mjs";

/** @typedef {import("./server.mjs").Json} Json */
/** `key` is its name in `materials`. @typedef {{name: string, key: string, settings: Json}} Material */

/** @returns {Promise<{parts: Json[], textures: string[], keyOf: (name: string) => string, picked?: Material}>} */
export async function survey() {
    const {parts} = await describe();
    const inspected = await run("inspect", {input: absolute(sourceModel())});
    // A material may share its name with a mesh, and `inspect` knows what names it alone.
    const keyOf = (/** @type {string} */ name) =>
        inspected.materials.find((/** @type {Json} */ each) => each.name === name)?.part ?? name;
    const own = parts.filter((/** @type {Json} */ part) => part.material && part.material === view.picked?.material);
    const part = own.find((/** @type {Json} */ each) => each.settings.role === view.picked.role) ?? own[0];
    const textures = inspected.textures.flatMap((/** @type {Json} */ each) => (each.file ? [relative(each.file)] : []));
    return {parts, textures, keyOf,
            picked: part && {name: part.material, key: keyOf(part.material), settings: part.settings}};
}

/** @param {Json[]} parts */
export function materialMenu(parts) {
    const names = [...new Set(parts.flatMap(part => part.material ?? []))];
    return control("material", {type: "choice", choices: names, otherwise: "click the character"},
                   view.picked?.material ?? undefined, material => (view.picked = {material}));
}

/** @param {string[]} textures */
export const textureList = textures => make("datalist", {id: "textures"}, ...textures.map(path => new Option(path)));

/** A slider's end for a line's width, by its units. @type {Record<string, number>} */
const WIDEST_LINE = {pixels: 10, share: 0.01, metres: 0.01, world: 0.01};

/** @param {{key: string, settings: Json}} material @param {string} name @param {string} [label] */
export function materialControl({key, settings}, name, label = words(name)) {
    const entry = ["preview", "materials", key];
    const option = tables.preview.materials.members[name];
    const isWidth = name === "outline-width";
    const units = settings["outline-units"];
    const shown = option.type === "file" && settings[name] ? relative(settings[name]) : settings[name];
    const stated = setting(...entry, name);
    // A width that is stated alone would be in pixels.
    const along = (/** @type {Json} */ value) =>
        (isWidth && value !== undefined ? [{keys: [...entry, "outline-units"], value: units}] : []);
    return control(label, {...option, group: key, reach: isWidth ? WIDEST_LINE[units] : undefined}, stated ?? shown,
                   (value, gesture) => save([{keys: [...entry, name], value}, ...along(value)], gesture),
                   stated !== undefined);
}
