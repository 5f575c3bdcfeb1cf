// Replaces a file that psd_files.py wrote (a line of JSON, then RGBA pixels) by ag-psd's PSD of it.
const fs = require("fs");
const { writePsdBuffer } = require("ag-psd");

const path = process.argv[2];
const file = fs.readFileSync(path);
const start = file.indexOf("\n") + 1;
const psd = JSON.parse(file.subarray(0, start), (key, value) => {
  if (key !== "imageData") {
    return value;
  }
  const end = start + value.end;
  const data = new Uint8ClampedArray(file.subarray(end - 4 * value.width * value.height, end));
  return { width: value.width, height: value.height, data };
});
fs.writeFileSync(path, writePsdBuffer(psd, { psb: /\.psb$/i.test(path), noBackground: true }));
