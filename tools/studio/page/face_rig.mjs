// The face's rig in the project: its step, its file, and the edits that the hand makes.
import {create, read, replace} from "./documents.mjs";
import {clamp, rounded} from "./dom.mjs";
import {modelSteps, newStep, respelt, save, setting, sourceModel, stale, steps} from "./project.mjs";
import {absolute, inMemory, relative, run, served} from "./server.mjs";
import {pick} from "./viewport.mjs";

/** @typedef {import("./server.mjs").Json} Json */
/** @typedef {import("./documents.mjs").Keys} Keys */
/** @typedef {import("./viewport.mjs").Place} Place */

const DECIMALS = 3;
const EXTENT = 3; // of a rig's units
const CORRECTIONS = ["assign", "forward", "landmark"]; // of what was recognised in the model

/** The `face draw` step whose map the preview shows. */
export function faceStep() {
    const looks = [setting("preview"), ...Object.values(setting("preview", "materials") ?? {})];
    const maps = looks.flatMap(look => look?.["face-map"] ?? []).map(absolute);
    return steps("face draw").find(step => maps.includes(absolute(step.options.output)));
}

/** Runs `face draw` with the step's options. @param {Json} more */
function drawFace(more) {
    const options = respelt("face draw", faceStep()?.options, absolute);
    return run("face draw", {...options, "//": undefined, name: undefined, command: undefined, output: undefined, ...more});
}

/** The step that gives a model's face UVs of its own, if there is one. @param {string} [model] */
const projection = model => modelSteps(model).find(step => step.options.command === "face project");

/** @type {{key: string, answer: Json}} */
let lastCurves = {key: "", answer: undefined};

/** The curves and landmarks at an angle of light. @param {number} angle @returns {Promise<Json>} */
export async function curvesAt(angle) {
    const key = `${angle} ${stale.bakes}`;
    if (lastCurves.key !== key) {
        lastCurves = {key, answer: await drawFace({curves: angle})};
    }
    return lastCurves.answer;
}

/** @param {Json} [more] */
async function rigText(more) {
    return new TextDecoder().decode((await drawFace({...more, output: inMemory("rig.json")})).bytes);
}

/** The step's own rig, or else its style's. @returns {Promise<Json>} */
export async function readRig() {
    const path = faceStep()?.options.rig;
    return path ? read(absolute(path)) : JSON.parse(await rigText());
}

/** The first edit gives the step a file of its own. @param {unknown} gesture */
async function ownRig(gesture) {
    const {keys, options} = /** @type {import("./project.mjs").Step} */ (faceStep());
    if (options.rig) {
        return absolute(options.rig);
    }
    const path = await create(`${served.root}face-rig`, await rigText());
    await save([{keys: [...keys, "rig"], value: relative(path)}, {keys: [...keys, "style"]}], gesture);
    return path;
}

/** Adds a step, and shows its map wherever another was shown. The old step stays. @param {string} style */
function startDrawing(style) {
    const projected = projection()?.options.output;
    const {change, output} = newStep("face-drawn", {
        command: "face draw", input: projected ?? sourceModel(), character: projected && sourceModel(), style,
        ...Object.fromEntries(CORRECTIONS.map(name => [name, setting("preview", name)]))});
    const users = Object.keys(setting("preview", "materials") ?? {})
        .map(name => ["preview", "materials", name]).filter(keys => setting(...keys, "face-map"));
    const looks = users.length ? users : [["preview"]];
    return save([change, ...looks.flatMap(keys =>
        [{keys: [...keys, "face-map"], value: output}, {keys: [...keys, "face-target"]}])]);
}

/** A rig of the user's own takes the style's curves, and keeps its strokes. @param {string} style */
export async function chooseStyle(style) {
    const step = faceStep();
    if (!step?.options.rig) {
        return step ? save([{keys: [...step.keys, "style"], value: style}]) : startDrawing(style);
    }
    const gesture = {};
    const path = absolute(step.options.rig);
    const {strokes = []} = await read(path);
    await replace(path, await rigText({rig: undefined, style}), gesture);
    return save(strokes.map((/** @type {Json} */ value, /** @type {number} */ index) =>
        ({keys: ["strokes", index], value, insert: true})), gesture, path);
}

/** @param {import("./documents.mjs").Change[]} changes @param {unknown} gesture */
export const saveRig = async (changes, gesture = {}) => save(changes, gesture, await ownRig(gesture));

/** Places in the picture, in the rig's units. @param {Place[]} places @returns {Promise<{place: number[], onFace: boolean}[]>} */
export async function locate(places) {
    const hits = await pick(places, "role:face");
    const {located} = await drawFace({locate: hits.flatMap(hit => hit.point)});
    return hits.map((hit, index) => ({place: located[index], onFace: hit.part !== null}));
}

/** @param {number[]} point */
export const tidy = point => point.map(value => rounded(clamp(value, -EXTENT, EXTENT), DECIMALS));

/** Where a curve's keys are in the rig. @param {number | null} shape @returns {Keys} */
export const keysOf = shape => (shape === null ? ["terminator"] : ["shapes", shape, "keys"]);

/** @param {Json} rig @param {number | null} shape @returns {{angle: number}[]} */
export const curveKeys = (rig, shape) => (shape === null ? rig.terminator : rig.shapes[shape].keys);

/**
 * Moves a handle from where it was in `curve`. Between keys, that makes a new key.
 * @param {Json} curve @param {number} index @param {number[]} shift @param {number} angle @param {unknown} gesture
 */
export async function moveHandle(curve, index, shift, angle, gesture) {
    const points = curve.handles.map((/** @type {Json} */ handle) => handle.point);
    const scale = curve.scale || 1;
    points[index] = tidy(points[index].map((/** @type {number} */ value, /** @type {number} */ axis) =>
        value + (shift[axis] ?? 0) / scale));
    const keys = curveKeys(await read(await ownRig(gesture)), curve.shape);
    const wanted = curve.on_key ? curve.key : clamp(angle, 1, 179);
    const found = keys.findIndex(key => Math.abs(key.angle - wanted) < 0.01);
    const before = keys.filter(key => key.angle < wanted).length;
    await saveRig([found >= 0 ? {keys: [...keysOf(curve.shape), found, "points", index], value: points[index]}
        : {keys: [...keysOf(curve.shape), before], value: {angle: wanted, points}, insert: true}], gesture);
}

/** Projected UVs are laid out by the landmarks too. @param {string[] | undefined} value @param {unknown} [gesture] */
export function saveLandmarks(value, gesture) {
    const step = faceStep();
    return save([step, projection(step?.options.input)].flatMap(each =>
        (each ? [{keys: [...each.keys, "landmark"], value}] : [])), gesture);
}

/** @param {string} name @param {Place} place @param {unknown} gesture */
export async function moveLandmark(name, place, gesture) {
    const options = faceStep()?.options;
    const [{point}] = await pick([place], "role:face");
    const others = [options.landmark ?? []].flat().filter(each => !each.startsWith(`${name}=`));
    const [x, y] = point.map((/** @type {number} */ value) => Number(value.toPrecision(5)));
    await saveLandmarks([...others, `${name}=${x},${y}`], gesture);
}
