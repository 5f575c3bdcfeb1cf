# The base of every script that the driver runs. The request is a list, and `answer` is called with
# each of its items.
extends SceneTree

const FRAMES_TO_SETTLE := 3


func answer(_item: Variant) -> Variant:
	return null


func _initialize() -> void:
	await process_frame
	var files := OS.get_cmdline_user_args()
	var results := []
	for item: Variant in JSON.parse_string(FileAccess.get_file_as_string(files[0])):
		results.append(await answer(item))
	var renderer := RenderingServer.get_current_rendering_method()
	var text := JSON.stringify({"renderer": renderer, "results": results})
	FileAccess.open(files[1], FileAccess.WRITE).store_string(text)
	quit()


# An empty square world with a transparent background.
func new_stage(size: int) -> SubViewport:
	var stage := SubViewport.new()
	stage.size = Vector2i(size, size)
	stage.own_world_3d = true
	stage.transparent_bg = true
	stage.mesh_lod_threshold = 0.0
	stage.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	root.add_child(stage)
	return stage


# Adds an orthographic camera that sees a square of this side, from the direction `from`.
func frame(stage: SubViewport, centre: Vector3, from: Vector3, side: float) -> void:
	var camera := Camera3D.new()
	stage.add_child(camera)
	camera.set_orthogonal(side, side, 3.0 * side)
	camera.look_at_from_position(centre + from.normalized() * 2.0 * side, centre)


# Draws the stage, and frees it.
func photograph(stage: SubViewport) -> Dictionary:
	for i in FRAMES_TO_SETTLE:
		await RenderingServer.frame_post_draw
	var image := stage.get_texture().get_image()
	image.convert(Image.FORMAT_RGBA8)
	stage.queue_free()
	return {"size": image.get_width(), "pixels": Marshalls.raw_to_base64(image.get_data())}
