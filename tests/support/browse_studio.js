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
    async drop(open, path, choice) {
        const hands = await open();
        const protocol = await hands.page.context().newCDPSession(hands.page);
        const [x, y] = await hands.at("#drop");
        for (const type of ["dragEnter", "dragOver", "drop"]) {
            await protocol.send("Input.dispatchDragEvent",
                {type, x, y, data: {items: [], files: [path], dragOperationsMask: 1}});
        }
        if (choice) {
            await hands.page.locator("#which").getByRole("button", {name: choice}).click();
            await shoot(hands, "which");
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

    // Fixes each finding, undoes all that and does it again, and reads `watched` in between.
    async mend(open, watched, ...codes) {
        const hands = await open();
        await hands.press("Findings", "tab");
        const look = async () => ({findings: (await hands.page.locator(".finding .faint").allTextContents()).join(),
                                   text: fs.readFileSync(watched, "utf8")});
        const card = code => hands.page.locator(".finding").filter({hasText: code}).first();
        const before = await look();
        const marked = [];
        await shoot(hands, "faults");
        for (const code of codes) {
            const number = await card(code).locator(".badge").textContent();
            marked.push(await hands.page.locator(".mark").filter({hasText: new RegExp(`^${number}$`)}).count());
            await card(code).getByRole("button", {name: "Fix"}).click();
            await hands.rest();
        }
        const after = await look();
        const turns = [];
        for (const name of ["Undo", "Redo"]) {
            for (let count = 0; count < codes.length; count++) {
                await hands.press(name);
            }
            turns.push(await look());
        }
        assert.deepEqual(turns, [before, after]);
        return {before, after, marked};
    },

    async playAndDie(open, server) {
        const hands = await open();
        const {page} = hands;
        await hands.rest();
        await page.keyboard.press("Space");
        await page.waitForFunction(() => document.getElementById("azimuth").valueAsNumber > 60);
        await hands.key("Space");
        await changesPicture(hands, "a blend shape", () => hands.slide("smile", 0.97));
        const still = await hands.picture();
        await hands.press("Keep this view");
        assert.equal(await hands.picture(), still);
        const light = await page.locator("#azimuth").evaluate(slider => slider.valueAsNumber);
        process.kill(Number(server), "SIGKILL");
        await page.locator("#notices p").waitFor();
        return {light, notices: await hands.notices()};
    },

    async fromTheLeft(open) {
        const hands = await open();
        await hands.press("Face", "tab");
        const handle = hands.handles("terminator").nth(3);
        await hands.drag(await hands.at(handle), 10, 0);
        const [right] = await hands.at(handle);
        await hands.page.locator("#azimuth").fill("-72");
        await hands.rest();
        const from = await hands.at(handle);
        await changesPicture(hands, "a handle", () => hands.drag(from, 24, 0));
        const moved = (await hands.at(handle))[0] - from[0];
        await hands.page.locator("#azimuth").fill("72");
        await hands.rest();
        const mirrored = (await hands.at(handle))[0] - right;
        const offCentre = (right + from[0]) / 2 - (await hands.at("#stage"))[0];
        await hands.press("landmarks");
        await changesPicture(hands, "a landmark", async () => hands.drag(await hands.at(hands.handles("nose")), 0, -10));
        return {pixels: [offCentre, moved, mirrored]};
    },

    async night(open) {
        const hands = await open();
        await hands.press("Colour", "tab");
        await hands.click(await hands.at("#stage", 0.5, 0.6));
        const pictureAt = async time => hands.press(time).then(() => hands.picture());
        for (const [time, other, color] of [["day", "night", "#20c060"], ["night", "day", "#6020c0"]]) {
            const before = await pictureAt(other);
            await hands.press(time);
            await hands.press("Edit a copy of this ramp");
            await changesPicture(hands, time, () => hands.fill("stop colour", color));
            assert.equal(await pictureAt(other), before, `${other} stays its own`);
        }
        return {};
    },

    async stopsAndVrm(open) {
        const hands = await open();
        await hands.press("Colour", "tab");
        await hands.press("Turn it into stops");
        await changesPicture(hands, "a stop", () => hands.fill("stop colour", "#20c060"));
        await hands.press("night");
        await hands.press("Give night stops of its own");
        await changesPicture(hands, "a stop by night", () => hands.fill("stop colour", "#6020c0"));
        await hands.press("Export", "tab");
        await hands.press("Export for VRM");
        return {notices: await hands.notices()};
    },
};

const [browser, address, scene, ...words] = process.argv.slice(2);
withStudio(browser, address, {width: 1280, height: 800}, open => scenes[scene](open, ...words));
