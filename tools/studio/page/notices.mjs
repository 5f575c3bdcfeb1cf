// Errors and questions, over the picture. Each topic has one at a time.
import {button, byId, make, prose, row} from "./dom.mjs";

/** @type {Map<string, HTMLElement>} */
const shown = new Map();

/** @param {string} topic */
export function dismiss(topic) {
    shown.get(topic)?.remove();
    shown.delete(topic);
}

/**
 * @param {string} topic @param {"error" | "warning" | "note"} tone @param {string} text
 * @param {Record<string, () => void>} [answers] by their buttons' labels
 */
export function notify(topic, tone, text, answers = {Close: () => {}}) {
    const buttons = Object.entries(answers).map(([label, answer]) => button(label, () => {
        dismiss(topic);
        answer();
    }));
    const notice = make("div", {className: `panel ${tone}`}, make("p", {}, ...prose(text)), row(...buttons));
    dismiss(topic);
    // One cause may stop the bake, the picture and a panel alike.
    [...shown].filter(([, other]) => other.textContent === notice.textContent).forEach(([name]) => dismiss(name));
    shown.set(topic, notice);
    byId("notices").append(notice);
}

/** @param {string} topic @param {unknown} error */
export function complain(topic, error) {
    notify(topic, "error", error instanceof Error ? error.message : String(error));
}
