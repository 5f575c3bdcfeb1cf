"""The usual script for a distance texture: line_baseline.py ART SDF."""
import sys

import cv2
import numpy as np

SPREAD = 8

paper = (cv2.imread(sys.argv[1], cv2.IMREAD_GRAYSCALE) >= 128).astype(np.uint8)
outside, inside = (cv2.distanceTransform(side, cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
                   for side in (paper, 1 - paper))
values = np.clip(0.5 + (outside - inside) / (2 * SPREAD), 0, 1)
cv2.imwrite(sys.argv[2], (values * 65535 + 0.5).astype(np.uint16))
