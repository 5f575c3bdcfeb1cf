// The first screen, where there is no project yet.
import {byId, make} from "./dom.mjs";
import {complain, dismiss} from "./notices.mjs";
import {ask, run} from "./server.mjs";

/** @typedef {{path: string, file: File}} Upload */

const MANIFEST = "toonbake.json";
const LONGEST_NAME = 30;
const MODEL = /(^|\/)[^/@]+\.(vrm|gltf|glb|fbx|pmx|obj)$/i; // Unity takes MODEL@CLIP.fbx for an animation

/** @param {FileSystemEntry} entry @returns {Promise<Upload[]>} */
async function filesOf(entry) {
    if (entry.isFile) {
        const file = await new Promise((resolve, reject) => /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject));
        return [{path: entry.fullPath.slice(1), file}];
    }
    const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
    /** @type {Upload[]} */
    const found = [];
    for (;;) {
        /** @type {FileSystemEntry[]} */
        const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
        if (!batch.length) {
            return found;
        }
        found.push(...(await Promise.all(batch.map(filesOf))).flat());
    }
}

/** @param {string} name @returns {Promise<string>} the new project's folder */
async function begin(name) {
    const plain = [...name.replace(/[:\\]|^\.+/g, "")].slice(0, LONGEST_NAME).join("");
    return (await ask("begin", JSON.stringify({name: plain || "character"}))).root;
}

/** Asks which is the character, the largest first. @param {Upload[]} models @returns {Promise<string>} "" for none */
function askWhich(models) {
    const dialog = /** @type {HTMLDialogElement} */ (document.getElementById("which"));
    byId("models").replaceChildren(...models.sort((a, b) => b.file.size - a.file.size).map(({path, file}) =>
        make("button", {value: path}, file.name, make("small", {className: "faint"}, path.slice(0, -file.name.length)))));
    dialog.returnValue = "";
    dialog.showModal();
    return new Promise(resolve => (dialog.onclose = () => resolve(dialog.returnValue)));
}

/** A dropped project is copied as it is, and anything else becomes a new one's character. @param {Upload[]} dropped */
async function openFiles(dropped) {
    const uploads = dropped.filter(({path}) => !/(^|\/)\./.test(path));
    if (!uploads.length) {
        throw new Error("That holds no files. Drop a model, or the folder that it is in.");
    }
    const [top] = uploads[0].path.split("/");
    const manifest = uploads.find(({path}) => path === `${top}/${MANIFEST}`);
    const models = manifest ? [] : uploads.filter(({path}) => MODEL.test(path) && !path.includes("__MACOSX/"));
    const chosen = models.length > 1 ? await askWhich(models) : undefined;
    if (chosen === "" || (!manifest && !models.length)) {
        throw new Error(models.length ? "No model was chosen." : "That holds no VRM, glTF, GLB, FBX, PMX or OBJ model.");
    }
    const root = await begin(top.replace(/\.\w+$/, ""));
    // The manifest goes last, since a project that has one takes no more files.
    const ordered = [...uploads.filter(each => each !== manifest), ...manifest ? [manifest] : []];
    for (const [index, {path, file}] of ordered.entries()) {
        byId("progress").textContent = `Copying file ${index + 1} of ${ordered.length}…`;
        const place = manifest ? path.slice(top.length + 1) : `character/${path}`;
        await ask(`upload/${place.split("/").map(encodeURIComponent).join("/")}`, file);
    }
    byId("progress").textContent = "Finding the face, the hair and the textures…";
    if (!manifest) {
        await run("init", {folder: root, from: `${root}character${chosen ? `/${chosen}` : ""}`});
    }
}

/** Shows the screen until a project has been made. @returns {Promise<void>} */
export function welcome() {
    const screen = byId("welcome");
    screen.hidden = false;
    return new Promise(resolve => {
        const attempt = async (/** @type {() => Promise<unknown>} */ open) => {
            if (screen.inert) {
                return;
            }
            screen.inert = true;
            dismiss("open");
            try {
                await open();
                screen.hidden = true;
                resolve();
            } catch (error) {
                byId("progress").textContent = "";
                screen.inert = false;
                complain("open", error);
            }
        };
        byId("sample").onclick = () => attempt(async () => run("init", {folder: await begin("sample")}));
        for (const kind of ["files", "folder"]) {
            const input = byId(kind);
            byId(`choose-${kind}`).onclick = () => input.click();
            input.onchange = () => attempt(() => openFiles(
                [...input.files ?? []].map(file => ({path: file.webkitRelativePath || file.name, file}))));
        }
        document.ondragenter = document.ondragleave = event =>
            byId("drop").classList.toggle("ready", event.type === "dragenter" || event.relatedTarget !== null);
        document.addEventListener("drop", event => {
            const entries = [...event.dataTransfer?.items ?? []].flatMap(item => item.webkitGetAsEntry() ?? []);
            const loose = [...event.dataTransfer?.files ?? []].map(file => ({path: file.name, file}));
            attempt(async () => openFiles(entries.length ? (await Promise.all(entries.map(filesOf))).flat() : loose));
        });
    });
}
