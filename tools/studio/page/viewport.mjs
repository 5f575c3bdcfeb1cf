// The picture: the library's preview from the user's camera, and the marks that lie over it.
import {byId} from "./dom.mjs";
import {complain, dismiss} from "./notices.mjs";
import {setting, sourceModel, stale} from "./project.mjs";
import {absolute, inMemory, run, served} from "./server.mjs";
import {perform} from "./tasks.mjs";

/** @typedef {import("./server.mjs").Json} Json */
/** Shares of the picture's width and height. @typedef {[number, number]} Place */
/** Points of the world, and what to draw at their pixels. @typedef {{points: number[][], draw: (at: (number[] | null)[]) => Element[]}} Marks */
/** @typedef {{move: (place: Place) => void}} Drag */
/**
 * What a panel does in the picture.
 * @typedef {object} Tool
 * @property {() => Json} [options] for the preview, over the view's own
 * @property {() => Promise<Marks | undefined>} [marks]
 * @property {(place: Place, target: Element) => Drag | undefined} [press] takes a drag from the camera
 * @property {(event: PointerEvent) => void} [hover]
 */

const MOST_PIXELS = 1600 * 1000; // beyond this a frame is stretched, to keep up with the hand
const CLOSE_UP = 0.72;
const WHOLE = 0.86; // leaves room for the hint and the bar
/** @type {Place[]} */
const FIRST_PICKS = [0.2, 0.3, 0.15, 0.4, 0.5, 0.6, 0.7, 0.8].map(down => [0.5, down]);
const KEPT_BEFORE = ["fov", "ortho", "focus", "forward", "scale", "look", "hide", "show", "shadows"];

/** How the user looks at the character. None of it is an edit. */
export const view = {
    /** Its view, target and distance, and the light. @type {Json} */
    camera: {},
    zoom: 1,
    pan: [0, 0], // not yet in the camera's target
    pass: "color",
    night: false,
    before: false,
    /** @type {Record<string, number>} */
    shapes: {},
    /** @type {Tool} */
    tool: {},
    /** What was last clicked, with the options that picked it. @type {Json} */
    picked: undefined,
    warnings: /** @type {string[]} */ ([]),
};

export const stage = byId("stage");
const canvas = /** @type {HTMLCanvasElement} */ (document.getElementById("picture"));

function size() {
    const {clientWidth: width, clientHeight: height} = stage;
    const scale = Math.min(devicePixelRatio, Math.sqrt(MOST_PIXELS / (width * height)));
    return [width, height].map(side => Math.max(Math.round(side * scale), 1));
}

/** @returns {Json} */
export function previewOptions() {
    const pose = {shapes: {...setting("preview", "pose", "shapes"), ...view.shapes}};
    return {input: served.manifest, size: size(), ...view.camera, zoom: view.zoom, pass: view.pass,
            night: view.night, pose, sweep: 1, turntable: 1, animate: false, "no-labels": true,
            ...view.tool.options?.()};
}

/** The character as it came, from the same camera. @param {Json} options */
function beforeOptions(options) {
    const kept = Object.fromEntries(KEPT_BEFORE.map(key => [key, setting("preview", key)]));
    return {...kept, ...options, input: absolute(sourceModel()),
            pose: {bones: setting("preview", "pose", "bones"), ...options.pose},
            materials: options.materials && {"role:hair": options.materials["role:hair"]}};
}

/** @param {Place[]} places @param {string} [among] @returns {Promise<Json[]>} */
export async function pick(places, among) {
    return (await run("preview", {...previewOptions(), pick: places.flat(), "pick-among": among})).picked;
}

/** @param {Json} [options] those of an earlier pick, to make it again */
export async function select(options) {
    const [day] = (await run("preview", {...options, night: false})).picked;
    const [night] = (await run("preview", {...options, night: true})).picked;
    view.picked = day.part === null ? undefined : {...view.night ? night : day, hasNight: night.band !== day.band, options};
}

/** So that a panel does not open empty: something near the middle, with a ramp if there is one. */
export async function selectAnything() {
    if (view.picked || !view.camera.target) {
        return;
    }
    const hits = await pick(FIRST_PICKS);
    const banded = hits.findIndex(hit => typeof hit.band === "number" && hit.role !== "face");
    const index = banded >= 0 ? banded : hits.findIndex(hit => hit.part !== null);
    if (index >= 0) {
        await select({...previewOptions(), pick: FIRST_PICKS[index]});
    }
}

/** Each part's settings as they are drawn, and the blend shapes. @returns {Promise<Json>} */
export const describe = () => run("preview", {input: served.manifest, describe: true});

/** Aims the camera at all of the character, or at its face from the front. @param {boolean} [face] */
export async function frame(face) {
    const aim = face ? {view: [0, 0], focus: "role:face"} : {};
    const {camera} = await run("preview", {...previewOptions(), target: undefined, distance: undefined,
                                           sweep: undefined, ...aim, locate: [0, 0, 0]});
    view.camera = camera;
    view.zoom = face ? CLOSE_UP : WHOLE;
    stale.picture = true;
}

async function draw() {
    if (!view.camera.target) {
        await frame();
        stale.picture = false;
    }
    const options = previewOptions();
    dismiss("marks");
    const marks = view.before ? undefined : await view.tool.marks?.().catch(error => {
        complain("marks", error);
        return undefined;
    });
    const {pan} = view;
    view.pan = [0, 0];
    const result = await run("preview", {
        ...view.before ? beforeOptions(options) : options, pan, output: inMemory("frame.rgba"),
        locate: marks?.points.length ? marks.points.flat() : undefined});
    view.camera.target = result.camera.target;
    view.warnings = result.warnings;
    const {buffer, byteOffset} = result.bytes;
    const picture = new ImageData(new Uint8ClampedArray(buffer, byteOffset), result.width);
    if (canvas.width !== picture.width || canvas.height !== picture.height) {
        Object.assign(canvas, {width: picture.width, height: picture.height});
    }
    canvas.getContext("2d")?.putImageData(picture, 0, 0);
    const pixels = (result.located ?? []).map((/** @type {Place | null} */ place) =>
        place && [place[0] * stage.clientWidth, place[1] * stage.clientHeight]);
    byId("overlay").replaceChildren(...marks?.draw(pixels) ?? []);
    canvas.dispatchEvent(new Event("drawn"));
}

/** A frame from the bakes as they are. If one is still to be made, the next frame says what is wrong. */
export const glance = () => draw().catch(() => {});

export async function drawIfStale() {
    if (stale.picture) {
        stale.picture = false;
        await draw().then(() => dismiss("picture"), error => complain("picture", error));
    }
}

export function redraw() {
    perform(() => {
        stale.picture = true;
    }, redraw);
}
