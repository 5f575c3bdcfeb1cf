# Dresses an exported character, and tells its materials where the head looks, how bright the suns
# are, and which tone curve to undo. It works in the editor too.
@tool
extends Node3D

## From the name of each of the model's materials to the one that takes its place.
@export var materials := {}
## Undo Reinhard, Filmic or ACES tone mapping on the character, so that its colours stay as painted.
@export var keep_colors := true

@export_group("Head")
@export var head_bone := ""
## On that bone: +Z out of the face, +Y up, and the origin in the middle of the head.
@export var head_place := Transform3D.IDENTITY
@export var head_radius := 0.1

@export_group("First pose")
## From a bone's name to its turn, in degrees about the model's X, then Y, then Z.
@export var turns := {}
## From a blend shape's name to its weight.
@export var shapes := {}

var _skeleton: Skeleton3D
var _meshes: Array[Node] = []
var _suns: Array[Node] = []
var _head_in_skeleton := Transform3D.IDENTITY
var _told := {}


func _ready() -> void:
	_skeleton = $Model.find_children("*", "Skeleton3D", true, false)[0]
	_meshes = $Model.find_children("*", "MeshInstance3D", true, false)
	_meshes.map(_dress)
	for bone_name: String in turns:
		_turn(_skeleton.find_bone(bone_name), turns[bone_name])
	# Only during this signal do the bones hold what modifiers, such as a look-at, have done.
	_skeleton.skeleton_updated.connect(_follow_head)
	_follow_head()


func _enter_tree() -> void:
	_suns = get_tree().root.find_children("*", "DirectionalLight3D", true, false)
	get_tree().node_added.connect(_notice)
	get_tree().node_removed.connect(_forget)


func _exit_tree() -> void:
	get_tree().node_added.disconnect(_notice)
	get_tree().node_removed.disconnect(_forget)


func _process(_delta: float) -> void:
	_tell_head()
	_tell_suns()
	_tell_tone_curve()


func _notice(node: Node) -> void:
	if node is DirectionalLight3D and node not in _suns:
		_suns.append(node)


func _forget(node: Node) -> void:
	_suns.erase(node)


func _dress(instance: MeshInstance3D) -> void:
	instance.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_DOUBLE_SIDED
	for surface in instance.mesh.get_surface_count():
		var own := instance.mesh.surface_get_material(surface)
		if own and own.resource_name in materials:
			instance.set_surface_override_material(surface, materials[own.resource_name])
	for shape_name: String in shapes:
		var shape := instance.find_blend_shape_by_name(shape_name.replace(":", "_"))
		if shape >= 0:
			instance.set_blend_shape_value(shape, shapes[shape_name])


func _turn(bone: int, degrees: Vector3) -> void:
	var axes := _skeleton.get_bone_global_rest(bone).basis
	var turn := axes.inverse() * Basis.from_euler(degrees * PI / 180.0, EULER_ORDER_ZYX) * axes
	var turned := _skeleton.get_bone_rest(bone).basis * turn
	_skeleton.set_bone_pose_rotation(bone, turned.get_rotation_quaternion())


func _tell(parameter: StringName, value: Variant) -> void:
	if _told.get(parameter) != value:
		_told[parameter] = value
		for instance: MeshInstance3D in _meshes:
			instance.set_instance_shader_parameter(parameter, value)


func _follow_head() -> void:
	_head_in_skeleton = _skeleton.get_bone_global_pose(_skeleton.find_bone(head_bone)) * head_place
	_tell_head()


func _tell_head() -> void:
	var head := _skeleton.global_transform * _head_in_skeleton
	var radius := head_radius * head.basis.y.length()
	_tell(&"world_head_forward", head.basis.z.normalized())
	_tell(&"world_head_left", head.basis.x.normalized())
	_tell(&"head_ball", Vector4(head.origin.x, head.origin.y, head.origin.z, radius))


func _shines_on_me(sun: DirectionalLight3D) -> bool:
	return (sun.is_visible_in_tree() and sun.get_world_3d() == get_world_3d()
			and sun.sky_mode != DirectionalLight3D.SKY_MODE_SKY_ONLY
			and sun.light_cull_mask & _meshes[0].layers != 0)


# The brightest sun casts the hair's shadow. Together they are never brighter than white.
func _tell_suns() -> void:
	var sum := Vector3.ZERO
	var brightest := 0.0
	var toward := Vector3.UP
	for sun: DirectionalLight3D in _suns.filter(_shines_on_me):
		var color := sun.light_color.srgb_to_linear() * sun.light_energy
		sum += Vector3(color.r, color.g, color.b)
		if color.v > brightest:
			brightest = color.v
			toward = sun.global_basis.z.normalized()
	var gain := 1.0 / maxf(sum[sum.max_axis_index()], 1.0)
	_tell(&"to_sun", toward)
	_tell(&"suns_together", Vector4(sum.x * gain, sum.y * gain, sum.z * gain, gain))


func _environment() -> Environment:
	var camera := get_viewport().get_camera_3d()
	if camera and camera.environment:
		return camera.environment
	var world := get_world_3d()
	return world.environment if world.environment else world.fallback_environment


# Each of these curves is one quadratic over another, scaled to reach 1 at the white.
func _tell_tone_curve() -> void:
	var environment := _environment() if keep_colors else null
	var white := maxf(environment.tonemap_white, 1.0) if environment else 1.0
	var top := Vector3(0.0, 1.0, 0.0)
	var bottom := Vector3(0.0, 0.0, 1.0)
	match environment.tonemap_mode if environment else Environment.TONE_MAPPER_LINEAR:
		Environment.TONE_MAPPER_REINHARDT:
			top = Vector3(1.0 / (white * white), 1.0, 0.0)
			bottom = Vector3(0.0, 1.0, 1.0)
		Environment.TONE_MAPPER_FILMIC:  # Hable's curve at twice the exposure, less its toe
			bottom = Vector3(0.88, 0.6, 0.06)
			top = Vector3(0.88, 0.06, 0.002) - bottom / 30.0
		Environment.TONE_MAPPER_ACES:  # Hill's fit at 1.8 times the exposure
			top = Vector3(1.8 * 1.8, 1.8 * 0.0245786, 0.0)
			bottom = Vector3(1.8 * 1.8 * 0.983729, 1.8 * 0.432951, 0.238081)
		_:
			white = 1.0
	var at_white := Vector3(white * white, white, 1.0)
	top *= bottom.dot(at_white) / top.dot(at_white)
	_tell(&"tone_top", Vector4(top.x, top.y, top.z, white))
	_tell(&"tone_bottom", bottom)
