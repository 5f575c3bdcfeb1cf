import {control, manifestControl} from "./controls.mjs";
import {button, byId, choices, make, remark, row, section} from "./dom.mjs";
import {chooseStyle, curveKeys, faceStep, keysOf, readRig, saveLandmarks, saveRig} from "./face_rig.mjs";
import {faceTool, hand, isBrush, lightAngle, lightSide} from "./face_tool.mjs";
import {materialControl} from "./materials.mjs";
import {act, stale, tables} from "./project.mjs";
import {setLight} from "./steering.mjs";
import {describe, frame, view} from "./viewport.mjs";

/** @typedef {import("./server.mjs").Json} Json */
/** A row of the timeline. @typedef {{name: string, at: import("./documents.mjs").Keys, keys: {angle: number}[], least: number}} Track */

const MODES = ["curves", "landmarks", "paint light", "paint shadow"];
const FIRST_ANGLE = 72; // where the nose's shadow and the light on the cheek both show

let wasEntered = false;

/** @param {Json} rig @returns {Track[]} */
function tracksOf(rig) {
    const shapes = [null, ...(rig.shapes ?? []).keys()];
    return [...shapes.map(shape => ({
        name: shape === null ? "terminator" : rig.shapes[shape].name ?? rig.shapes[shape].kind,
        at: keysOf(shape), keys: curveKeys(rig, shape), least: 1,
    })), {name: "strokes", at: ["strokes"], keys: rig.strokes ?? [], least: 0}];
}

function showAngle() {
    const slider = byId("angle");
    if (slider) {
        slider.value = String(lightAngle());
        byId("angle-now").value = `${lightAngle()}°`;
    }
    for (const key of document.querySelectorAll(".track button")) {
        key.classList.toggle("now", Math.round(Number(key.getAttribute("value"))) === lightAngle());
    }
}

/** @param {Track} track */
function trackRow({name, keys}) {
    const marks = keys.map(({angle}) => {
        const label = `${name} at ${angle}°`;
        const mark = make("button", {title: label, ariaLabel: label, value: String(angle), onclick: () => act(() => {
            hand.curve = name === "strokes" ? hand.curve : name;
            setLight(lightSide() * angle);
        })});
        mark.style.left = `${angle / 1.8}%`;
        return mark;
    });
    return [make("span", {className: "faint"}, name), make("div", {className: "track"}, ...marks)];
}

/** @param {Track[]} tracks */
function timeline(tracks) {
    const slider = make("input", {id: "angle", type: "range", min: "0", max: "180", ariaLabel: "Light angle"});
    const side = lightSide(); // kept, since a drag may pass through 0
    slider.oninput = () => setLight(side * slider.valueAsNumber);
    slider.onchange = () => act();
    const removers = tracks.flatMap(({name, at, keys, least}) => {
        const index = keys.map(key => Math.round(key.angle)).lastIndexOf(lightAngle());
        const isShown = name === (isBrush() ? "strokes" : hand.curve);
        return index >= 0 && isShown && keys.length > least
            ? [button(least ? `Remove this key of ${name}` : "Remove the last stroke here",
                      () => act(() => saveRig([{keys: [...at, index]}])))] : [];
    });
    return section("Keys by light angle",
        make("div", {className: "timeline"}, make("output", {id: "angle-now"}), slider, ...tracks.flatMap(trackRow)),
        ...removers);
}

/** @param {string} label @param {Json} option @param {keyof typeof hand} key */
const handControl = (label, option, key) => control(label, option, hand[key], value => {
    Object.assign(hand, {[key]: value});
    stale.picture = true;
});

/** @param {Track[]} tracks @param {import("./project.mjs").Step} step */
function modeControls(tracks, {options}) {
    if (isBrush()) {
        return [handControl("brush size", {type: "number", low: 0.01, high: 0.4}, "radius"),
                handControl("fades over", {type: "integer", low: 1, high: 180, reach: 90,
                                           help: "Degrees of light over which a stroke shrinks away"}, "carry"),
                remark("Paint on the face at this angle of light. Alt-drag turns the camera.")];
    }
    if (hand.mode === "landmarks") {
        return [remark("Drag the eyes, nose, mouth and chin to where they are. The curves follow."),
                options.landmark && row(button("Find them again", () => act(() => saveLandmarks(undefined))))];
    }
    const names = ["all", ...tracks.slice(0, -1).map(track => track.name)];
    return [handControl("curve", {type: "choice", choices: names}, "curve"),
            remark("Drag a dot. Between keys, that makes a new key. Light from the left and the right share one rig, mirrored.")];
}

/** Many models hide their face's shadow by making it pale. */
async function shadeControl() {
    const face = (await describe()).parts.find((/** @type {Json} */ part) => part.settings.model === "face");
    return face && !face.settings.ramp && materialControl({key: "role:face", settings: face.settings}, "shadow-color", "shade colour");
}

byId("picture").addEventListener("drawn", showAngle);

/** @type {import("./main.mjs").Panel} */
export const facePanel = {
    title: "Face",
    hint: "Set the light's angle, then shape the shadow on the face itself",
    tool: faceTool,
    async enter() {
        await frame(true);
        setLight(wasEntered ? Math.round(view.camera.light[0]) : lightSide() * FIRST_ANGLE);
        wasEntered = true;
    },
    shown: showAngle,
    async render() {
        const step = faceStep();
        const table = tables["face draw"];
        const style = step && !step.options.rig ? step.options.style ?? table.style.default : undefined;
        const styles = choices(table.style.choices, style, name => act(() => chooseStyle(name)));
        if (!step) {
            return [section("Style", styles, remark("Choose a style to draw this face's shadow from curves " +
                "that you can drag. Its present map or masks are kept, and Undo brings them back."))];
        }
        const rig = await readRig();
        const tracks = tracksOf(rig);
        return [
            section("Style", styles,
                step.options.rig && remark(`Your own, in ${step.options.rig}. A style replaces its curves.`),
                ...["roundness", "nose"].map(name => manifestControl([...step.keys, name], table[name], rig[name])),
                await shadeControl()),
            section("Edit", choices(MODES, hand.mode, mode => act(() => (hand.mode = mode))),
                ...modeControls(tracks, step), handControl("hide the hair", {type: "switch"}, "hideHair")),
            timeline(tracks),
        ];
    },
};
