// Loads and draws models in three.js. A .vrm goes through three-vrm.
import * as THREE from "three";
import {FBXLoader} from "three/addons/loaders/FBXLoader.js";
import {GLTFLoader} from "three/addons/loaders/GLTFLoader.js";
import {TGALoader} from "three/addons/loaders/TGALoader.js";
import {VRMLoaderPlugin} from "@pixiv/three-vrm";
import {encoded, surface} from "./arrays.mjs";

// Gives the scene once its textures have arrived too.
export async function load(address) {
    const manager = new THREE.LoadingManager();
    const idle = new Promise(resolve => manager.onLoad = resolve);
    if (address.endsWith(".fbx")) {
        manager.addHandler(/\.tga$/i, new TGALoader(manager));
        THREE.ColorManagement.enabled = false; // or the loader decodes vertex colours as sRGB
        try {
            return (await Promise.all([new FBXLoader(manager).loadAsync(address), idle]))[0];
        } finally {
            THREE.ColorManagement.enabled = true;
        }
    }
    const loader = new GLTFLoader(manager);
    if (address.endsWith(".vrm")) {
        loader.register(parser => new VRMLoaderPlugin(parser));
    }
    const gltf = await loader.loadAsync(address);
    gltf.userData.vrm?.update(0);
    return gltf.scene;
}

function attributeEntry([name, attribute]) {
    const width = attribute.itemSize;
    const values = new Float32Array(attribute.count * width)
        .map((_, i) => attribute.getComponent(Math.floor(i / width), i % width));
    return [name.replace(/^uv$/, "uv0").replace("texcoord_", "uv"), [width, values]];
}

function surfaceOf(geometry) {
    const attributes = Object.entries(geometry.attributes).filter(([name]) => !name.startsWith("skin"));
    return surface(geometry.index?.array, attributes.map(attributeEntry));
}

export async function describe(address) {
    const scene = await load(address);
    const meshes = scene.getObjectsByProperty("isMesh", true);
    const materials = meshes.flatMap(mesh => mesh.material);
    const images = materials.map(material => material.map?.image).filter(image => image?.width);
    return {
        bones: scene.getObjectsByProperty("isBone", true).map(bone => bone.name),
        shapes: meshes.flatMap(mesh => Object.keys(mesh.morphTargetDictionary ?? {})),
        materials: materials.map(material => material.name),
        textures: images.map(image => [image.width, image.height]),
        meshes: meshes.map(mesh => [surfaceOf(mesh.geometry)]),
    };
}

let renderer;

export function photograph(scene, camera, size) {
    renderer ??= new THREE.WebGLRenderer({alpha: true});
    renderer.setSize(size, size);
    renderer.render(scene, camera);
    const gl = renderer.getContext();
    const pixels = new Uint8Array(size * size * 4);
    gl.readPixels(0, 0, size, size, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    return {size, pixels: encoded(pixels)};
}

export async function draw({address, size}) {
    const model = await load(address);
    const sun = new THREE.DirectionalLight(0xffffff, 2);
    sun.position.set(2, 1, 0.5);
    const scene = new THREE.Scene().add(model, sun, new THREE.AmbientLight(0xffffff, 0.5));
    scene.updateMatrixWorld();
    const {center, radius} = new THREE.Box3().setFromObject(model).getBoundingSphere(new THREE.Sphere());
    const camera = new THREE.PerspectiveCamera(30, 1, radius, 6 * radius);
    const views = [1, -1].map(side => {
        camera.position.set(0.6, 0.4, 3.3 * side).multiplyScalar(radius).add(center);
        camera.lookAt(center);
        return photograph(scene, camera, size);
    });
    return {views};
}
