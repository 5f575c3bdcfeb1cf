// Times the studio from the pointer's move to the picture on its canvas, and prints JSON.
// Arguments: the browser, the address, the moves of each kind, and a texture with two files to
// save over it in turn.
const fs = require("node:fs");
const {withStudio} = require("./studio_hands.js");

const SIDE = 768;
const SAVES = 8;

async function timeDrag(hands, [x, y], moves, button = "left") {
    const {page} = hands;
    const times = [];
    await page.mouse.move(x, y);
    await page.mouse.down({button});
    await hands.rest();
    for (let move = 1; move <= moves; move++) {
        await page.evaluate(() => {
            window.timed = new Promise(resolve => document.addEventListener("pointerrawupdate", moved =>
                document.getElementById("picture").addEventListener("drawn", () =>
                    resolve(performance.now() - moved.timeStamp), {once: true}), {once: true, capture: true}));
        });
        await page.mouse.move(x - 22 + 17 * Math.cos(move / 2), y + 17 * Math.sin(move / 2));
        times.push(await page.evaluate(() => window.timed));
        await hands.rest();
    }
    await page.mouse.up({button});
    await hands.rest();
    return times.sort((a, b) => a - b)[moves >> 1];
}

// The saves fall at all places between two of the page's looks for changes.
async function timeSaves(hands, saves, [texture, ...versions]) {
    const {page} = hands;
    const times = [];
    for (let save = 0; save < saves; save++) {
        await page.waitForTimeout(300 + 37 * save);
        await page.evaluate(() => {
            window.timed = new Promise(resolve =>
                document.getElementById("picture").addEventListener("drawn", () => resolve(Date.now()), {once: true}));
        });
        fs.copyFileSync(versions[save % versions.length], texture);
        const start = Date.now();
        times.push(await page.evaluate(() => window.timed) - start);
        await hands.rest();
    }
    return Math.max(...times);
}

// The driver has the browser record each response, as open developer tools do. That copies every
// frame, which an artist's browser does not. Playwright has no public switch for it.
function stopRecording(page) {
    return page._connection.toImpl(page).delegate._mainFrameSession._client.send("Network.disable");
}

async function timeAll(hands, moves, files) {
    const {page} = hands;
    await stopRecording(page);
    const box = await page.locator("#stage").boundingBox();
    const {width, height} = page.viewportSize();
    await page.setViewportSize({width: Math.round(width + SIDE - box.width), height: Math.round(height + SIDE - box.height)});
    await hands.rest();
    const corner = await hands.at("#stage", 0.1, 0.3);
    const medians = {
        "The light": await timeDrag(hands, corner, moves, "right"),
        "The camera": await timeDrag(hands, corner, moves),
    };
    await hands.press("Colour", "tab");
    medians["A ramp stop"] = await timeDrag(hands, await hands.at("#stop-1"), moves);
    await hands.press("Face", "tab");
    await hands.press("rembrandt");
    medians["A rig handle"] = await timeDrag(hands, await hands.at(hands.handles("terminator").nth(2)), moves);
    await hands.press("paint shadow");
    medians["A brush stroke"] = await timeDrag(hands, await hands.at("#stage", 0.62, 0.68), moves);
    medians["A texture saved by another program, at worst"] = await timeSaves(hands, SAVES, files);
    return {medians, notices: await hands.notices()};
}

const [browser, address, moves, ...files] = process.argv.slice(2);
withStudio(browser, address, {width: 1280, height: 800}, async open => timeAll(await open(), Number(moves), files));
