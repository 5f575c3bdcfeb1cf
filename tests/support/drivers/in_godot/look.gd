# Draws an exported scene as it is, or under one of the lights that a game has.
extends "errand.gd"


func answer(shot: Variant) -> Variant:
	var stage := new_stage(shot.size)
	stage.msaa_3d = Viewport.MSAA_4X
	var scene: Node3D = load(shot.scene).instantiate()
	stage.add_child(scene)
	for change: String in shot.get("with", []):
		call(change, scene)
	await process_frame
	return await photograph(stage)


func sky(scene: Node3D) -> void:
	var world := Environment.new()
	world.background_mode = Environment.BG_SKY
	world.sky = Sky.new()
	world.sky.sky_material = ProceduralSkyMaterial.new()
	world.sky.radiance_size = Sky.RADIANCE_SIZE_32
	world.tonemap_mode = Environment.TONE_MAPPER_FILMIC
	scene.get_node("World").environment = world


func roof(scene: Node3D) -> void:
	var sun: DirectionalLight3D = scene.get_node("Sun1")
	var slab := MeshInstance3D.new()
	slab.mesh = BoxMesh.new()
	slab.mesh.size = Vector3(4.0, 4.0, 0.1)
	slab.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_SHADOWS_ONLY
	slab.transform = sun.transform.translated(Vector3.UP + 2.0 * sun.basis.z)
	sun.directional_shadow_pancake_size = 20.0
	scene.add_child(slab)


func lamp_behind(scene: Node3D) -> void:
	_add_lamp(scene, Vector3(0.0, 1.5, -0.8))


func lamp_ahead(scene: Node3D) -> void:
	_add_lamp(scene, Vector3(0.0, 1.5, 1.0))


func night(scene: Node3D) -> void:
	var world := Environment.new()
	world.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	world.ambient_light_color = Color.WHITE
	world.ambient_light_energy = 0.25
	scene.get_node("World").environment = world
	scene.get_node("Sun1").visible = false


func _add_lamp(scene: Node3D, place: Vector3) -> void:
	var lamp := OmniLight3D.new()
	lamp.position = place
	lamp.light_energy = 3.0
	scene.add_child(lamp)
