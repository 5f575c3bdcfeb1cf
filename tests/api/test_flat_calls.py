"""The calls on a program's own arrays."""
import ctypes as c
import itertools

import numpy as np
import pytest

import library


def address(array):
    return None if array is None else c.c_void_p(array.ctypes.data)


def smooth(positions, indices, normals):
    log = c.create_string_buffer(1 << 16)  # a tb_log starts with its error
    status = library.load().tb_smooth_normals(
        None, address(positions), c.c_size_t(36), address(indices),
        c.c_size_t(36 if indices is None else len(indices)), address(normals), log)
    return status, log.value.decode()


def cube():
    """Twelve triangles that share no vertex."""
    corners = []
    for axis, side in itertools.product(range(3), (1, -1)):
        quad = [np.roll([side, u * side, v], axis) for u, v in [(-1, -1), (1, -1), (1, 1), (-1, 1)]]
        corners += [quad[i] for i in (0, 1, 2, 0, 2, 3)]
    return np.array(corners, np.float32), np.arange(36, dtype=np.uint32)


def test_a_cubes_directions_are_its_diagonals():
    positions, indices = cube()
    normals = np.zeros_like(positions)
    assert smooth(positions, indices, normals) == (0, "")
    assert np.allclose(normals, positions / np.sqrt(3), atol=1e-5)


def test_smoothing_checks_its_arguments():
    positions, indices = cube()
    normals = np.zeros_like(positions)
    for arguments in [(None, indices, normals), (positions, None, normals),
                      (positions, indices, None), (positions, indices[:35], normals),
                      (positions, indices[:0], normals), (positions, indices + 1, normals),
                      (positions * np.float32("nan"), indices, normals)]:
        status, error = smooth(*arguments)
        assert status in (2, 3) and error


def face_map(masks, angles=None):
    images = (library.Image * len(masks))(*[
        library.Image(64, 64, 1, 0, address(mask)) for mask in masks])
    result = library.Image()
    status = library.load().tb_face_map(None, images, c.c_size_t(len(masks)), address(angles), None,
                                        c.byref(result), None)
    if status != 0:
        return status, result.pixels
    codes = np.frombuffer(c.string_at(result.pixels, 64 * 64 * 2), np.uint16).reshape(64, 64)
    library.load().tb_image_free(c.byref(result))
    return status, codes / 65535


def lit_from(edge):
    return np.tile((np.arange(64) >= edge).astype(np.uint8) * 255, (64, 1))


@pytest.mark.parametrize("angles, inner", [(None, [45, 90, 135]),
                                           (np.array([0., 30, 60, 150, 180]), [30, 60, 150])])
def test_a_map_cut_at_a_masks_angle_gives_that_mask(angles, inner):
    status, values = face_map([lit_from(edge) for edge in (32, 0, 48, 16, 64)], angles)
    assert status == 0
    for edge, angle in zip((16, 32, 48), inner):
        assert np.array_equal(values > angle / 180, lit_from(edge) > 0)


def test_the_face_call_checks_its_arguments():
    assert face_map([lit_from(16)]) == (2, None)
    assert face_map([lit_from(16), None]) == (2, None)
    assert face_map([lit_from(16), lit_from(32)], np.array([0, float("nan")])) == (2, None)
    assert library.load().tb_face_map(None, None, c.c_size_t(3), None, None, None, None) == 2
