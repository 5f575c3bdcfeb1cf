import {control, manifestControl} from "./controls.mjs";
import {create, read} from "./documents.mjs";
import {button, choices, make, remark, section} from "./dom.mjs";
import {asBackground, gradientEditor} from "./gradient.mjs";
import {materialControl, survey} from "./materials.mjs";
import {act, newStep, save, stepFor, steps, tables} from "./project.mjs";
import {absolute, fileName, inMemory, relative, run, served} from "./server.mjs";
import {select, selectAnything, view} from "./viewport.mjs";

/** @typedef {import("./server.mjs").Json} Json */
/** @typedef {Awaited<ReturnType<typeof survey>>} Survey */

const FIRST_SPEC = '{\n  "bands": [\n    "#b8a0c0, #d8b8c8 45%, #ffd8c8 49%, #ffffff 51%"\n  ]\n}\n';

const LUTS = [
    {name: "skin", title: "Light under the skin", options: ["tint", "profile", "surface", "scatter-distance"]},
    {name: "paint", title: "Painted skin",
     options: ["sky", "skin", "rim", "terminator", "softness", "rim-power", "rim-strength", "highlight", "impasto"]},
];

/** The band under the last click changes with the ramp and the time of day. */
async function selectAgain() {
    if (view.picked?.options) {
        await select(view.picked.options);
    }
}

/**
 * Adds a spec and its step, and gives the atlas to the materials of some parts.
 * @param {Survey} found @param {string} text @param {Json[]} users @param {string} use "ramp" or "night-ramp"
 */
async function addRamp({parts, keyOf}, text, users, use = "ramp") {
    const input = relative(await create(served.root + use, text));
    const {change, output} = newStep(use, {command: "ramp build", input});
    const entry = (/** @type {string} */ key) => ["preview", "materials", key];
    const materials = new Map(users.map(part => [part.material, part.settings]));
    // A shipped ramp is read by its game's curve, and a face keeps its map though its material has a ramp.
    const holdsFace = parts.some(part => materials.has(part.material) && part.settings.model === "face");
    await save([change, ...[...materials].flatMap(([name, settings]) => [
        // Naming a ramp for the day would set the character's own for the night aside.
        ...Object.entries({"night-ramp": settings["night-ramp"] && relative(settings["night-ramp"]), [use]: output})
            .map(([key, value]) => ({keys: [...entry(keyOf(name)), key], value})),
        {keys: [...entry(keyOf(name)), "ramp-curve"], value: settings.ramp && settings["ramp-curve"]}]),
    ...holdsFace ? [{keys: [...entry("role:face"), "model"], value: "face"}] : []]);
    await selectAgain();
}

/** An atlas as the text of a spec. @param {string} atlas */
async function extract(atlas) {
    return new TextDecoder().decode((await run("ramp extract", {input: atlas, output: inMemory("ramp.json")})).bytes);
}

/** @param {Survey} found @param {string} atlas @param {string} use what it is now @param {string} [newUse] and its copy */
async function takeOverRamp(found, atlas, use, newUse = use) {
    await addRamp(found, await extract(atlas), found.parts.filter(part => part.settings[use] === atlas), newUse);
}

/**
 * A spec whose bands name their materials takes one more for the night. Any other is copied.
 * @param {Survey} found @param {import("./project.mjs").Step} step @param {Json} band @param {number} row
 */
async function giveNightStops(found, {options}, band, row) {
    const [path, atlas] = [options.input, options.output].map(absolute);
    const {bands} = await read(path);
    const value = JSON.parse(await extract(atlas)).bands[row];
    if (band.tint && bands[band.item].material && value.material) {
        return save([{keys: ["bands", bands.length], value: {...value, blend: "srgb"}, insert: true}], {}, path);
    }
    return takeOverRamp(found, found.picked?.settings.ramp, "ramp", "night-ramp");
}

/** @param {string} path of the spec @param {Json} band as `ramp build` describes it */
async function bandEditor(path, band) {
    if (band.item === null) {
        return [remark(`${relative(path)} gives this band no colours.`)];
    }
    const item = (await read(path)).bands[band.item];
    const isText = typeof item === "string";
    const at = ["bands", band.item];
    /** @param {string} value @param {unknown} gesture */
    const write = (value, gesture) => save([{keys: isText ? at : [...at, "stops"], value}], gesture, path);
    if (band.tint) {
        return [remark("This night band is its day band under a tint."),
                control("night tint", {type: "color"}, band.tint, (night, gesture) => save([isText
                    ? {keys: at, value: {[band.file ? "file" : "stops"]: item, night}}
                    : {keys: [...at, "night"], value: night}], gesture, path))];
    }
    if (band.plain) {
        return gradientEditor(band, write);
    }
    const kept = isText ? {} : {name: item.name, material: item.material, night: item.night};
    const strip = make("div", {className: "gradient fixed"});
    strip.style.background = asBackground(band.colors);
    return [strip, remark("This band comes from a file or a formula. Stops can match it, and the file stays as it is."),
            button("Turn it into stops", () => act(() =>
                save([{keys: at, value: {...kept, stops: band.fitted, blend: "srgb"}}], {}, path)), "primary")];
}

/** @param {Survey} found @param {import("./project.mjs").Step} step */
async function atlasEditor(found, step) {
    const {options} = step;
    const path = absolute(options.input);
    const {rows} = await run("ramp build", {input: path, layout: options.layout, describe: true});
    const chosen = Math.min(view.picked?.band ?? 0, rows.length - 1);
    const bands = rows.map((/** @type {Json} */ band, /** @type {number} */ index) => {
        const swatch = make("button", {ariaPressed: String(index === chosen), ariaLabel: `Band ${index}`,
                                       onclick: () => act(() => (view.picked = {...view.picked, band: index}))}, String(index));
        swatch.style.background = asBackground(band.colors);
        return swatch;
    });
    const mayPart = view.night && found.picked && !found.picked.settings["night-ramp"];
    const parting = button("Give night stops of its own", () => act(() => giveNightStops(found, step, rows[chosen], chosen)));
    if (mayPart && view.picked.hasNight === false) {
        return [remark("This band is the same by day and by night."), parting];
    }
    return [rows.length > 1 && make("div", {className: "bands"}, ...bands), ...await bandEditor(path, rows[chosen]),
            mayPart && rows[chosen].tint && parting];
}

/** @param {Survey} found @returns {Promise<import("./dom.mjs").Child[]>} */
async function rampEditor(found) {
    const {picked} = found;
    const use = view.night && picked?.settings["night-ramp"] ? "night-ramp" : "ramp";
    const atlas = picked?.settings[use];
    const step = picked ? stepFor(atlas) : steps("ramp build")[0];
    if (step?.options.command === "ramp build") {
        return atlasEditor(found, step);
    }
    if (!picked) {
        return [remark("Click the character to colour its shade there.")];
    }
    return atlas
        ? [remark(`Its shade comes from ${fileName(atlas)}, which stays as it is.`),
           button("Edit a copy of this ramp", () => act(() => takeOverRamp(found, atlas, use)), "primary")]
        : [view.night && remark("Only a gradient can differ by night."),
           materialControl(picked, "shadow-color", "shade colour"), picked.settings.model !== "face" &&
           button("Shade it with a gradient", () => act(() => addRamp(found, FIRST_SPEC, [{...picked, material: picked.name}])))];
}

/** @param {typeof LUTS[0]} lut @param {Json[]} parts */
function lutSection({name, title, options}, parts) {
    const command = `lut ${name}`;
    const used = parts.map(part => part.settings[`${name}-lut`]).find(Boolean);
    const step = stepFor(used);
    if (step?.options.command === command) {
        const applies = (/** @type {string} */ option) =>
            !option.startsWith("scatter-") || step.options.profile === "burley";
        return section(title, ...options.filter(applies).map(option =>
            manifestControl([...step.keys, option], tables[command][option], step.options[option])));
    }
    const use = () => {
        const [ready] = steps(command);
        const added = ready ? undefined : newStep(name, {command});
        const value = added?.output ?? ready.options.output;
        return save([...added ? [added.change] : [], {keys: ["preview", "materials", "role:skin", `${name}-lut`], value}]);
    };
    return section(title, used && remark(`It comes from ${fileName(used)}.`),
                   button(`Use a ${name} LUT on the skin`, () => act(use)));
}

/** @param {string} time */
async function setTime(time) {
    view.night = time === "night";
    await selectAgain();
}

/** @type {import("./main.mjs").Panel} */
export const colourPanel = {
    title: "Colour",
    hint: "Click the character to edit the band that shades it there",
    enter: () => (view.picked ? selectAgain() : selectAnything()),
    async render() {
        const found = await survey();
        return [
            section(found.picked ? `Shade of ${found.picked.name}` : "Shade",
                choices(["day", "night"], view.night ? "night" : "day", time => act(() => setTime(time))),
                ...await rampEditor(found)),
            ...LUTS.map(lut => lutSection(lut, found.parts)),
        ];
    },
};
