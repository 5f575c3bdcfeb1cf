// Makes elements. Text goes in as text nodes alone, so a name is never read as markup.

/** @typedef {Node | string | false | null | undefined} Child */

/** @param {Child[]} children @returns {(Node | string)[]} */
export const present = children =>
    children.flatMap(child => (child ? [child] : []));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} [properties]
 * @param {...Child} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties = {}, ...children) {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...present(children));
    return element;
}

/** @param {string} tag @param {Record<string, string | number>} attributes @param {...Child} children */
export function shape(tag, attributes, ...children) {
    const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) {
        element.setAttribute(name, String(value));
    }
    element.append(...present(children));
    return element;
}

/** A pointermove waits for the screen's next frame, so drags follow the earlier event where there is one. */
const MOVE = "onpointerrawupdate" in window ? "pointerrawupdate" : "pointermove";

/**
 * Follows a drag from its press, wherever the pointer goes.
 * @param {HTMLElement} element @param {PointerEvent} press @param {(event: PointerEvent) => void} move @param {() => void} release
 */
export function follow(element, press, move, release) {
    const ended = new AbortController();
    const {signal} = ended;
    element.setPointerCapture(press.pointerId);
    element.addEventListener(MOVE, event => move(/** @type {PointerEvent} */ (event)), {signal});
    element.addEventListener("lostpointercapture", () => {
        ended.abort();
        release();
    }, {signal});
}

/** An element of index.html. @param {string} id */
export const byId = id => /** @type {HTMLInputElement} */ (document.getElementById(id));

/** @param {string} title @param {...Child} children */
export const section = (title, ...children) => make("section", {}, make("h2", {}, title), ...children);

/** @param {...Child} children */
export const row = (...children) => make("div", {className: "row"}, ...children);

/** The library names an option between backticks. @param {string} text */
export const prose = text => text.split(/`([\w-]+)`/).map((piece, index) => (index % 2 ? make("code", {}, piece) : piece));

/** @param {string} text */
export const remark = text => make("p", {className: "faint"}, ...prose(text));

/** @param {string} label @param {() => unknown} onclick */
export const button = (label, onclick, className = "") => make("button", {onclick, className}, label);

/**
 * Buttons of which one is down.
 * @param {string[]} names @param {string | undefined} chosen @param {(name: string) => void} choose
 */
export function choices(names, chosen, choose) {
    return make("div", {className: "row choices"}, ...names.map(name =>
        make("button", {ariaPressed: String(name === chosen), onclick: () => choose(name)}, name)));
}

/** @param {number} value @param {number} low @param {number} high */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** @param {number} value @param {number} decimals */
export const rounded = (value, decimals) => Number(value.toFixed(decimals));
