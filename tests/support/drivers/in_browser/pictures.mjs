// An opaque picture's RGBA bytes, as the browser decodes them.
export async function decode(address) {
    const bitmap = await createImageBitmap(await (await fetch(address)).blob());
    const canvas = new OffscreenCanvas(bitmap.width, bitmap.height).getContext("2d");
    canvas.drawImage(bitmap, 0, 0);
    return {bytes: [...canvas.getImageData(0, 0, bitmap.width, bitmap.height).data]};
}
