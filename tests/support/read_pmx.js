// Prints, as JSON, what mmd-parser reads from a PMX file.
const fs = require('fs');
const {Parser} = require('mmd-parser');

const bytes = new Uint8Array(fs.readFileSync(process.argv[2]));
console.log(JSON.stringify(new Parser().parsePmx(bytes.buffer, false)));
