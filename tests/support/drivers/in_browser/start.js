// Runs one of browser.py's requests in Chromium. Arguments: the request's file and the answer's.
// Every request of the page is answered from the disk, so nothing listens and nothing is sent.
const fs = require("node:fs");
const path = require("node:path");
const {chromium} = require("playwright-core");

const ORIGIN = "http://files.invalid";
const MODULES = path.dirname(path.dirname(require.resolve("playwright-core")));
const FLAGS = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"];
const IMPORTS = {
    "three": `${MODULES}/three/build/three.module.js`,
    "three/addons/": `${MODULES}/three/examples/jsm/`,
    "@pixiv/three-vrm": `${MODULES}/@pixiv/three-vrm/lib/three-vrm.module.js`,
    "packages/": `${MODULES}/`,
};
const PAGE = `<!doctype html><script type="importmap">${JSON.stringify({imports: IMPORTS})}</script>`;

function serve(route) {
    const address = new URL(route.request().url());
    const file = decodeURIComponent(address.pathname);
    if (address.origin !== ORIGIN) {
        return route.abort();
    }
    if (file === "/") {
        return route.fulfill({contentType: "text/html", body: PAGE});
    }
    const found = fs.statSync(file, {throwIfNoEntry: false})?.isFile();
    return route.fulfill(found ? {path: file} : {status: 404});
}

// This one runs in the page. Text crosses from there much faster than objects do.
async function call([module, name, item]) {
    const exported = await import(module);
    try {
        return JSON.stringify(await exported[name](item));
    } catch (error) {
        console.error(String(error));
        return JSON.stringify({error: String(error)});
    }
}

async function answerAll(page, request) {
    const complaints = [];
    page.on("console", message => message.type() === "error" && complaints.push(message.text()));
    page.on("pageerror", error => complaints.push(error.message));
    await page.route("**", serve);
    await page.goto(ORIGIN);
    const answers = [];
    for (const item of request.items) {
        const text = await page.evaluate(call, [request.module, request.function, item]);
        answers.push({...JSON.parse(text), complaints: complaints.splice(0)});
    }
    return answers;
}

async function main([requestFile, answerFile]) {
    const request = JSON.parse(fs.readFileSync(requestFile));
    const browser = await chromium.launch({executablePath: request.browser, args: FLAGS});
    try {
        fs.writeFileSync(answerFile, JSON.stringify(await answerAll(await browser.newPage(), request)));
    } finally {
        await browser.close();
    }
}

main(process.argv.slice(2));
