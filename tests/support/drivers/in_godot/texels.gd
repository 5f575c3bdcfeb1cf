# Answers the path of an imported texture with its texels, as RGBA floats in base64.
extends "errand.gd"


func answer(path: Variant) -> Variant:
	var image: Image = load(path).get_image()
	var mipmaps := image.has_mipmaps()
	image.clear_mipmaps()
	image.convert(Image.FORMAT_RGBAF)
	var texels := Marshalls.raw_to_base64(image.get_data())
	return {"width": image.get_width(), "mipmaps": mipmaps, "texels": texels}
