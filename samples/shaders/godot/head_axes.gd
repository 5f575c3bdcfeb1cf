# Tells a face material which way the head looks. Put it on a Node3D under the head's
# BoneAttachment3D, turned so that its +Z points out of the face and its +Y up.
@tool
extends Node3D

@export var face_material: ShaderMaterial


func _process(_delta: float) -> void:
	if face_material:
		var axes: Basis = global_transform.basis.orthonormalized()
		face_material.set_shader_parameter("world_head_forward", axes.z)
		face_material.set_shader_parameter("world_head_left", axes.x)
