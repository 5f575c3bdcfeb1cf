# Draws a square with the sample's face shading: white where it is lit, and black where it is not.
# A shot has "map", "size", "azimuth" in degrees, and "parameters" of the shader.
extends "errand.gd"


func answer(shot: Variant) -> Variant:
	var material := ShaderMaterial.new()
	material.shader = load("res://shaders/toon.gdshader")
	var parameters := {"shading": 1, "face_shadow": Color.BLACK, "face_map": load(shot.map)}
	for key: String in parameters.merged(shot.parameters):
		material.set_shader_parameter(key, parameters.merged(shot.parameters)[key])
	var square := MeshInstance3D.new()
	square.mesh = QuadMesh.new()
	square.material_override = material
	var sun := DirectionalLight3D.new()
	sun.rotation_degrees.y = shot.azimuth
	var stage := new_stage(shot.size)
	stage.add_child(square)
	stage.add_child(sun)
	frame(stage, Vector3.ZERO, Vector3.BACK, 1.0)
	return await photograph(stage)
