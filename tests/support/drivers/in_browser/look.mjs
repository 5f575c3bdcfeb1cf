// Draws an exported character through its own preview.mjs, as it is or under a game's lights.
import * as THREE from "three";
import {encoded} from "./arrays.mjs";

function addLamp(scene, depth) {
    const lamp = new THREE.PointLight(0xffffff, 3 * Math.PI);
    lamp.position.set(0, 1.5, depth);
    scene.add(lamp);
}

const CHANGES = {
    sky({scene}) {
        scene.add(new THREE.HemisphereLight(0xb0d0ff, 0x605040, 2));
    },
    roof({scene}) {
        const sun = scene.getObjectByProperty("isDirectionalLight", true);
        const unseen = new THREE.MeshBasicMaterial({colorWrite: false, depthWrite: false});
        const slab = new THREE.Mesh(new THREE.BoxGeometry(4, 4, 0.01), unseen);
        slab.castShadow = true;
        slab.position.copy(sun.position);
        slab.lookAt(sun.target.position);
        sun.shadow.camera.near = -1;
        sun.shadow.camera.updateProjectionMatrix();
        scene.add(slab);
    },
    lamp_behind: ({scene}) => addLamp(scene, -0.8),
    lamp_ahead: ({scene}) => addLamp(scene, 1),
    night({scene}) {
        scene.getObjectByProperty("isDirectionalLight", true).visible = false;
        scene.add(new THREE.AmbientLight(0xffffff, 0.25 * Math.PI));
    },
};

export async function draw({folder, size, changes}) {
    const canvas = document.body.appendChild(document.createElement("canvas"));
    canvas.style.cssText = `width: ${size}px; height: ${size}px`;
    const shown = await (await import(`${folder}/preview.mjs`)).show(canvas, `${folder}/character.glb`);
    changes.forEach(change => CHANGES[change](shown));
    shown.draw();
    const gl = shown.renderer.getContext();
    const pixels = new Uint8Array(4 * size * size);
    gl.readPixels(0, 0, size, size, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    shown.look.dispose();
    shown.renderer.forceContextLoss();
    canvas.remove();
    return {size, pixels: encoded(pixels)};
}
