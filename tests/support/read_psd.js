// Prints a PSD's layers as ag-psd reads them, and writes each one's RGBA pixels beside it.
const fs = require("fs");
const { initializeCanvas, readPsd } = require("ag-psd");

initializeCanvas(
  () => {
    throw new Error("no canvas is needed");
  },
  (width, height) => ({ width, height, data: new Uint8ClampedArray(4 * width * height) }),
);

const path = process.argv[2];
let count = 0;

function describe({ name, hidden, opacity, children, imageData }) {
  const pixels = imageData && `${path}.${count++}.rgba`;
  if (pixels) {
    fs.writeFileSync(pixels, imageData.data);
  }
  return { name, hidden, opacity, pixels, children: children?.map(describe) };
}

const psd = readPsd(fs.readFileSync(path), { useImageData: true });
console.log(JSON.stringify(describe(psd)));
