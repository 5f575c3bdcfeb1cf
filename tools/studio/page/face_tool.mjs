// The Face panel's hand in the picture: handles, landmarks and the brush.
import {byId, shape} from "./dom.mjs";
import {curvesAt, faceStep, locate, moveHandle, moveLandmark, readRig, saveRig, tidy} from "./face_rig.mjs";
import {setting} from "./project.mjs";
import {perform} from "./tasks.mjs";
import {stage, view} from "./viewport.mjs";

/** @typedef {import("./server.mjs").Json} Json */
/** @typedef {import("./viewport.mjs").Place} Place */
/** @typedef {import("./viewport.mjs").Drag} Drag */

const HANDLE_PIXELS = 5;
const MOST_STROKE_POINTS = 1024;
const LEAST_MOVE = 0.002; // of the picture
const STROKE_SPACING = 0.3; // of the brush's radius

export const hand = {
    mode: "curves",
    curve: "all",
    radius: 0.08,
    carry: 15,
    hideHair: false,
};

export const isBrush = () => hand.mode.startsWith("paint");

/** The rig is drawn for light from the right, and the left is its mirror image. */
export const lightAngle = () => Math.abs(Math.round(view.camera.light?.[0] ?? 0));
export const lightSide = () => (view.camera.light?.[0] < 0 ? -1 : 1);

/** A point of the world as it lies with the light on this side. @param {number[]} point @param {Json} frame the head's */
function onLitSide(point, {origin, x}) {
    const along = (/** @type {number[]} */ way) => way.reduce((sum, value, axis) => sum + value * x[axis], 0);
    const across = (along(point) - along(origin)) / along(x);
    return point.map((value, axis) => value + (lightSide() - 1) * across * x[axis]);
}

/** What dragging each mark does. @type {WeakMap<Element, (start: Place) => Drag>} */
const grips = new WeakMap();
const ring = shape("circle", {class: "brush", r: 0, cx: -1000});

/** @param {number[] | null} at @param {string} classes @param {string} name @param {(start: Place) => Drag} grip */
function handle(at, classes, name, grip) {
    const [cx, cy] = at ?? [-1000, 0];
    const dot = shape("circle", {class: `handle ${classes}`, cx, cy, r: HANDLE_PIXELS}, shape("title", {}, name));
    grips.set(dot, grip);
    return dot;
}

/** @param {Json} curve @param {number} index @param {number} angle @returns {(start: Place) => Drag} */
const handleGrip = (curve, index, angle) => start => {
    const gesture = {};
    const side = lightSide();
    return {move: place => perform(async () => {
        const [from, to] = (await locate([start, place])).map(hit => hit.place);
        await moveHandle(curve, index, [side * (to[0] - from[0]), to[1] - from[1]], angle, gesture);
    }, gesture)};
};

/** Its halo shows it on dark hair too. @param {Json} curve @param {(number[] | null)[]} pixels */
function line(curve, pixels) {
    const points = pixels.filter(Boolean).join(" ");
    return ["halo", curve.kind].map(name => shape(curve.shape === null ? "polyline" : "polygon", {class: name, points}));
}

/** @param {Json[]} all @param {Json} frame @param {number} angle @returns {import("./viewport.mjs").Marks} */
function curveMarks(all, frame, angle) {
    const curves = all.filter(curve => [curve.name, "all"].includes(hand.curve));
    return {
        points: curves.flatMap(curve => [...curve.world, ...curve.handles.map((/** @type {Json} */ each) => each.world)])
            .map(point => onLitSide(point, frame)),
        draw: at => curves.flatMap(curve => [
            ...line(curve, at.splice(0, curve.world.length)),
            ...at.splice(0, curve.handles.length).map((pixel, index) => handle(
                pixel, curve.kind + (curve.on_key ? " key" : ""), curve.name, handleGrip(curve, index, angle)))]),
    };
}

/** @param {Record<string, {world: number[]}>} landmarks @returns {import("./viewport.mjs").Marks} */
function landmarkMarks(landmarks) {
    return {
        points: Object.values(landmarks).map(each => each.world),
        draw: at => Object.keys(landmarks).map((name, index) => handle(at[index], "landmark key", name, () => {
            const gesture = {};
            return {move: place => perform(() => moveLandmark(name, place, gesture), gesture)};
        })),
    };
}

/** The ring is as large as the brush is in the middle of the face. @param {Json} frame @returns {import("./viewport.mjs").Marks} */
function brushMarks({origin, y}) {
    return {
        points: [origin, origin.map((/** @type {number} */ value, /** @type {number} */ axis) => value + y[axis])],
        draw: ([from, to]) => {
            const unit = from && to ? Math.hypot(to[0] - from[0], to[1] - from[1]) : 0;
            ring.setAttribute("r", String(unit * hand.radius));
            return [ring];
        },
    };
}

/** The stroke is saved as it grows. @param {Place} start @returns {Drag} */
function startStroke(start) {
    const side = lightSide();
    const stroke = {kind: hand.mode.replace("paint ", ""), angle: lightAngle(), radius: hand.radius,
                    carry: hand.carry, points: /** @type {number[][]} */ ([])};
    const fresh = [start];
    let last = start;
    let index = -1;
    const extend = async () => {
        const count = stroke.points.length;
        for (const {place, onFace} of fresh.length ? await locate(fresh.splice(0)) : []) {
            const [x, y] = tidy([side * place[0], place[1]]);
            const [lastX, lastY] = stroke.points.at(-1) ?? [Infinity, 0];
            const isNew = Math.hypot(x - lastX, y - lastY) > STROKE_SPACING * stroke.radius;
            if (onFace && isNew && stroke.points.length < MOST_STROKE_POINTS) {
                stroke.points.push([x, y]);
            }
        }
        if (stroke.points.length > count) {
            const {strokes} = await readRig();
            index = count ? index : strokes?.length ?? 0;
            const value = structuredClone(stroke);
            await saveRig([strokes ? {keys: ["strokes", index], value, insert: !count}
                                   : {keys: ["strokes"], value: [value]}], stroke);
        }
    };
    perform(extend);
    return {move(place) {
        // A fast mouse reports far more places than a stroke keeps.
        if (Math.hypot(place[0] - last[0], place[1] - last[1]) > LEAST_MOVE) {
            fresh.push(last = place);
            perform(extend);
        }
    }};
}

/** @type {import("./viewport.mjs").Tool} */
export const faceTool = {
    // The rig lies on the head at rest.
    options: () => ({
        pose: {bones: {}, shapes: view.shapes},
        materials: hand.hideHair ? {...setting("preview", "materials"), "role:hair": {hidden: true}} : undefined,
    }),
    async marks() {
        if (!faceStep()) {
            return undefined;
        }
        const angle = lightAngle();
        const {curves, landmarks, frame} = await curvesAt(angle);
        if (isBrush()) {
            return brushMarks(frame);
        }
        return hand.mode === "landmarks" ? landmarkMarks(landmarks) : curveMarks(curves, frame, angle);
    },
    press: (place, target) => (isBrush() && faceStep() ? startStroke(place) : grips.get(target)?.(place)),
    hover(event) {
        const box = byId("overlay").getBoundingClientRect();
        ring.setAttribute("cx", String(event.clientX - box.left));
        ring.setAttribute("cy", String(event.clientY - box.top));
        stage.classList.toggle("painting", isBrush());
    },
};
