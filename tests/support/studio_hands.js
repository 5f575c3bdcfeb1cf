// An artist's hands on the studio's page, for its tests and its benchmark.
const {createHash} = require("node:crypto");
const {chromium} = require("playwright-core");

const FLAGS = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
    "--disable-background-networking", "--disable-component-update"];

class Hands {
    constructor(page) {
        this.page = page;
    }

    // Waits until the page has done all that it was asked.
    async rest() {
        for (let round = 0; round < 2; round++) {
            await this.page.evaluate(() => new Promise(resolve => requestAnimationFrame(() => setTimeout(resolve))));
            await this.page.locator("body[aria-busy=false]").waitFor();
        }
    }

    async press(name, role = "button") {
        await this.page.getByRole(role, {name, exact: true}).first().click();
        await this.rest();
    }

    async key(name) {
        await this.page.keyboard.press(name);
        await this.rest();
    }

    // A place in an element, by shares of its size.
    async at(target, x = 0.5, y = 0.5) {
        const box = await (typeof target === "string" ? this.page.locator(target) : target).boundingBox();
        return [box.x + x * box.width, box.y + y * box.height];
    }

    async click(place) {
        await this.page.mouse.click(...place);
        await this.rest();
    }

    async drag([x, y], right, down, button = "left") {
        await this.page.mouse.move(x, y);
        await this.page.mouse.down({button});
        await this.page.mouse.move(x + right, y + down, {steps: 5});
        await this.page.mouse.up({button});
        await this.rest();
    }

    field(label) {
        return this.page.locator("#panel").getByLabel(label, {exact: true});
    }

    async slide(label, share) {
        await this.field(label).scrollIntoViewIfNeeded();
        await this.click(await this.at(this.field(label), share));
    }

    async fill(label, text) {
        await this.field(label).fill(text);
        await this.rest();
    }

    handles(name) {
        return this.page.locator(".handle").filter({hasText: name});
    }

    async picture() {
        const pixels = await this.page.locator("#picture").evaluate(canvas => canvas.toDataURL());
        return createHash("sha256").update(pixels).digest("hex");
    }

    notices() {
        return this.page.locator("#notices p").allTextContents();
    }
}

// Calls `play` with a way to open tabs, and prints its result with the page's complaints as JSON.
async function withStudio(executablePath, address, viewport, play) {
    const browser = await chromium.launch({executablePath, args: FLAGS});
    const complaints = [];
    const open = async () => {
        const page = await browser.newPage({viewport, colorScheme: "dark"});
        page.setDefaultTimeout(120000);
        page.on("console", message => complaints.push(message.text()));
        page.on("pageerror", error => complaints.push(error.message));
        page.on("request", request => request.url().startsWith(address) || complaints.push(request.url()));
        await page.goto(address);
        await page.locator("#panel section, #welcome:visible").first().waitFor();
        return new Hands(page);
    };
    try {
        console.log(JSON.stringify({...await play(open), complaints}));
    } finally {
        await browser.close();
    }
}

module.exports = {withStudio};
