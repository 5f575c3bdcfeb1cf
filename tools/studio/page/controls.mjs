// Controls, made from the rows of the library's option tables.
import {make, present, remark} from "./dom.mjs";
import {act, save, setting, stale} from "./project.mjs";
import {perform} from "./tasks.mjs";

/** @typedef {import("./server.mjs").Json} Json */
/** @typedef {import("./documents.mjs").Keys} Keys */
/** Gets undefined to go back to the default. @typedef {(value: Json, gesture: unknown) => unknown} Setter */
/** @typedef {(value: Json, last: boolean) => void} Input */

const WIDEST_RANGE = 10;
const SLIDER_STEPS = 1000;
const COLOR_DIGITS = "#rrggbb".length;

/** A table's limits can be far beyond what is of use, so the slider may cover less. @param {Json} option @param {number} value */
function sliderRange({low = 0, high = Infinity, reach}, value) {
    const top = Math.max(reach ?? 2, reach ? Math.abs(value) : 2 * Math.abs(value));
    return high - low <= WIDEST_RANGE && !reach ? [low, high] : [Math.max(low, -top), Math.min(high, top)];
}

/** @param {Json} option @param {Json} value @param {Input} input */
function numberFields(option, value, input) {
    const whole = option.type === "integer";
    const [low, high] = sliderRange({reach: whole ? 64 : undefined, ...option}, Number(value ?? 0));
    const step = whole ? 1 : 10 ** Math.ceil(Math.log10((high - low) / SLIDER_STEPS));
    const slider = make("input", {type: "range", min: String(low), max: String(high), step: String(step)});
    const exact = make("input", {type: "number", step: whole ? "1" : "any", min: option.low ?? "",
                                 max: option.high ?? "", required: true, ariaLabel: "Exact value"});
    slider.value = String(value ?? low);
    exact.value = value === undefined ? "" : String(Number(Number(value).toPrecision(4)));
    slider.oninput = slider.onchange = event => {
        exact.value = slider.value;
        input(slider.valueAsNumber, event.type === "change");
    };
    exact.onchange = () => {
        if (exact.reportValidity()) {
            slider.value = exact.value;
            input(exact.valueAsNumber, true);
        }
    };
    return [slider, exact];
}

/** Any CSS colour as #rrggbb, or with alpha as #rrggbbaa if it came so. @param {string} color */
function asHex(color) {
    const pen = /** @type {CanvasRenderingContext2D} */ (make("canvas").getContext("2d"));
    pen.fillStyle = color;
    return /^#\w{8}$/.test(color) ? color : String(pen.fillStyle);
}

/** @param {Json} value @param {Input} input */
function colorField(value, input) {
    const hex = asHex(String(value ?? "#000"));
    const field = make("input", {type: "color", value: hex.slice(0, COLOR_DIGITS)});
    const alpha = hex.startsWith("#") ? hex.slice(COLOR_DIGITS) : "";
    field.oninput = field.onchange = event => input(field.value + alpha, event.type === "change");
    return field;
}

/** A field whose change may alter what else the panel shows. @param {Json} option @param {Json} value @param {(value: Json) => void} choose */
function choiceField(option, value, choose) {
    if (option.type === "switch") {
        const box = make("input", {type: "checkbox", checked: Boolean(value)});
        box.onchange = () => choose(box.checked);
        return box;
    }
    if (option.type === "choice") {
        const names = option.choices.map((/** @type {string} */ name) => new Option(name, name));
        const menu = make("select", {}, value === undefined && new Option(option.otherwise, ""), ...names);
        menu.value = value ?? "";
        menu.onchange = () => choose(menu.value);
        return menu;
    }
    const text = make("input", {type: "text", value: value ?? "", placeholder: option.otherwise ?? "none"});
    text.setAttribute("list", option.type === "file" ? "textures" : "");
    text.onchange = () => choose(text.value || undefined);
    return text;
}

/**
 * @param {string} label
 * @param {Json} option a row of a table; `reach` may say how far its slider goes
 * @param {Json} value
 * @param {Setter} set
 * @param {boolean} [own] whether the project states the value; left out, it has no reset
 */
export function control(label, option, value, set, own) {
    const element = make("div", {className: own ? "control own" : "control", title: option.help ?? ""});
    let gesture = {};
    /** @type {Input} */
    const input = (given, last) => {
        const mine = gesture;
        gesture = last ? {} : gesture;
        perform(() => {
            stale.panel ||= last;
            return set(given, mine);
        }, mine);
    };
    const choose = (/** @type {Json} */ given) => act(() => set(given, {}));
    const fields = ["number", "integer"].includes(option.type) ? numberFields(option, value, input)
        : [option.type === "color" ? colorField(value, input) : choiceField(option, value, choose)];
    // An id lets the focus outlast the panel's redrawing.
    fields.forEach((field, index) => (field.id = `${option.group} ${label} ${index}`.replaceAll(" ", "-")));
    element.append(...present([
        make("label", {htmlFor: fields[0].id}, label),
        make("div", {className: "fields"}, ...fields),
        make("button", {className: "reset", title: "Back to the default", ariaLabel: "Reset",
                        onclick: () => choose(undefined)}, "↺")]));
    return element;
}

/** An option's name in plain words. @param {string} name */
export const words = name => name.replaceAll("-", " ").replace("color", "colour");

/**
 * A control for one value of the manifest.
 * @param {Keys} keys @param {Json} option @param {Json} [otherwise] what holds if it is not stated
 */
export function manifestControl(keys, option, otherwise = option.default, label = words(String(keys.at(-1)))) {
    const stated = setting(...keys);
    return control(label, {...option, group: keys.join(" ")}, stated ?? otherwise,
                   (value, gesture) => save([{keys, value}], gesture), stated !== undefined);
}

/** What was typed in each search, which outlasts the panel's redrawing. @type {Record<string, string>} */
const searches = {};

/**
 * A search field, and the list that it fills.
 * @param {string} name @param {string} placeholder @param {(wanted: string) => HTMLElement[]} find gets small letters
 */
export function searchList(name, placeholder, find) {
    const list = make("div", {className: `list ${name}`});
    const search = make("input", {id: `search-${name}`, type: "search", value: searches[name] ?? "",
                                  ariaLabel: `Search the ${name}`, placeholder});
    const fill = () => {
        searches[name] = search.value;
        const wanted = search.value.trim().toLowerCase();
        const found = find(wanted);
        list.replaceChildren(...wanted && !found.length ? [remark("Nothing has those words.")] : found);
    };
    search.oninput = () => {
        fill();
        list.firstElementChild?.scrollIntoView({block: "nearest"});
    };
    fill();
    return [search, list];
}
