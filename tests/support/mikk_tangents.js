// MikkTSpace's own tangents. The file holds float32 positions, then normals, then UVs, of each
// corner of some triangles, and is replaced by their tangents.
const fs = require('fs');
const { generateTangents } = require('mikktspace');

for (const file of process.argv.slice(2)) {
  const values = new Float32Array(new Uint8Array(fs.readFileSync(file)).buffer);
  const count = values.length / 8;
  fs.writeFileSync(file, generateTangents(values.slice(0, 3 * count),
    values.slice(3 * count, 6 * count), values.slice(6 * count)));
}
