// Draws a VRM's exported face in unchanged three-vrm, from the front, under level lights.
import * as THREE from "three";
import {load, photograph} from "./three.mjs";

const surfaceOf = mesh => [mesh.material].flat()[0];

// The box of the vertices that are drawn, of which a primitive may hold many more.
function drawnBox(meshes) {
    const box = new THREE.Box3();
    const point = new THREE.Vector3();
    for (const mesh of meshes) {
        for (const vertex of mesh.geometry.index.array) {
            box.expandByPoint(mesh.localToWorld(mesh.getVertexPosition(vertex, point)));
        }
    }
    return box;
}

// The face alone, white where it is lit and black where it is not. Its shading is left as it is.
function showShadingAlone(meshes, faces) {
    for (const mesh of meshes) {
        mesh.visible = faces.includes(mesh);
        mesh.material = surfaceOf(mesh);
    }
    for (const {material} of faces) {
        Object.assign(material, {map: null, matcapTexture: null, needsUpdate: true});
        material.color.set(0xffffff);
        [material.shadeColorFactor, material.emissive, material.parametricRimColorFactor].forEach(color => color.set(0));
    }
}

// The face fills the share `fill` of the picture. `lights` has azimuths and elevations.
export async function sweep({address, size, fill, lights, turned, colored}) {
    const model = await load(address);
    model.rotation.y = turned ? Math.PI : 0;
    const sun = new THREE.DirectionalLight(0xffffff, Math.PI);
    const scene = new THREE.Scene().add(model, sun);
    scene.updateMatrixWorld();
    const meshes = model.getObjectsByProperty("isMesh", true);
    const faces = meshes.filter(mesh => surfaceOf(mesh).normalMap?.name.startsWith("toonbake_face"));
    if (!colored) {
        showShadingAlone(meshes, faces);
    }
    const box = drawnBox(faces);
    const extent = box.getSize(new THREE.Vector3());
    const half = Math.max(extent.x, extent.y) / 2 / fill;
    const camera = new THREE.OrthographicCamera(-half, half, half, -half, 0, 40 * half);
    box.getCenter(camera.position).z += 20 * half;
    const views = lights.map(([azimuth, elevation]) => {
        sun.position.setFromSphericalCoords(1, ...[90 - elevation, azimuth].map(THREE.MathUtils.degToRad));
        return photograph(scene, camera, size);
    });
    return {views};
}
