// Starts the page: the first screen or the project, the panels, and the keyboard.
import {colourPanel} from "./colour_panel.mjs";
import {history, redo, undo} from "./documents.mjs";
import {byId, make, present, remark, section} from "./dom.mjs";
import {exportPanel} from "./export_panel.mjs";
import {facePanel} from "./face_panel.mjs";
import {findingsPanel} from "./findings_panel.mjs";
import {linesPanel} from "./lines_panel.mjs";
import {materialsPanel} from "./materials_panel.mjs";
import {complain} from "./notices.mjs";
import {act, openProject, refresh, stale} from "./project.mjs";
import {ask, served} from "./server.mjs";
import {setLight, startSteering, toggleBefore, togglePlay} from "./steering.mjs";
import {hooks, perform} from "./tasks.mjs";
import {viewPanel} from "./view_panel.mjs";
import {drawIfStale, frame, glance, stage, view} from "./viewport.mjs";
import {welcome} from "./welcome.mjs";

/**
 * @typedef {object} Panel
 * @property {string} title
 * @property {string} hint what to do in the picture
 * @property {() => Promise<import("./dom.mjs").Child[]>} render
 * @property {import("./viewport.mjs").Tool} [tool]
 * @property {() => Promise<void>} [enter]
 * @property {() => void} [shown] follows each rendering
 */

const LIGHT_STEP = 3;

const panels = [viewPanel, facePanel, colourPanel, linesPanel, materialsPanel, findingsPanel, exportPanel];
let current = viewPanel;
let isHeld = false; // the pointer is down in the panel, whose controls must then stay

/** @param {Panel} panel */
function openPanel(panel) {
    act(async () => {
        current = panel;
        view.tool = panel.tool ?? {};
        view.night &&= panel === colourPanel; // only that panel says what time it is
        stage.classList.remove("painting");
        byId("hint").textContent = panel.hint;
        byId("panel").scrollTop = 0;
        [...byId("tabs").children].forEach((tab, index) => (tab.ariaSelected = String(panels[index] === panel)));
        await panel.enter?.();
    });
}

async function renderIfStale() {
    if (!stale.panel || isHeld) {
        return;
    }
    stale.panel = false;
    const children = await current.render().catch(error => [section(current.title, remark(error.message))]);
    const focused = document.activeElement?.id;
    stale.panel ||= isHeld;
    if (!isHeld) {
        byId("panel").replaceChildren(...present(children));
        document.getElementById(focused ?? "")?.focus({preventScroll: true});
        // The end of a path says more than its start.
        byId("panel").querySelectorAll("[list=textures]").forEach(field => (field.scrollLeft = field.scrollWidth));
        current.shown?.();
    }
}

/** @param {() => Promise<void>} step */
const travel = step => act(() => step().finally(refresh));

/** @param {KeyboardEvent} event */
function onKey(event) {
    const target = /** @type {Element} */ (event.target);
    const key = event.key.toLowerCase();
    /** @type {Record<string, (() => unknown) | undefined>} */
    const actions = event.ctrlKey || event.metaKey ? {
        z: () => travel(event.shiftKey ? redo : undo),
        y: () => travel(redo),
    } : {
        ...Object.fromEntries(panels.map((panel, index) => [index + 1, () => openPanel(panel)])),
        " ": togglePlay,
        b: toggleBefore,
        a: () => act(() => frame()),
        f: () => act(() => frame(true)),
        arrowleft: () => setLight(view.camera.light[0] - LIGHT_STEP),
        arrowright: () => setLight(view.camera.light[0] + LIGHT_STEP),
        "?": () => byId("show-keys").click(),
    };
    const isTyping = target.matches("[type=text], [type=number], [type=search]");
    const isTheFieldsOwn = (key.startsWith("arrow") && target.matches("input, select")) ||
        (key === " " && target.matches("input, select, button:focus-visible"));
    if (actions[key] && !isTyping && !isTheFieldsOwn && !event.altKey) {
        event.preventDefault();
        actions[key]();
    }
}

function showStudio() {
    byId("tabs").append(...panels.map((panel, index) =>
        make("button", {role: "tab", title: String(index + 1), onclick: () => openPanel(panel)}, panel.title)));
    byId("project").textContent = served.root.split("/").at(-2) ?? "";
    byId("project").title = served.manifest;
    byId("undo").onclick = () => travel(undo);
    byId("redo").onclick = () => travel(redo);
    byId("show-keys").onclick = () => /** @type {HTMLDialogElement} */ (document.getElementById("keys")).showModal();
    byId("panel").onpointerdown = () => (isHeld = true);
    // The release comes before the click, which must still find its button.
    document.onpointerup = document.onpointercancel = () => setTimeout(() => {
        isHeld = false;
        perform(() => {});
    });
    byId("panel").addEventListener("change", () => (isHeld = false)); // a menu swallows the release
    document.onkeydown = onKey;
    hooks.after = async () => {
        await drawIfStale();
        await renderIfStale();
        await drawIfStale();
    };
    hooks.rest = () => {
        byId("undo").disabled = !history.done.length;
        byId("redo").disabled = !history.undone.length;
        const words = history.done.length + history.undone.length ? "Saved" : "Every edit is saved as you make it";
        if (byId("saved").textContent !== words) {
            byId("saved").textContent = words;
        }
    };
    byId("studio").hidden = false;
    startSteering();
    openPanel(viewPanel);
}

async function start() {
    document.ondragover = document.ondrop = event => event.preventDefault(); // or the file replaces the page
    if (!(await ask("state")).open) {
        byId("opening").hidden = true;
        await welcome();
        byId("opening").hidden = false;
    }
    Object.assign(served, await ask("state"));
    await openProject(glance);
    byId("opening").hidden = true;
    showStudio();
}

start().catch(error => complain("open", error));
