// Typed arrays in the form that held.py reads.
const BYTES_PER_CALL = 8192;

export function encoded(array) {
    const bytes = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
    let text = "";
    for (let start = 0; start < bytes.length; start += BYTES_PER_CALL) {
        text += String.fromCharCode.apply(null, bytes.subarray(start, start + BYTES_PER_CALL));
    }
    return btoa(text);
}

// `attributes` has [width, values] by name.
export function surface(indices, attributes) {
    const found = indices?.length ? {indices: encoded(Int32Array.from(indices))} : {};
    for (const [name, [width, values]] of attributes) {
        found[name] = [width, encoded(Float32Array.from(values))];
    }
    return found;
}
