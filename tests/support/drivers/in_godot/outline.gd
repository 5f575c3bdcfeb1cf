# Draws a posed character in white with the sample's outline in black. A shot has "scene", "store",
# "size" and "pixels", and "set_up" unless outline_setup.gd is to be left out.
extends "errand.gd"

const BEND := 0.12  # radians at every bone
const SHAPE_WEIGHT := 0.3


func pose(scene: Node) -> void:
	var turn := Quaternion(Vector3(1, 2, 3).normalized(), BEND)
	for skeleton: Skeleton3D in scene.find_children("*", "Skeleton3D"):
		for bone in skeleton.get_bone_count():
			var lean := turn if bone % 2 else turn.inverse()
			skeleton.set_bone_pose_rotation(bone, skeleton.get_bone_pose_rotation(bone) * lean)
	for instance: MeshInstance3D in scene.find_children("*", "MeshInstance3D"):
		if instance.get_blend_shape_count() > 0:
			instance.set_blend_shape_value(0, SHAPE_WEIGHT)


func outlined_white(shot: Dictionary) -> Material:
	var outline := ShaderMaterial.new()
	outline.shader = load("res://shaders/outline.gdshader")
	outline.set_shader_parameter("store", int(shot.store))
	outline.set_shader_parameter("line_pixels", shot.pixels)
	outline.set_shader_parameter("line_tint", Color.BLACK)
	var white := StandardMaterial3D.new()
	white.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	white.next_pass = outline
	return white


func answer(shot: Variant) -> Variant:
	var stage := new_stage(shot.size)
	var scene: Node = load(shot.scene).instantiate()
	var material := outlined_white(shot)
	var box := AABB()
	stage.add_child(scene)
	for instance: MeshInstance3D in scene.find_children("*", "MeshInstance3D"):
		var own := instance.global_transform * instance.get_aabb()
		box = box.merge(own) if box.has_volume() else own
		instance.material_override = material
	pose(scene)
	if shot.set_up:
		scene.add_child(load("res://shaders/outline_setup.gd").new())
	frame(stage, box.get_center(), Vector3(0.5, 0.3, 1.0), 1.05 * box.size.length())
	return await photograph(stage)
