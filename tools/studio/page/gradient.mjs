// The editor for one band's colour stops.
import {control} from "./controls.mjs";
import {button, clamp, follow, make, remark, rounded} from "./dom.mjs";
import {act} from "./project.mjs";
import {perform} from "./tasks.mjs";

/** @typedef {{at: number, color: string}} Stop */

const KEY_STEP = 0.01;

/** The chosen stop, which outlasts the panel's redrawing. */
let chosen = 0;

/** The same text serves the spec and CSS. @param {Stop[]} stops */
const asText = stops => stops.map(stop => `${stop.color} ${rounded(100 * stop.at, 1)}%`).join(", ");

/** @param {string[]} colors */
export const asBackground = colors => `linear-gradient(to right, ${[colors[0], ...colors].join()})`;

/**
 * @param {{stops: Stop[], colors: string[]}} band as `ramp build` describes it
 * @param {(text: string, gesture: unknown) => Promise<void>} write
 */
export function gradientEditor({stops, colors}, write) {
    chosen = Math.min(chosen, stops.length - 1);
    const strip = make("div", {className: "gradient", title: "Click to add a stop"});
    const shareAt = (/** @type {MouseEvent} */ event) =>
        clamp((event.clientX - strip.getBoundingClientRect().left) / strip.offsetWidth, 0, 1);
    const paint = () => {
        strip.style.background = `linear-gradient(to right, ${asText([stops[0], ...stops])})`;
        knobs.forEach((knob, index) => {
            knob.style.left = `${100 * stops[index].at}%`;
            knob.style.background = stops[index].color;
            knob.ariaPressed = String(index === chosen);
        });
    };
    const store = (/** @type {unknown} */ gesture) => write(asText(stops), gesture);
    /** A stop stays between its neighbours. @param {number} index @param {number} at */
    const place = (index, at) => {
        stops[index].at = clamp(at, stops[index - 1]?.at ?? 0, stops[index + 1]?.at ?? 1);
        paint();
    };
    const knobs = stops.map((stop, index) => {
        const knob = make("button", {id: `stop-${index}`, ariaLabel: `Stop ${index + 1}`, title: "Drag to move"});
        knob.onpointerdown = press => {
            const gesture = {};
            const grip = shareAt(press) - stop.at;
            chosen = index;
            follow(knob, press, event => {
                place(index, shareAt(event) - grip);
                perform(() => store(gesture), gesture);
            }, act);
        };
        knob.onkeydown = event => {
            const step = {ArrowLeft: -KEY_STEP, ArrowRight: KEY_STEP}[event.key];
            if (step) {
                event.stopPropagation();
                chosen = index;
                place(index, stop.at + step);
                act(() => store({}));
            }
        };
        return knob;
    });
    strip.append(...knobs);
    strip.onclick = event => event.target === strip && act(() => {
        const at = shareAt(event);
        chosen = stops.filter(stop => stop.at <= at).length;
        stops.splice(chosen, 0, {at, color: colors[Math.round(at * (colors.length - 1))]});
        return store({});
    });
    paint();
    const index = chosen;
    return [
        strip,
        remark("Deep shade is on the left, and light on the right. Click the strip to add a stop."),
        control("stop colour", {type: "color"}, stops[index].color, (color, gesture) => {
            stops[index].color = color;
            paint();
            return store(gesture);
        }),
        control("stop position", {type: "number", low: 0, high: 1}, stops[index].at, (at, gesture) => {
            place(index, at);
            return store(gesture);
        }),
        stops.length > 2 && button("Remove this stop", () => act(() => {
            stops.splice(index, 1);
            return store({});
        })),
    ];
}
