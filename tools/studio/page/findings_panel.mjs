import {button, byId, make, prose, remark, row, section, shape} from "./dom.mjs";
import {fixFor} from "./fixes.mjs";
import {act, modelSteps, setting, stale} from "./project.mjs";
import {absolute, run, served, shorten} from "./server.mjs";
import {setLight} from "./steering.mjs";
import {frame, view} from "./viewport.mjs";

/** @typedef {import("./server.mjs").Json} Json */

const MARK_PIXELS = 10;
const FAULT_ZOOM = 4;
const AT_REST = {pose: {bones: {}, shapes: {}}}; // as findings lie on the model

/** Each has a `spot`, as `preview` finds it, if it lies on the model. @type {Json[]} */
let findings = [];

/** A point may be on another member of the cast. @param {Json} finding */
const mayBeShown = ({file, place}) => !place?.point || !setting("cast") ||
    modelSteps().some(step => absolute(step.options.output) === absolute(file));

async function check() {
    findings = (await run("check", {input: served.manifest})).findings;
    const sought = findings.filter(mayBeShown);
    if (sought.length) {
        const seek = sought.map(({file, place}) => ({file, place}));
        const {spots} = await run("preview", {input: served.manifest, ...AT_REST, seek});
        sought.forEach((finding, index) => (finding.spot = spots[index]));
    }
    stale.picture = true;
}

/** @param {Json} finding */
async function show({spot, angle}) {
    await frame(!spot || angle !== null);
    if (spot && angle === null) {
        view.camera.view = spot.view;
        await frame();
    }
    if (spot?.exact && angle === null) {
        view.camera.target = spot.point;
        view.zoom = FAULT_ZOOM;
    }
    if (angle !== null) {
        setLight(angle);
    }
}

/** @param {Json} finding @param {number} index */
function card(finding, index) {
    const fix = fixFor(finding);
    return make("div", {className: `finding ${finding.severity}`, id: `finding-${index}`, tabIndex: -1},
        make("span", {className: "badge", title: finding.severity}, String(index + 1)),
        make("p", {className: "message"}, ...prose(shorten(finding.message))),
        remark(`${shorten(finding.file)} · ${finding.code}\n${shorten(fix ? finding.advice : finding.fix)}`),
        row(fix && button("Fix", () => act(fix), "primary"),
            (finding.spot || finding.angle !== null) && button("Show", () => act(() => show(finding)))));
}

/** @type {import("./viewport.mjs").Tool} */
const tool = {
    options: () => AT_REST,
    async marks() {
        const marked = findings.flatMap((finding, index) => (finding.spot ? [{...finding, index}] : []));
        return {
            points: marked.map(finding => finding.spot.point),
            draw: at => marked.flatMap(({severity, spot, index}, number) => {
                const [left, y] = at[number] ?? [];
                const sharers = at.slice(0, number).filter(other => String(other) === String(at[number]));
                const x = left + 2 * MARK_PIXELS * sharers.length;
                return y === undefined ? [] : [shape("g", {class: `mark ${severity}${spot.exact ? "" : " rough"}`, "data-finding": index},
                    shape("circle", {cx: x, cy: y, r: MARK_PIXELS}), shape("text", {x, y}, String(index + 1)))];
            }),
        };
    },
    press(_place, target) {
        const mark = target.closest(".mark");
        if (mark) {
            byId(`finding-${mark.getAttribute("data-finding")}`).focus();
        }
        return mark ? {move() {}} : undefined;
    },
};

let checkedAt = -1;

/** @type {import("./main.mjs").Panel} */
export const findingsPanel = {
    title: "Findings",
    hint: "Numbers mark the findings. A dashed one marks only the part that suffers",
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
