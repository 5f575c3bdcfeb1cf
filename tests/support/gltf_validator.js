// Prints, as JSON, the errors that Khronos's validator finds in each file that is named.
const fs = require('fs');
const path = require('path');
const validator = require('gltf-validator');

async function errors(file) {
  const beside = (uri) => path.resolve(path.dirname(file), decodeURIComponent(uri));
  const report = await validator.validateBytes(new Uint8Array(fs.readFileSync(file)), {
    maxIssues: 0,
    externalResourceFunction: async (uri) => new Uint8Array(fs.readFileSync(beside(uri))),
  });
  return report.issues.messages.filter((message) => message.severity === 0);
}

Promise.all(process.argv.slice(2).map(errors)).then((all) => console.log(JSON.stringify(all)));
