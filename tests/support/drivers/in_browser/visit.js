// Opens an exported index.html as a visitor would: from a web server, which here serves its folder
// on the loopback address. Arguments: the request's file and the answer's.
// The page's three.js comes from tests/node_modules, and no other request leaves the browser.
const fs = require("node:fs");
const http = require("node:http");
const path = require("node:path");
const {once} = require("node:events");
const {chromium} = require("playwright-core");

const THREE = path.join(path.dirname(path.dirname(require.resolve("playwright-core"))), "three");
const VERSION = JSON.parse(fs.readFileSync(path.join(THREE, "package.json"))).version;
const FLAGS = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"];
const TYPES = {".html": "text/html", ".mjs": "text/javascript"};

function serve(folder, request, response) {
    const name = decodeURIComponent(new URL(request.url, "http://page").pathname);
    const file = path.join(folder, name === "/" ? "index.html" : name);
    const found = fs.statSync(file, {throwIfNoEntry: false})?.isFile();
    response.writeHead(found ? 200 : 404, {"Content-Type": TYPES[path.extname(file)] ?? "text/plain"});
    response.end(found ? fs.readFileSync(file) : "");
}

// The page must ask for the version that is tested.
function route(origin, request) {
    const address = request.request().url();
    const [, inThree] = address.split(`/three@${VERSION}/`);
    if (inThree) {
        return request.fulfill({path: path.join(THREE, inThree)});
    }
    return address.startsWith(`${origin}/`) ? request.continue() : request.abort();
}

async function visit(browser, origin, {size: [width, height], drag, pictures: [before, after]}) {
    const page = await browser.newPage({viewport: {width, height}});
    const complaints = [];
    page.on("console", message => message.type() === "error" && complaints.push(message.text()));
    page.on("pageerror", error => complaints.push(error.message));
    await page.route("**", request => route(origin, request));
    await page.goto(origin);
    await page.getByText("Loading").waitFor({state: "detached", timeout: 240000});
    await page.screenshot({path: before});
    await page.mouse.move(width / 2, height / 2);
    await page.mouse.down();
    await page.mouse.move(width / 2 + drag, height / 2);
    await page.mouse.up();
    await page.screenshot({path: after});
    return {complaints, text: await page.locator("body").innerText()};
}

async function main([requestFile, answerFile]) {
    const request = JSON.parse(fs.readFileSync(requestFile));
    const server = http.createServer(serve.bind(null, request.folder)).listen(0, "127.0.0.1");
    await once(server, "listening");
    const browser = await chromium.launch({executablePath: request.browser, args: FLAGS});
    try {
        const origin = `http://127.0.0.1:${server.address().port}`;
        fs.writeFileSync(answerFile, JSON.stringify(await visit(browser, origin, request)));
    } finally {
        await browser.close();
        server.close();
    }
}

main(process.argv.slice(2));
