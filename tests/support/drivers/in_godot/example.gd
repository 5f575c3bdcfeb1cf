# Draws a square that faces the camera with the example's shader, under a sun. A shot has "shader",
# "parameters", where a text is a texture's address and a list is a colour, the sun's "azimuth" in
# degrees, and "with": the changes to the scene.
extends "errand.gd"

const SIZE := 32
const SIDE := 0.2  # metres, as a face is
const ELEVATION := 30.0

var _stage: SubViewport
var _sun: DirectionalLight3D


func answer(shot: Variant) -> Variant:
	var material := ShaderMaterial.new()
	material.shader = load("res://shaders/%s.gdshader" % shot.shader)
	for key: String in shot.parameters:
		material.set_shader_parameter(key, _parameter(shot.parameters[key]))
	_stage = new_stage(SIZE)
	_add_mesh(_square(), Vector3.ZERO).material_override = material
	_sun = DirectionalLight3D.new()
	_sun.rotation_degrees = Vector3(-ELEVATION, shot.azimuth, 0.0)
	_stage.add_child(_sun)
	frame(_stage, Vector3.ZERO, Vector3.BACK, SIDE)
	for change: String in shot.with:
		call(change)
	return await photograph(_stage)


func _parameter(value: Variant) -> Variant:
	if value is Array:
		return Color(value[0], value[1], value[2], value[3])
	return load(value) if value is String else value


# Its second UV set is the first, mirrored.
func _square() -> Mesh:
	var quad := QuadMesh.new()
	quad.size = Vector2(SIDE, SIDE)
	var arrays := quad.get_mesh_arrays()
	var mirrored := Array(arrays[Mesh.ARRAY_TEX_UV]).map(func(uv): return Vector2(1.0 - uv.x, uv.y))
	arrays[Mesh.ARRAY_TEX_UV2] = PackedVector2Array(mirrored)
	var mesh := ArrayMesh.new()
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
	return mesh


func _add_mesh(mesh: Mesh, place: Vector3) -> MeshInstance3D:
	var instance := MeshInstance3D.new()
	instance.mesh = mesh
	instance.position = place
	_stage.add_child(instance)
	return instance


func _cast_shadow(size: Vector3, place: Vector3) -> void:
	var box := BoxMesh.new()
	box.size = size
	_add_mesh(box, place).cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_SHADOWS_ONLY
	_sun.shadow_enabled = true


func _add_lamp(place: Vector3) -> void:
	var lamp := OmniLight3D.new()
	lamp.position = place
	lamp.light_energy = 8.0
	_stage.add_child(lamp)


func roof() -> void:
	_cast_shadow(Vector3(20.0, 0.1, 20.0), Vector3(0.0, 1.0, 0.0))


func fringe() -> void:
	_cast_shadow(Vector3(0.6, 0.02, 0.3), Vector3(0.0, 0.12, 0.15))


func lamp_behind() -> void:
	_add_lamp(Vector3(0.0, 0.0, -1.0))


func lamp_ahead() -> void:
	_add_lamp(Vector3(0.0, 0.0, 1.0))


func second_sun() -> void:
	_stage.add_child(_sun.duplicate())


func filmic_sky() -> void:
	var world := WorldEnvironment.new()
	world.environment = Environment.new()
	world.environment.background_mode = Environment.BG_SKY
	world.environment.sky = Sky.new()
	world.environment.sky.sky_material = ProceduralSkyMaterial.new()
	world.environment.sky.radiance_size = Sky.RADIANCE_SIZE_32
	world.environment.tonemap_mode = Environment.TONE_MAPPER_FILMIC
	_stage.add_child(world)
