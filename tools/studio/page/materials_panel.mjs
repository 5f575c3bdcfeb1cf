import {searchList, words} from "./controls.mjs";
import {section} from "./dom.mjs";
import {materialControl, materialMenu, survey, textureList} from "./materials.mjs";
import {setting, tables} from "./project.mjs";
import {selectAnything} from "./viewport.mjs";

/** @typedef {import("./materials.mjs").Material} Material */

const SURFACE = ["role", "model", "hidden", "double-sided", "alpha"];
const COLOURS = ["base-color", "shadow-color", "shift", "toony", "rim", "specular", "emission"];
const TEXTURES = ["base-map", "lightmap", "ramp", "normal-map"];

/** Those that the project states, or else those that the search finds. @param {Material} material @param {string[]} names */
function moreSettings(material, names) {
    const table = tables.preview.materials.members;
    const isFound = (/** @type {string} */ name, /** @type {string} */ wanted) => (wanted
        ? `${name} ${words(name)} ${table[name].help}`.toLowerCase().includes(wanted)
        : setting("preview", "materials", material.key, name) !== undefined);
    return section("More", ...searchList("settings", `Search ${names.length} more: hair, rim, matcap…`, wanted =>
        names.filter(name => isFound(name, wanted)).map(name => materialControl(material, name))));
}

/** @type {import("./main.mjs").Panel} */
export const materialsPanel = {
    title: "Materials",
    hint: "Click the character to pick a material",
    enter: selectAnything,
    async render() {
        const {parts, textures, picked} = await survey();
        if (!picked) {
            return [section("Material", materialMenu(parts))];
        }
        const table = tables.preview.materials.members;
        const maps = Object.keys(table).filter(name =>
            table[name].type === "file" && (TEXTURES.includes(name) || picked.settings[name]));
        const colours = COLOURS.filter(name =>
            !table[name].help.startsWith("toon:") || picked.settings.model === "toon");
        const usual = [...SURFACE, ...colours, ...maps];
        const controls = (/** @type {string[]} */ names) => names.map(name => materialControl(picked, name));
        return [
            section("Material", materialMenu(parts), ...controls(SURFACE)),
            section("Shading", ...controls(colours)),
            section("Textures", ...controls(maps), textureList(textures)),
            moreSettings(picked, Object.keys(table).filter(name => !usual.includes(name))),
        ];
    },
};
