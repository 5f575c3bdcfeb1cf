// The mouse in the picture, and the bar below it: the camera and the light.
import {byId, clamp, follow, rounded} from "./dom.mjs";
import {act} from "./project.mjs";
import {frame, previewOptions, redraw, select, stage, view} from "./viewport.mjs";

/** @typedef {import("./viewport.mjs").Place} Place */

const DEGREES_PER_HEIGHT = 240;
const STEEPEST = 89;
const ZOOM_PER_PIXEL = 0.0015;
const CLICK_PIXELS = 4;
const DEGREES_PER_MILLISECOND = 0.06;
const MIDDLE_BUTTON = 1;
const RIGHT_BUTTON = 2;

/** From -180 to 180. @param {number} degrees */
const signed = degrees => rounded(degrees - 360 * Math.round((degrees - 1e-6) / 360), 1);

/** @param {number} azimuth @param {number} [elevation] */
export function setLight(azimuth, elevation = view.camera.light?.[1] ?? 0) {
    view.camera.light = [signed(azimuth), rounded(clamp(elevation, -STEEPEST, STEEPEST), 1)];
    redraw();
}

/** @param {PointerEvent} event @returns {Place} */
function placeOf(event) {
    const box = stage.getBoundingClientRect();
    return [(event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height];
}

/** @param {PointerEvent} press @param {number} right @param {number} down both in shares of the height */
function steer(press, right, down) {
    const [across, up] = [right * DEGREES_PER_HEIGHT, down * DEGREES_PER_HEIGHT];
    if (press.button === RIGHT_BUTTON) {
        setLight(view.camera.light[0] + across, view.camera.light[1] - up);
    } else if (press.button === MIDDLE_BUTTON || press.shiftKey) {
        view.pan = [view.pan[0] + right, view.pan[1] + down];
    } else {
        const [yaw, pitch] = view.camera.view;
        view.camera.view = [signed(yaw - across), rounded(clamp(pitch + up, -STEEPEST, STEEPEST), 1)];
    }
    redraw();
}

/** @param {PointerEvent} press */
function startDrag(press) {
    if (!view.camera.target) {
        return;
    }
    const plain = press.button === 0 && !press.shiftKey && !press.altKey && !view.before;
    const drag = plain ? view.tool.press?.(placeOf(press), /** @type {Element} */ (press.target)) : undefined;
    let last = press;
    follow(stage, press, event => {
        const [right, down] = [event.clientX - last.clientX, event.clientY - last.clientY];
        if (last === press && Math.hypot(right, down) < CLICK_PIXELS) {
            return;
        }
        last = event;
        if (drag) {
            drag.move(placeOf(event));
        } else {
            steer(press, right / stage.clientHeight, down / stage.clientHeight);
        }
    }, () => {
        const isClick = plain && !drag && last === press;
        act(() => isClick && select({...previewOptions(), pick: placeOf(press)}));
    });
}

export function togglePlay() {
    const play = byId("play");
    play.ariaPressed = String(play.ariaPressed !== "true");
    let then = performance.now();
    const turn = () => {
        if (play.ariaPressed === "true" && view.camera.light) {
            const now = performance.now();
            setLight(view.camera.light[0] + (now - then) * DEGREES_PER_MILLISECOND);
            then = now;
            requestAnimationFrame(turn);
        }
    };
    turn();
}

export function toggleBefore() {
    view.before = !view.before;
    byId("before").ariaPressed = String(view.before);
    redraw();
}

export function startSteering() {
    stage.onpointerdown = startDrag;
    stage.oncontextmenu = event => event.preventDefault();
    stage.addEventListener("pointermove", event => view.tool.hover?.(event));
    stage.addEventListener("wheel", event => {
        event.preventDefault();
        view.zoom = clamp(view.zoom * Math.exp(-event.deltaY * ZOOM_PER_PIXEL), 0.05, 100);
        redraw();
    }, {passive: false});
    new ResizeObserver(redraw).observe(stage);
    byId("azimuth").oninput = () => setLight(byId("azimuth").valueAsNumber);
    byId("play").onclick = togglePlay;
    byId("before").onclick = toggleBefore;
    byId("whole").onclick = () => act(() => frame());
    byId("close-up").onclick = () => act(() => frame(true));
    byId("picture").addEventListener("drawn", () => {
        byId("azimuth").value = view.camera.light[0];
        byId("degrees").value = `${Math.round(view.camera.light[0])}°`;
    });
}
