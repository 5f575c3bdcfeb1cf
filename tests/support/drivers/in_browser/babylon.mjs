// Loads models in Babylon.js.
/* global BABYLON */
import {surface} from "./arrays.mjs";

const KINDS = {
    position: "position", normal: "normal", tangent: "tangent", color: "color",
    uv0: "uv", uv1: "uv2", uv2: "uv3", uv3: "uv4", uv4: "uv5", uv5: "uv6",
};

// The FBX loader makes a variant of a material for meshes that have colours.
const VERTEX_COLOR_VARIANT = /_VertexColor$/;

function addScript(name) {
    return new Promise((onload, onerror) => document.head.append(Object.assign(
        document.createElement("script"), {src: import.meta.resolve(name), onload, onerror})));
}

await addScript("packages/babylonjs/babylon.js");
await addScript("packages/babylonjs-loaders/babylonjs.loaders.min.js");
BABYLON.Tools.DefaultRetryStrategy = () => -1; // a missing file stays missing
BABYLON.EngineStore.UseFallbackTexture = false; // and no checkerboard stands in for it
const engine = new BABYLON.Engine(document.createElement("canvas"));
const scene = new BABYLON.Scene(engine);

function surfaceOf(mesh) {
    const attributes = Object.entries(KINDS).filter(([, kind]) => mesh.isVerticesDataPresent(kind))
        .map(([name, kind]) => [name, [mesh.getVertexBuffer(kind).getSize(), mesh.getVerticesData(kind)]]);
    return surface(mesh.getIndices(), attributes);
}

function shapeNames({morphTargetManager: shapes}) {
    return Array.from({length: shapes?.numTargets ?? 0}, (_, i) => shapes.getTarget(i).name);
}

async function settled(texture) {
    while (!texture.isReady() && !texture.loadingError) {
        await new Promise(resolve => setTimeout(resolve, 5));
    }
}

export async function describe(address) {
    const pluginExtension = address.slice(address.lastIndexOf(".")).replace(".vrm", ".glb");
    // A container is not waited for until its shaders compile, which is slow without a GPU.
    const model = await BABYLON.LoadAssetContainerAsync(address, scene, {pluginExtension});
    await Promise.all(model.textures.map(settled));
    const meshes = model.meshes.filter(mesh => mesh.getTotalVertices() > 0);
    const maps = meshes.map(mesh => mesh.material?.albedoTexture ?? mesh.material?.diffuseTexture)
        .filter(map => map?.isReady() && !map.loadingError);
    const found = {
        bones: model.skeletons.flatMap(skeleton => skeleton.bones.map(bone => bone.name)),
        shapes: meshes.flatMap(shapeNames),
        materials: meshes.map(mesh => mesh.material?.name.replace(VERTEX_COLOR_VARIANT, "") ?? ""),
        textures: maps.map(map => [map.getSize().width, map.getSize().height]),
        meshes: meshes.map(mesh => [surfaceOf(mesh)]),
    };
    model.dispose();
    return found;
}
