import {button, make, remark, section} from "./dom.mjs";
import {act, tables} from "./project.mjs";
import {absolute, run, served, shorten} from "./server.mjs";

/** @typedef {import("./server.mjs").Json} Json */

/** @type {Record<string, {title: string, about: string, output?: string} | undefined>} */
const TARGETS = {
    godot: {title: "Godot", about: "A project with this view, and a character scene that drops into yours."},
    unity: {title: "Unity", about: "A folder for Assets, with the model, its textures and materials."},
    three: {title: "three.js", about: "A page with this view, and the files for your own."},
    vrm: {title: "VRM", about: "One file with MToon materials, for a character that came as a VRM.", output: "character.vrm"},
};

/** What each target's last export said. @type {Map<string, string>} */
const told = new Map();

/** @param {string} to @param {string} output */
async function exportTo(to, output) {
    told.delete(to);
    const {notes, warnings} = await run("export", {input: served.manifest, to, output: absolute(output)});
    told.set(to, shorten([notes.trim(), ...warnings.map((/** @type {Json} */ each) => each.message ?? each)].join("\n")));
}

/** @type {import("./main.mjs").Panel} */
export const exportPanel = {
    title: "Export",
    hint: "An export has the saved look, and the view that was kept",
    async render() {
        return tables.export.to.choices.map((/** @type {string} */ to) => {
            const {title, about, output = to} = TARGETS[to] ?? {title: to, about: ""};
            return section(title, remark(`${about} It goes to export/${output}.`),
                button(`Export for ${title}`, () => act(() => exportTo(to, `export/${output}`)), "primary"),
                told.has(to) && make("p", {role: "status"}, told.get(to)));
        });
    },
};
