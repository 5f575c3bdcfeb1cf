# Makes outline.gdshader right whatever the model's format and the renderer. Add a Node with this
# script as a child of the character. Call `set_up` again after changing its materials.
@tool
extends Node

const OUTLINE := preload("outline.gdshader")
const IN_COLOR := 0
const IN_UV2 := 1

# When the Compatibility renderer of Godot 4.6 skins a mesh or blends its shapes, it does not read
# the tangents. Every vertex gets this one, turned by its bones. So for that renderer a copy of the
# mesh is made, which has the directions in CUSTOM3, relative to this tangent and the normal.
const FIXED_TANGENT := Vector3(2, 0, -3)
const HAS_DIRECTION := 2.0  # in CUSTOM3.w, which is 0 or 1 where there is no CUSTOM3
const CUSTOM3_IN_FLOATS := Mesh.ARRAY_CUSTOM_RGBA_FLOAT << Mesh.ARRAY_FORMAT_CUSTOM3_SHIFT

# Godot cuts a colour down to a byte, so one that it has given out may go back in one code lower.
const BYTE_MARGIN := Color(0.25, 0.25, 0.25, 0.25) / 255.0

# By their originals, so that all instances of a character share them.
static var _copies := {}


func _ready() -> void:
	set_up()


func set_up() -> void:
	for instance: MeshInstance3D in get_parent().find_children("*", "MeshInstance3D", true, false):
		var mesh := instance.mesh as ArrayMesh
		if not mesh or mesh in _copies.values():
			continue
		var stores: Array[int] = []
		for surface in mesh.get_surface_count():
			var outline := _outline_of(instance, surface)
			stores.append(_store_of(outline))
			if outline and _is_from_fbx(mesh):
				outline.set_shader_parameter("from_fbx", true)
		if _loses_tangents(instance) and (IN_COLOR in stores or IN_UV2 in stores):
			_use_copy(instance, stores)


static func _is_from_fbx(mesh: Mesh) -> bool:
	return mesh.resource_path.get_slice("::", 0).get_extension().to_lower() == "fbx"


static func _outline_of(instance: MeshInstance3D, surface: int) -> ShaderMaterial:
	for material: Material in [instance.get_active_material(surface), instance.material_overlay]:
		while material:
			if material is ShaderMaterial and material.shader == OUTLINE:
				return material
			material = material.next_pass
	return null


# -1 for a surface with no outline.
static func _store_of(outline: ShaderMaterial) -> int:
	if not outline:
		return -1
	var store: Variant = outline.get_shader_parameter("store")
	return IN_COLOR if store == null else store


# The editor would save a copy into the scene, so it is left with the original.
static func _loses_tangents(instance: MeshInstance3D) -> bool:
	var deforms := instance.skin != null or instance.get_blend_shape_count() > 0
	var is_compatibility := RenderingServer.get_current_rendering_method() == "gl_compatibility"
	return deforms and is_compatibility and not Engine.is_editor_hint()


static func _use_copy(instance: MeshInstance3D, stores: Array[int]) -> void:
	var key := [instance.mesh, stores]
	if not _copies.has(key):
		_copies[key] = _copy_of(instance.mesh, stores)
	var weights := range(instance.get_blend_shape_count()).map(instance.get_blend_shape_value)
	instance.mesh = _copies[key]
	for shape in weights.size():
		instance.set_blend_shape_value(shape, weights[shape])


static func _copy_of(mesh: ArrayMesh, stores: Array[int]) -> ArrayMesh:
	var copy := ArrayMesh.new()
	copy.blend_shape_mode = mesh.blend_shape_mode
	for shape in mesh.get_blend_shape_count():
		copy.add_blend_shape(mesh.get_blend_shape_name(shape))
	for surface in mesh.get_surface_count():
		var arrays := mesh.surface_get_arrays(surface)
		var shapes := mesh.surface_get_blend_shape_arrays(surface)
		var format := mesh.surface_get_format(surface)
		var vectors := _stored_vectors(arrays, stores[surface], _is_from_fbx(mesh))
		if vectors and arrays[Mesh.ARRAY_TANGENT]:
			arrays[Mesh.ARRAY_CUSTOM3] = _in_fixed_frame(arrays, vectors)
			format |= CUSTOM3_IN_FLOATS
			([arrays] + shapes).map(_fix_tangents)
		if arrays[Mesh.ARRAY_COLOR]:
			var colors := Array(arrays[Mesh.ARRAY_COLOR]).map(func(color): return color + BYTE_MARGIN)
			arrays[Mesh.ARRAY_COLOR] = PackedColorArray(colors)
		copy.add_surface_from_arrays(mesh.surface_get_primitive_type(surface), arrays, shapes, {}, format)
		copy.surface_set_name(surface, mesh.surface_get_name(surface))
		copy.surface_set_material(surface, mesh.surface_get_material(surface))
	return copy


# In tangent space, as outline.gdshader reads them.
static func _stored_vectors(arrays: Array, store: int, from_fbx: bool) -> PackedVector3Array:
	var vectors := PackedVector3Array()
	if store == IN_COLOR and arrays[Mesh.ARRAY_COLOR]:
		for color: Color in arrays[Mesh.ARRAY_COLOR]:
			vectors.append(Vector3(color.r, color.g, color.b) * 2.0 - Vector3.ONE)
	elif store == IN_UV2 and arrays[Mesh.ARRAY_TEX_UV2]:
		for uv: Vector2 in arrays[Mesh.ARRAY_TEX_UV2]:
			vectors.append(Vector3.octahedron_decode(Vector2(uv.x, 1.0 - uv.y if from_fbx else uv.y)))
	return vectors


static func _in_fixed_frame(arrays: Array, vectors: PackedVector3Array) -> PackedFloat32Array:
	var normals: PackedVector3Array = arrays[Mesh.ARRAY_NORMAL]
	var tangents: PackedFloat32Array = arrays[Mesh.ARRAY_TANGENT]
	var result := PackedFloat32Array()
	for i in vectors.size():
		var normal := normals[i]
		var tangent := Vector3(tangents[4 * i], tangents[4 * i + 1], tangents[4 * i + 2])
		var binormal := normal.cross(tangent) * tangents[4 * i + 3]
		var outward := Basis(tangent, binormal, normal) * vectors[i]
		var across := normal.cross(FIXED_TANGENT).normalized()
		result.append_array([outward.dot(across.cross(normal)), outward.dot(across), outward.dot(normal),
				HAS_DIRECTION])
	return result


# So that the lines stay right in a Godot that does read the tangents.
static func _fix_tangents(arrays: Array) -> void:
	var fixed := FIXED_TANGENT.normalized()
	var tangents := PackedFloat32Array([fixed.x, fixed.y, fixed.z, 1.0])
	var count: int = 4 * arrays[Mesh.ARRAY_VERTEX].size()
	while tangents.size() < count:
		tangents += tangents
	arrays[Mesh.ARRAY_TANGENT] = tangents.slice(0, count)
