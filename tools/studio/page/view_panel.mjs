import {control, manifestControl, searchList} from "./controls.mjs";
import {button, make, remark, section} from "./dom.mjs";
import {act, save, setting, stale, tables} from "./project.mjs";
import {shorten} from "./server.mjs";
import {describe, view} from "./viewport.mjs";

/** @typedef {import("./server.mjs").Json} Json */

const FEW_SHAPES = 8;

/** A control for how the user looks, which saves nothing. @param {string} label @param {Json} option @param {Json} value @param {(value: Json) => void} set */
function viewControl(label, option, value, set) {
    return control(label, option, value, given => {
        set(given);
        stale.picture = true;
    });
}

/** @param {{name: string, weight: number}[]} shapes */
function shapeControls(shapes) {
    const saved = new Map(shapes.map(({name, weight}) => [name, weight]));
    const slider = (/** @type {string} */ name) => viewControl(
        name, {type: "number", low: 0, high: 1, group: "shape", help: name},
        view.shapes[name] ?? setting("preview", "pose", "shapes")?.[name] ?? saved.get(name),
        value => Object.assign(view.shapes, {[name]: value}));
    const [search, list] = searchList("shapes", `Search ${saved.size} shapes`, wanted =>
        [...saved.keys()].filter(name => name.toLowerCase().includes(wanted)).map(slider));
    const reset = button("Reset the shapes", () => act(() => (view.shapes = {})));
    return [saved.size > FEW_SHAPES && search, Object.keys(view.shapes).length > 0 && reset, list];
}

function keepView() {
    const shapes = Object.entries(view.shapes).map(([name, value]) =>
        ({keys: ["preview", "pose", "shapes", name], value}));
    return save([{keys: ["preview", "view"], value: view.camera.view},
                 {keys: ["preview", "light"], value: view.camera.light}, ...shapes]);
}

/** @type {import("./main.mjs").Panel} */
export const viewPanel = {
    title: "View",
    hint: "Drag to turn · Shift-drag to pan · Wheel to zoom · Right drag turns the light · Click picks a material",
    async render() {
        const shapes = (await describe()).shapes.filter((/** @type {Json} */ shape) => shape.name);
        const {preview} = tables;
        return [
            view.picked && section("Picked", make("p", {}, `${view.picked.material} · ${view.picked.role}`),
                                   remark("Colour, Lines and Materials now work on it.")),
            section("Picture",
                viewControl("show", preview.pass, view.pass, value => (view.pass = value)),
                viewControl("light height", {type: "integer", low: -89, high: 89, reach: 89},
                            Math.round(view.camera.light?.[1] ?? 0), value => (view.camera.light[1] = value)),
                button("Keep this view", () => act(keepView)),
                remark("It saves the camera's angle, the light and the blend shapes for out/preview.png and exports.")),
            section("Scene", ...["shadows", "light-color", "ambient"].map(name =>
                manifestControl(["preview", name], preview[name]))),
            shapes.length > 0 && section("Blend shapes", ...shapeControls(shapes)),
            view.warnings.length > 0 && section("Warnings", ...view.warnings.map(
                (/** @type {Json} */ warning) => remark(shorten(warning.message ?? warning)))),
        ];
    },
};
