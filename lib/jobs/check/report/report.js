"use strict";

const COPIED_MILLISECONDS = 1500;

/**
 * @param {string} selector
 * @param {ParentNode} [root]
 * @returns {HTMLElement[]}
 */
function all(selector, root = document) {
    return Array.from(root.querySelectorAll(selector), found => /** @type {HTMLElement} */ (found));
}

const light = /** @type {HTMLInputElement} */ (document.getElementById("light"));
const filter = /** @type {HTMLInputElement} */ (document.getElementById("filter"));
const sweeps = all(".sweep").map(sweep => all("img", sweep));

/** @param {HTMLElement} element */
function angleOf(element) {
    return Number(element.dataset.angle);
}

/**
 * The degrees between two light angles, the short way round.
 * @param {number} first
 * @param {number} second
 */
function apart(first, second) {
    const degrees = Math.abs(first - second);
    return Math.min(degrees, 360 - degrees);
}

/**
 * @template T
 * @param {T[]} items
 * @param {(item: T) => number} distance
 * @returns {T}
 */
function nearest(items, distance) {
    return items.reduce((best, item) => distance(item) < distance(best) ? item : best);
}

// The slider stops wherever some sweep has a frame. Its two ends are the same light.
const stops = [...new Set([...sweeps.flat().map(angleOf), -180, 180])].sort((a, b) => a - b);

/** @param {number} wanted */
function showLight(wanted) {
    const angle = nearest(stops, stop => Math.abs(stop - wanted));
    for (const frames of sweeps) {
        const shown = nearest(frames, frame => apart(angleOf(frame), angle));
        frames.forEach(frame => { frame.hidden = frame !== shown; });
    }
    light.value = String(angle);
    light.setAttribute("aria-valuetext", `${angle} degrees`);
    all("output")[0].textContent = `${angle}\u00b0`;
}

/** @param {KeyboardEvent} event */
function stepLight(event) {
    const step = {ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1}[event.key];
    if (step) {
        event.preventDefault();
        showLight(stops[stops.indexOf(light.valueAsNumber) + step] ?? light.valueAsNumber);
    }
}

/** @param {HTMLElement[]} elements */
function textOf(elements) {
    return elements.map(element => element.textContent).join(" ").toLowerCase();
}

// Every word must stand in a card's heading or captions, or in one of its findings.
function showMatches() {
    const wanted = filter.value.trim();
    // The summary counts "errors", and each finding says "error".
    const words = wanted.toLowerCase().split(/\s+/).map(word => word.replace(/(?<=...)s$/, ""));
    const matches = (/** @type {string} */ text) => words.every(word => text.includes(word));
    const assets = all(".asset");
    for (const asset of assets) {
        const own = textOf(all("header, figcaption, .caveat, .excuse", asset));
        const findings = all(".findings li", asset);
        for (const finding of findings) {
            finding.hidden = !matches(`${own} ${textOf(all("p", finding))}`);
        }
        asset.hidden = !matches(own) && findings.every(finding => finding.hidden);
    }
    const none = wanted && assets.every(asset => asset.hidden);
    all("#no-match")[0].textContent = none ? `Nothing matches \u201c${wanted}\u201d.` : "";
}

/** @param {HTMLElement} button */
async function copyCommand(button) {
    const code = /** @type {HTMLElement} */ (button.previousElementSibling);
    getSelection()?.selectAllChildren(code);
    try {
        await navigator.clipboard.writeText(code.textContent ?? "");
        button.textContent = "Copied";
    } catch {
        button.textContent = "Press Ctrl+C"; // a page served over plain HTTP has no clipboard
    }
    setTimeout(() => { button.textContent = "Copy"; }, COPIED_MILLISECONDS);
}

all(".light")[0].hidden = sweeps.length === 0;
light.addEventListener("input", () => showLight(light.valueAsNumber));
light.addEventListener("keydown", stepLight);
filter.addEventListener("input", showMatches);
for (const button of all(".command button")) {
    button.addEventListener("click", () => copyCommand(button));
}
for (const link of all("a[data-angle]")) {
    link.addEventListener("click", () => showLight(angleOf(link)));
}
for (const mark of all(".mark")) {
    // The filter may have hidden the finding that a mark leads to.
    mark.addEventListener("click", () => { all(mark.getAttribute("href") ?? "")[0].hidden = false; });
}

// A reload, as after a rebuild, brings back the controls' values but fires no input event.
window.addEventListener("pageshow", () => {
    showLight(light.valueAsNumber);
    showMatches();
});
