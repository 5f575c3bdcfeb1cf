# Answers the path of an imported scene with what it holds, as held.py describes.
extends "errand.gd"

const ARRAYS := {
	"position": Mesh.ARRAY_VERTEX, "normal": Mesh.ARRAY_NORMAL, "tangent": Mesh.ARRAY_TANGENT,
	"color": Mesh.ARRAY_COLOR, "uv0": Mesh.ARRAY_TEX_UV, "uv1": Mesh.ARRAY_TEX_UV2,
	"custom0": Mesh.ARRAY_CUSTOM0, "custom1": Mesh.ARRAY_CUSTOM1, "custom2": Mesh.ARRAY_CUSTOM2,
}


func surface(arrays: Array) -> Dictionary:
	var found := {}
	var vertices: int = arrays[Mesh.ARRAY_VERTEX].size()
	for key: String in ARRAYS:
		if arrays[ARRAYS[key]]:
			var bytes: PackedByteArray = arrays[ARRAYS[key]].to_byte_array()
			found[key] = [bytes.size() / 4.0 / vertices, Marshalls.raw_to_base64(bytes)]
	if arrays[Mesh.ARRAY_INDEX]:
		found.indices = Marshalls.raw_to_base64(arrays[Mesh.ARRAY_INDEX].to_byte_array())
	return found


func answer(path: Variant) -> Variant:
	var packed := load(path) as PackedScene
	if not packed:
		return {"error": "it was not imported"}
	var scene := packed.instantiate()
	var found := {"bones": [], "shapes": [], "materials": [], "textures": [], "meshes": []}
	for skeleton: Skeleton3D in scene.find_children("*", "Skeleton3D"):
		found.bones += range(skeleton.get_bone_count()).map(skeleton.get_bone_name)
	for instance: MeshInstance3D in scene.find_children("*", "MeshInstance3D"):
		var mesh: ArrayMesh = instance.mesh
		var surfaces := []
		found.shapes += range(mesh.get_blend_shape_count()).map(mesh.get_blend_shape_name)
		for i in mesh.get_surface_count():
			var material := mesh.surface_get_material(i) as BaseMaterial3D
			found.materials.append(material.resource_name if material else "")
			if material and material.albedo_texture:
				var size := material.albedo_texture.get_size()
				found.textures.append([size.x, size.y])
			surfaces.append(surface(mesh.surface_get_arrays(i)))
		found.meshes.append(surfaces)
	scene.free()
	return found
