// Dresses a GLB from `toonbake export --to three` in its look. MIT licence.
//
//     const gltf = await new GLTFLoader().loadAsync("character.glb");
//     const look = await dress(gltf);
//     scene.add(gltf.scene);
//     look.update(renderer, camera);    before each renderer.render(scene, camera)
//
// Make the renderer with `stencil: true`, or the hair casts no shadow on the face.
import * as THREE from "three";

/**
 * @typedef {import("three/addons/loaders/GLTFLoader.js").GLTF} GLTF
 * @typedef {THREE.SkinnedMesh<THREE.BufferGeometry, THREE.Material>} Part
 * @typedef {{image: number, color: boolean, mipmaps: boolean, nearest: boolean, wrap: number[]}} MapUse
 * @typedef {{draw: string, blended: boolean, order: number, header: string}} Pass
 * @typedef {{name: string, outline: string | null, passes: Pass[], maps: Record<string, MapUse>,
 *            values: Record<string, number[]>}} MaterialRecord
 * @typedef {{shader: string, materials: MaterialRecord[],
 *            head: {bone: number, place: number[], radius: number}}} LookRecord
 * @typedef {Record<string, THREE.IUniform>} Uniforms
 */

const WRAPS = [THREE.RepeatWrapping, THREE.ClampToEdgeWrapping, THREE.MirroredRepeatWrapping];
const STENCIL_MARK = 116; // any value that a game is unlikely to use
const ATTRIBUTES = {toon_color: "color", toon_second_uv: "uv1", toon_data: "uv2"};
const UNSEEN = new THREE.MeshBasicMaterial({visible: false});
const TAPS = `
#define FROM_SOURCE(color) (color)
#define FROM_SOURCE_RGBA(color) (color)
#define TB_COLOR(map, at) texture(map, at)
#define TB_DATA(map, at) texture(map, at)
#define TB_TABLE(map, at) textureLod(map, at, 0.0)
#define TB_FIELD(map, at) textureLod(map, at, 0.0)
`;

/**
 * @param {GLTF} gltf
 * @param {MapUse} use
 */
async function loadMap(gltf, use) {
    const texture = await gltf.parser.loadImageSource(use.image, gltf.parser.textureLoader);
    const filter = use.nearest ? THREE.NearestFilter : THREE.LinearFilter;
    return Object.assign(texture.clone(), {
        colorSpace: use.color ? THREE.SRGBColorSpace : THREE.NoColorSpace,
        flipY: false,
        wrapS: WRAPS[use.wrap[0]],
        wrapT: WRAPS[use.wrap[1]],
        generateMipmaps: use.mipmaps,
        magFilter: filter,
        minFilter: use.mipmaps ? THREE.LinearMipmapLinearFilter : filter,
    });
}

/**
 * @param {GLTF} gltf
 * @param {MaterialRecord} record
 */
async function loadUniforms(gltf, record) {
    /** @type {Uniforms} */
    const uniforms = {};
    for (const [name, numbers] of Object.entries(record.values)) {
        uniforms[name] = {value: numbers.length === 1 ? numbers[0] : numbers};
    }
    await Promise.all(Object.entries(record.maps).map(async ([name, use]) => {
        uniforms[name] = {value: await loadMap(gltf, use)};
    }));
    return uniforms;
}

/**
 * @param {string} text
 * @param {Pass} pass
 * @param {Uniforms} uniforms
 * @param {THREE.Side} side
 */
function makeMaterial(text, pass, uniforms, side) {
    const material = new THREE.ShaderMaterial({
        vertexShader: `#define TOONBAKE_VERTEX_STAGE\n${text}`,
        fragmentShader: text,
        uniforms: {...THREE.UniformsUtils.merge([THREE.UniformsLib.lights, THREE.UniformsLib.fog]),
                   ...uniforms},
        lights: true,
        fog: true,
        toneMapped: false,
        side,
        shadowSide: THREE.DoubleSide,
        forceSinglePass: true,
        transparent: pass.blended,
        depthWrite: !pass.blended,
        colorWrite: pass.draw !== "HAIR_MARK",
        stencilWrite: pass.draw === "HAIR_MARK" || pass.draw === "HAIR_SHADOW",
        stencilRef: STENCIL_MARK,
        stencilFunc: pass.draw === "HAIR_SHADOW" ? THREE.EqualStencilFunc : THREE.AlwaysStencilFunc,
        stencilZPass: THREE.ReplaceStencilOp,
    });
    material.userData.draw = pass.draw;
    return material;
}

/**
 * Another draw of the same vertices, which follows the part's bones and shapes.
 * @param {Part} part
 */
function addCopy(part) {
    const copy = new THREE.SkinnedMesh(part.geometry, part.material);
    copy.bind(part.skeleton, part.bindMatrix);
    copy.morphTargetInfluences = part.morphTargetInfluences;
    part.add(copy);
    return copy;
}

/** A dressed character. */
export class Look {
    /** By material name, the uniforms that all of its passes share.
     * @type {Record<string, Uniforms>} */
    uniforms = {};
    /** @type {Part[]} */
    #draws = [];
    /** What each solid part is drawn with for its depth alone.
     * @type {Map<Part, THREE.Material>} */
    #solids = new Map();
    #depths = new THREE.WebGLRenderTarget(1, 1, {depthTexture: new THREE.DepthTexture(1, 1)});
    #shared = {
        head_place: {value: new THREE.Matrix4()},
        head_radius: {value: 0},
        viewport: {value: new THREE.Vector2(1, 1)},
        scene_depth: {value: this.#depths.depthTexture},
    };
    #root;
    #record;

    /**
     * @param {THREE.Object3D} root
     * @param {LookRecord} record
     */
    constructor(root, record) {
        this.#root = root;
        this.#record = record;
    }

    /**
     * Gives a primitive its passes, in place of the plain material that it was loaded with.
     * @param {Part} part
     * @param {MaterialRecord} record
     */
    wear(part, record) {
        const isOutline = part.material.name === record.outline;
        const passes = record.passes.filter(pass => (pass.draw === "OUTLINE") === isOutline);
        const uniforms = {...this.uniforms[record.name], ...this.#shared};
        const {side, name, alphaTest, transparent, map} = /** @type {THREE.MeshBasicMaterial} */ (part.material);
        const cut = {map, alphaTest: transparent ? 0.99 : alphaTest};
        for (const [own, loaded] of Object.entries(ATTRIBUTES)) {
            part.geometry.setAttribute(own, part.geometry.getAttribute(loaded));
        }
        passes.forEach((pass, number) => {
            const draw = number === 0 ? part : addCopy(part);
            draw.material = makeMaterial(TAPS + pass.header + this.#record.shader, pass, uniforms, side);
            draw.material.name = name;
            draw.renderOrder = pass.order;
            draw.receiveShadow = true;
            draw.frustumCulled = false;
            this.#draws.push(draw);
        });
        if (passes[0].draw === "SURFACE" && !passes[0].blended) {
            part.castShadow = true;
            Object.assign(part.material, cut); // three.js cuts the cast shadow by these
            this.#solids.set(part, new THREE.MeshBasicMaterial({...cut, side, colorWrite: false}));
        }
    }

    /**
     * Call it after posing the character and before each render, with the render target set.
     * @param {THREE.WebGLRenderer} renderer
     * @param {THREE.Camera} camera
     */
    update(renderer, camera) {
        const {head} = this.#record;
        const bone = this.#draws[0].skeleton.bones[head.bone];
        const target = renderer.getRenderTarget();
        bone.updateWorldMatrix(true, false);
        this.#shared.head_place.value.fromArray(head.place).premultiply(bone.matrixWorld);
        this.#shared.head_radius.value = head.radius * bone.matrixWorld.getMaxScaleOnAxis();
        if (target) {
            this.#shared.viewport.value.set(target.width, target.height);
        } else {
            renderer.getDrawingBufferSize(this.#shared.viewport.value);
        }
        const hasStencil = target ? target.stencilBuffer : renderer.getContextAttributes().stencil;
        for (const {material} of this.#draws) {
            material.visible = !material.stencilWrite || Boolean(hasStencil);
        }
        if (this.#draws.some(draw => draw.material.userData.draw === "DEPTH_TERMS")) {
            this.#drawDepths(renderer, camera);
            renderer.setRenderTarget(target);
        }
    }

    /**
     * @param {THREE.WebGLRenderer} renderer
     * @param {THREE.Camera} camera
     */
    #drawDepths(renderer, camera) {
        const worn = this.#draws.map(draw => draw.material);
        for (const draw of this.#draws) {
            draw.material = this.#solids.get(draw) ?? UNSEEN;
        }
        this.#depths.setSize(...this.#shared.viewport.value.toArray());
        renderer.setRenderTarget(this.#depths);
        renderer.clear();
        renderer.render(this.#root, camera);
        this.#draws.forEach((draw, number) => draw.material = worn[number]);
    }

    /** Frees what it made on the GPU. */
    dispose() {
        this.#depths.dispose();
        this.#draws.forEach(draw => draw.material.dispose());
        this.#solids.forEach(material => material.dispose());
        Object.values(this.uniforms).flatMap(Object.values).forEach(each => each.value.dispose?.());
    }
}

/**
 * Replaces the materials of a loaded model. Load the file again for a second character.
 * @param {GLTF} gltf
 */
export async function dress(gltf) {
    /** @type {LookRecord | undefined} */
    const record = gltf.userData.toonbake;
    if (!record) {
        throw new Error("This model has no look in it; make it with `toonbake export --to three`.");
    }
    const look = new Look(gltf.scene, record);
    const parts = /** @type {Part[]} */ (gltf.scene.getObjectsByProperty("isSkinnedMesh", true));
    await Promise.all(record.materials.map(async material => {
        look.uniforms[material.name] = await loadUniforms(gltf, material);
    }));
    for (const part of parts) {
        const worn = record.materials.find(({name, outline}) => [name, outline].includes(part.material.name));
        if (worn) {
            look.wear(part, worn);
        }
    }
    return look;
}
