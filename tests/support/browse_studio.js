// Works in the studio with the mouse, and prints what was seen as JSON.
// Arguments: the browser, the address, a scene, and that scene's own.
// With STUDIO_SHOTS set to a folder, it saves a screenshot of each panel there.
const assert = require("node:assert/strict");
const fs = require("node:fs");
const {withStudio} = require("./studio_hands.js");

async function shoot(hands, name) {
    if (process.env.STUDIO_SHOTS) {
        await hands.page.screenshot({path: `${process.env.STUDIO_SHOTS}/${name}.png`});
    }
    assert.deepEqual(await hands.notices(), [], name);
}

async function changesPicture(hands, what, action) {
    const before = await hands.picture();
    await action();
    assert.deepEqual(await hands.notices(), [], what);
    assert.notEqual(await hands.picture(), before, `${what} changes the picture`);
}

async function look(hands) {
    const {page} = hands;
    const corner = await hands.at("#stage", 0.1, 0.3);
    await hands.rest();
    await shoot(hands, "view");
    const start = await hands.picture();
    await changesPicture(hands, "before", () => hands.key("b"));
    await hands.key("b");
    assert.equal(await hands.picture(), start);
    await changesPicture(hands, "the light", () => hands.drag(corner, 20, 0, "right"));
    await changesPicture(hands, "orbit", () => hands.drag(corner, 30, 0));
    await changesPicture(hands, "pan", () => hands.drag(corner, 30, 0, "middle"));
    await changesPicture(hands, "zoom", () => page.mouse.wheel(0, -100).then(() => hands.rest()));
    await changesPicture(hands, "a pass", () => hands.field("show").selectOption("normal").then(() => hands.rest()));
    await hands.field("show").selectOption("color");
    await hands.press("Keep this view");
}

async function drawFace(hands) {
    await hands.press("Face", "tab");
    await hands.press("soft");
    await changesPicture(hands, "a style", () => hands.press("rembrandt"));
    await hands.click(await hands.at("#angle", 0.44));
    const angle = Number(await hands.page.locator("#angle").inputValue());
    await shoot(hands, "face");
    const handle = hands.handles("terminator").nth(2);
    const from = await hands.at(handle);
    await changesPicture(hands, "a handle", () => hands.drag(from, 24, 0));
    const moved = (await hands.at(handle)).map((value, axis) => value - from[axis]);
    await hands.press("landmarks");
    const eye = await hands.at(hands.handles("right-eye"));
    const nose = await hands.at(hands.handles("nose"));
    await changesPicture(hands, "a landmark", () => hands.drag(nose, 0, -6));
    await shoot(hands, "landmarks");
    await hands.press("paint shadow");
    const cheek = [eye[0], nose[1] + 12];
    await changesPicture(hands, "a stroke", () => hands.drag(cheek, -20, 10));
    await shoot(hands, "brush");
    return {angle, moved, cheek};
}

async function colour(hands, place) {
    await hands.press("Colour", "tab");
    await hands.click(place);
    for (const offer of await hands.page.getByRole("button", {name: /copy of this ramp|with a gradient/}).all()) {
        await offer.click();
        await hands.rest();
    }
    const heading = await hands.page.locator("#panel h2").first().textContent();
    await hands.click(await hands.at(".gradient", 0.35, 0.3));
    await changesPicture(hands, "a stop's colour", () => hands.fill("stop colour", "#20c060"));
    await changesPicture(hands, "a stop", async () => hands.drag(await hands.at(".gradient [aria-pressed=true]"), -12, 0));
    await shoot(hands, "colour");
    await hands.press("Use a paint LUT on the skin");
    await changesPicture(hands, "the paint LUT", () => hands.fill("sky", "#8090ff"));
    await hands.slide("rim strength", 0.25);
    return heading;
}

async function work(hands) {
    await look(hands);
    const {cheek, ...face} = await drawFace(hands);
    const heading = await colour(hands, await hands.at("#stage", 0.5, 0.22));
    await hands.press("Lines", "tab");
    await changesPicture(hands, "the width", () => hands.slide(/^width/, 0.4));
    await shoot(hands, "lines");
    await hands.press("Materials", "tab");
    await hands.click(cheek);
    const material = await hands.field("material").inputValue();
    const before = await hands.picture();
    await changesPicture(hands, "a material's colour", () => hands.fill("base colour", "#ffe0d0"));
    const after = await hands.picture();
    await shoot(hands, "materials");
    await hands.key("Control+z");
    assert.equal(await hands.picture(), before);
    await hands.key("Control+Shift+z");
    assert.equal(await hands.picture(), after);
    await hands.press("Findings", "tab");
    await shoot(hands, "findings");
    await hands.press("Export", "tab");
    for (const target of ["Godot", "Unity", "three.js"]) {
        await hands.press(`Export for ${target}`);
    }
    await shoot(hands, "export");
    await hands.press("Export for VRM");
    return {...face, heading, material, notices: await hands.notices()};
}

const scenes = {
    async sample(open) {
        const hands = await open();
        await shoot(hands, "welcome");
        await hands.page.getByRole("button", {name: "Try the sample"}).click();
        await hands.page.locator("#panel section").first().waitFor();
        return work(hands);
    },

    work: async open => work(await open()),

    // Chromium takes a drop of real files from its own protocol.
    async drop(open, path) {
        const hands = await open();
        const protocol = await hands.page.context().newCDPSession(hands.page);
        const [x, y] = await hands.at("#drop");
        for (const type of ["dragEnter", "dragOver", "drop"]) {
            await protocol.send("Input.dispatchDragEvent",
                {type, x, y, data: {items: [], files: [path], dragOperationsMask: 1}});
        }
        await hands.page.locator("#panel section, #notices p").first().waitFor();
        await hands.press("Materials", "tab");
        return {notices: await hands.notices(), names: await hands.field("material").locator("option").allTextContents(),
                images: await hands.page.locator("img").count()};
    },

    async undoAll(open) {
        const hands = await open();
        await hands.press("Lines", "tab");
        await hands.slide("width", 0.6);
        await hands.fill("colour", "#401020");
        await hands.field("automatic width").click();
        await hands.press("Colour", "tab");
        await hands.drag(await hands.at("#stop-1"), -40, 0);
        await hands.press("Remove this stop");
        let count = 0;
        for (; await hands.page.getByRole("button", {name: "Undo"}).isEnabled(); count++) {
            await hands.press("Undo");
        }
        return {count, notices: await hands.notices()};
    },

    async outside(open, manifest, texture, repainted) {
        const [one, two] = [await open(), await open()];
        const changed = async (hands, action) => {
            await hands.rest();
            const before = await hands.picture();
            await action();
            while (await hands.picture() === before) {
                await hands.page.waitForTimeout(50);
            }
        };
        await changed(one, () => fs.copyFileSync(repainted, texture));
        await one.press("Lines", "tab");
        await changed(two, () => one.fill("colour", "#ff0000"));

        // With its look-out stopped, the tab cannot know of the other program's edit.
        await two.page.close();
        await one.page.evaluate(() => [...Array(100).keys()].forEach(id => clearInterval(id)));
        await one.rest();
        fs.writeFileSync(manifest, fs.readFileSync(manifest, "utf8").replace("#ff0000", "#00ff00"));
        await one.fill("colour", "#0000ff");
        const clash = {notices: await one.notices(), text: fs.readFileSync(manifest, "utf8")};
        await one.press("Use mine");
        const mine = fs.readFileSync(manifest, "utf8");
        fs.writeFileSync(manifest, mine.replace('"view"', '"view",'));
        const broken = await open();
        await broken.rest();
        const errors = await broken.notices();
        fs.writeFileSync(manifest, mine);
        await broken.page.locator("#notices p").first().waitFor({state: "detached"});
        return {clash, errors};
    },

    async mend(open, code) {
        const hands = await open();
        await hands.press("Findings", "tab");
        const listed = () => hands.page.locator(".finding .faint").allTextContents();
        const seen = {before: await listed(), marks: await hands.page.locator(".mark").count()};
        await shoot(hands, "faults");
        await hands.page.locator(".finding").filter({hasText: code}).getByRole("button", {name: "Fix"}).click();
        await hands.rest();
        return {...seen, after: await listed()};
    },
};

const [browser, address, scene, ...words] = process.argv.slice(2);
withStudio(browser, address, {width: 1280, height: 800}, open => scenes[scene](open, ...words));
