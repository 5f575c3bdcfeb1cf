"""Drivers of real engines: `godot`, `blender` and `browser`. Each starts its engine once for a
whole batch of files, and its `load` gives what the engine holds as a `held.Model`."""
