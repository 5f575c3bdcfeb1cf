// Shows an exported character with the camera, pose and lights of its project's `preview` section.
import * as THREE from "three";
import {OrbitControls} from "three/addons/controls/OrbitControls.js";
import {GLTFLoader} from "three/addons/loaders/GLTFLoader.js";
import {dress} from "./toonbake.mjs";

/**
 * @typedef {{toward: number[], color: number[], energy: number, shadows: boolean}} Sun
 * @typedef {{place: number[], ortho: boolean, fov: number, height: number, near: number, far: number,
 *            background: number[], centre: number[], radius: number, suns: Sun[],
 *            turns: [string, number[]][], shapes: [string, number][]}} Preview
 */

const SHADOW_MAP_SIDE = 2048;
const SHADOW_OFFSET = 0.005; // of the figure's radius
const ROOM_TO_ZOOM = 8; // how many times nearer or farther the camera may go

/**
 * @param {THREE.Object3D} model
 * @param {Preview} preview
 */
function pose(model, preview) {
    const turns = new Map(preview.turns);
    model.updateMatrixWorld();
    model.traverse(node => {
        const degrees = node instanceof THREE.Bone && turns.get(node.userData.name);
        if (degrees) {
            const [x, y, z] = degrees.map(THREE.MathUtils.degToRad);
            const axes = new THREE.Quaternion().setFromRotationMatrix(node.matrixWorld);
            const turn = new THREE.Quaternion().setFromEuler(new THREE.Euler(x, y, z, "ZYX"));
            node.quaternion.multiply(axes.clone().invert().multiply(turn).multiply(axes));
        }
        for (const [name, weight] of preview.shapes) {
            if (node instanceof THREE.Mesh && node.morphTargetInfluences
                    && node.morphTargetDictionary?.[name] !== undefined) {
                node.morphTargetInfluences[node.morphTargetDictionary[name]] = weight;
            }
        }
    });
}

/**
 * @param {Sun} sun
 * @param {Preview} preview
 */
function makeSun(sun, {centre, radius}) {
    const light = new THREE.DirectionalLight(new THREE.Color().fromArray(sun.color), sun.energy * Math.PI);
    light.target.position.fromArray(centre);
    light.target.updateMatrixWorld();
    light.position.fromArray(sun.toward).multiplyScalar(2 * radius).add(light.target.position);
    light.castShadow = sun.shadows;
    light.shadow.mapSize.setScalar(SHADOW_MAP_SIDE);
    light.shadow.normalBias = SHADOW_OFFSET * radius;
    light.shadow.bias = -SHADOW_OFFSET * 0.4;
    Object.assign(light.shadow.camera,
                  {left: -radius, right: radius, bottom: -radius, top: radius, near: radius, far: 3 * radius});
    return light;
}

/** @param {Preview} preview */
function makeCamera({ortho, fov, height, near, far, place}) {
    const camera = ortho ? new THREE.OrthographicCamera(0, 0, height / 2, -height / 2, near, far)
                         : new THREE.PerspectiveCamera(fov, 1, near / ROOM_TO_ZOOM, far * ROOM_TO_ZOOM);
    camera.applyMatrix4(new THREE.Matrix4().fromArray(place));
    return camera;
}

/**
 * Draws the character on a canvas, and again whenever it is dragged or changes its size.
 * @param {HTMLCanvasElement} canvas
 * @param {string} address of the GLB
 */
export async function show(canvas, address) {
    const gltf = await new GLTFLoader().loadAsync(address);
    const look = await dress(gltf);
    /** @type {Preview} */
    const preview = gltf.userData.toonbake.preview;
    pose(gltf.scene, preview);
    const scene = new THREE.Scene().add(gltf.scene, ...preview.suns.map(sun => makeSun(sun, preview)));
    const camera = makeCamera(preview);
    // With half floats, edges and blended parts are mixed in linear light.
    const renderer = new THREE.WebGLRenderer({canvas, antialias: true, alpha: true, stencil: true,
                                              outputBufferType: THREE.HalfFloatType});
    renderer.toneMapping = THREE.LinearToneMapping;
    renderer.setClearColor(new THREE.Color().fromArray(preview.background), preview.background[3]);
    renderer.shadowMap.enabled = true;

    function draw() {
        const aspect = canvas.clientWidth / canvas.clientHeight;
        const room = Math.max(1 / aspect, 1); // an upright screen must not cut off the arms
        const top = room * preview.height / 2;
        const slope = room * Math.tan(THREE.MathUtils.degToRad(preview.fov / 2));
        const fov = 2 * THREE.MathUtils.radToDeg(Math.atan(slope));
        Object.assign(camera, {aspect, fov, top, bottom: -top, left: -aspect * top, right: aspect * top});
        camera.updateProjectionMatrix();
        look.update(renderer, camera);
        renderer.render(scene, camera);
    }

    function fit() {
        renderer.setDrawingBufferSize(canvas.clientWidth, canvas.clientHeight, devicePixelRatio);
        draw();
    }

    const ahead = camera.getWorldDirection(new THREE.Vector3());
    const depth = new THREE.Vector3().fromArray(preview.centre).sub(camera.position).dot(ahead);
    const controls = new OrbitControls(camera, canvas);
    controls.target.copy(camera.position).addScaledVector(ahead, depth);
    controls.update();
    controls.addEventListener("change", draw);
    addEventListener("resize", fit);
    fit();
    return {scene, camera, renderer, look, draw};
}
