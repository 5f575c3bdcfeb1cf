import {button, byId, make, remark, row, section, shape} from "./dom.mjs";
import {notify} from "./notices.mjs";
import {act, refresh, save, setting, stale, tables} from "./project.mjs";
import {run, served, shorten} from "./server.mjs";
import {setLight} from "./steering.mjs";
import {describe, frame, view} from "./viewport.mjs";

/** @typedef {import("./server.mjs").Json} Json */

const MARK_PIXELS = 10;
const FAULT_ZOOM = 5;

/** Each has `point`, in the picture's world, if it lies at one. @type {Json[]} */
let findings = [];

async function check() {
    findings = (await run("check", {input: served.manifest})).findings;
    const {scale} = await describe(); // findings are in the model's own units
    for (const finding of findings) {
        finding.point = finding.place?.point?.map((/** @type {number} */ value) => value * scale);
    }
    stale.picture = true;
}

/** @param {Json} finding */
function stepIndex({step}) {
    return step ? (setting("steps") ?? []).findIndex((/** @type {Json} */ each) =>
        step.name === (each.name ?? each.output)) : -1;
}

/** A baked file is mended in its step, and any other by the fix's command. @param {Json} finding */
async function fix(finding) {
    const index = stepIndex(finding);
    if (index >= 0) {
        const table = tables[setting("steps", index, "command")];
        await save(Object.entries(finding.step.options).map(([name, text]) => {
            const isNumber = ["integer", "number"].includes(table[name]?.type) && /^[\d.-]+$/.test(text);
            return {keys: ["steps", index, name], value: isNumber ? Number(text) : text ?? undefined};
        }));
        return;
    }
    const {notes} = await run(finding.command, finding.options);
    notify("fix", "note", shorten(notes) || "The fix has run.");
    await refresh();
}

/** @param {Json} finding */
async function show({point, angle}) {
    await frame(!point);
    if (point) {
        view.camera.target = point;
        view.zoom = FAULT_ZOOM;
    }
    if (angle !== null) {
        setLight(angle);
    }
}

/** @param {Json} finding @param {number} index */
function card(finding, index) {
    const canFix = finding.step ? stepIndex(finding) >= 0 : finding.command;
    return make("div", {className: `finding ${finding.severity}`, id: `finding-${index}`, tabIndex: -1},
        make("span", {className: "badge", title: finding.severity}, String(index + 1)),
        make("p", {}, shorten(finding.message)),
        remark(`${shorten(finding.file)} · ${finding.code}\n${shorten(finding.fix)}`),
        row(canFix && button("Fix", () => act(() => fix(finding)), "primary"),
            (finding.point || finding.angle !== null) && button("Show", () => act(() => show(finding)))));
}

/** @type {import("./viewport.mjs").Tool} */
const tool = {
    options: () => ({pose: {bones: {}, shapes: {}}}), // findings lie on the model at rest
    async marks() {
        const marked = findings.flatMap((finding, index) => (finding.point ? [{...finding, index}] : []));
        return {
            points: marked.map(finding => finding.point),
            draw: at => marked.flatMap(({severity, index}, number) => {
                const [left, y] = at[number] ?? [];
                const sharers = at.slice(0, number).filter(other => String(other) === String(at[number]));
                const x = left + 2 * MARK_PIXELS * sharers.length;
                return y === undefined ? [] : [shape("g", {class: `mark ${severity}`, "data-finding": index},
                    shape("circle", {cx: x, cy: y, r: MARK_PIXELS}), shape("text", {x, y}, String(index + 1)))];
            }),
        };
    },
    press(_place, target) {
        const mark = target.closest(".mark");
        if (mark) {
            byId(`finding-${mark.getAttribute("data-finding")}`).scrollIntoView();
        }
        return mark ? {move() {}} : undefined;
    },
};

let checkedAt = -1;

/** @type {import("./main.mjs").Panel} */
export const findingsPanel = {
    title: "Findings",
    hint: "Numbers mark where a finding lies on the model",
    tool,
    async render() {
        if (checkedAt !== stale.bakes) {
            await check();
            checkedAt = stale.bakes;
        }
        return [section("Findings", ...findings.map(card), !findings.length && make("p", {}, "Nothing to mend."),
                        remark("These are what toonbake check finds in the project."))];
    },
};
