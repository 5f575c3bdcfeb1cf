import {control, manifestControl} from "./controls.mjs";
import {remark, section} from "./dom.mjs";
import {materialControl, materialMenu, survey} from "./materials.mjs";
import {modelSteps, save, setting, tables} from "./project.mjs";

/** @typedef {import("./server.mjs").Json} Json */

const USUAL_PIXELS = 1.5;

/** A width in "*" would put lines on the eyes too, so it goes there only if one is there. @param {Json} settings */
function commonWidth(settings) {
    if (setting("preview", "materials", "*", "outline-width") !== undefined) {
        const units = setting("preview", "materials", "*", "outline-units") ?? "pixels";
        return materialControl({key: "*", settings: {...settings, "outline-units": units}}, "outline-width", "width");
    }
    return manifestControl(["preview", "outline-width"], {...tables.preview["outline-width"], reach: 10},
                           USUAL_PIXELS, "width in pixels");
}

function automaticWidth() {
    const step = modelSteps().find(each => each.options.command === "outline");
    return step && section("Bake",
        control("automatic width", {type: "switch", help: tables.outline.width.help}, step.options.width === "auto",
                (on, gesture) => save([{keys: [...step.keys, "width"], value: on ? "auto" : undefined}], gesture)),
        remark("It takes stray ink off the face, and thins the line at fingers and the tips of hair."));
}

/** @type {import("./main.mjs").Panel} */
export const linesPanel = {
    title: "Lines",
    hint: "Click a material to give it a line of its own",
    async render() {
        const {parts, picked} = await survey();
        const {settings} = parts.find(part => part.settings.outline !== "none") ?? parts[0];
        return [
            section("All outlines", commonWidth(settings), materialControl({key: "*", settings}, "outline-color", "colour")),
            automaticWidth(),
            section("One material", materialMenu(parts), ...picked ? [
                materialControl(picked, "outline", "style"),
                materialControl(picked, "outline-width", "its width"),
                materialControl(picked, "outline-color", "its colour"),
                materialControl(picked, "outline-from-base", "tint by texture"),
                picked.settings["lines-map"] && materialControl(picked, "lines", "inner lines"),
                picked.settings["lines-map"] && materialControl(picked, "lines-color", "inner colour"),
            ] : []),
        ];
    },
};
