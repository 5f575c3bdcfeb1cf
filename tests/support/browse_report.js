// Uses a report in headless Chromium as a reader would, and prints what was seen as JSON.
// Arguments: the browser, the report, and each text to filter by.
const {createHash} = require("node:crypto");
const {pathToFileURL} = require("node:url");
const {chromium} = require("playwright-core");

const FLAGS = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
    "--disable-background-networking", "--disable-component-update"];

async function picture(page) {
    const pixels = await page.locator(".sweep").first().screenshot();
    return createHash("sha256").update(pixels).digest("hex");
}

async function moveLight(page) {
    const seen = {start: await picture(page)};
    await page.keyboard.press("Tab");
    for (const key of ["ArrowRight", "ArrowLeft", "Home", "End"]) {
        await page.keyboard.press(key);
        seen[key] = await picture(page);
    }
    await page.getByLabel("Light angle").click();
    seen.clicked = await picture(page);
    seen.label = await page.locator("output").textContent();
    return seen;
}

// Each mark's centre, as shares of its picture, and the finding that Enter leads to.
async function followMarks(page) {
    const marks = [];
    for (const mark of await page.locator(".mark").all()) {
        await mark.focus();
        const box = await mark.boundingBox();
        const all = await mark.locator("..").boundingBox();
        await page.keyboard.press("Enter");
        marks.push({
            x: (box.x + box.width / 2 - all.x) / all.width,
            y: (box.y + box.height / 2 - all.y) / all.height,
            code: await page.locator("li:focus .code").textContent(),
        });
    }
    return marks;
}

// Where each finding's link leads, and the light's angle there.
async function followFindings(page) {
    const shown = [];
    for (const link of await page.getByRole("link", {name: "Show"}).all()) {
        await link.click();
        shown.push({
            leadsTo: await page.locator(":target").getAttribute("aria-label"),
            light: await page.locator("output").textContent(),
        });
    }
    return shown;
}

// What each button copies, as it is when it is pasted.
async function copyFixes(page) {
    const copied = [];
    const box = page.getByRole("searchbox");
    for (const button of await page.locator(".command button").all()) {
        await button.click();
        await button.getByText("Copied").waitFor();
        await box.press("Control+V");
        copied.push(await box.inputValue());
        await box.clear();
    }
    return copied;
}

// The widths at which the page scrolls sideways.
async function findOverflows(page) {
    const overflows = [];
    for (const width of [320, 600, 1280]) {
        await page.setViewportSize({width, height: 720});
        if (await page.evaluate(() => document.documentElement.scrollWidth > window.innerWidth)) {
            overflows.push(width);
        }
    }
    return overflows;
}

async function browse(page, report, filters) {
    const complaints = [];
    page.on("console", message => complaints.push(message.text()));
    page.on("pageerror", error => complaints.push(error.message));
    page.on("request", request => /^(file|data):/.test(request.url()) || complaints.push(request.url()));
    await page.goto(pathToFileURL(report).href);
    const seen = {
        complaints,
        light: await moveLight(page),
        marks: await followMarks(page),
        shown: await followFindings(page),
        copied: await copyFixes(page),
        overflows: await findOverflows(page),
        names: await page.locator("h2").allTextContents(),
        matches: [],
        ...await page.evaluate(() => ({
            text: document.body.innerText,
            scripts: document.scripts.length,
            broken: [...document.images].filter(image => image.naturalWidth === 0).length,
        })),
    };
    for (const filter of filters) {
        await page.getByRole("searchbox").fill(filter);
        seen.matches.push(await page.locator("h2:visible").allTextContents());
    }
    seen.status = await page.locator("#no-match").textContent();
    return seen;
}

async function main([executablePath, report, ...filters]) {
    const browser = await chromium.launch({executablePath, args: FLAGS});
    try {
        console.log(JSON.stringify(await browse(await browser.newPage(), report, filters)));
    } finally {
        await browser.close();
    }
}

main(process.argv.slice(2));
