"""The usual way to bake a face map, on OpenCV: face_baseline.py FOLDER MAP.

Each pair of masks gets two precise distance transforms and a blend. Prints nothing."""
import sys
from pathlib import Path

import cv2
import numpy as np


def main(folder, output):
    masks = [cv2.threshold(cv2.imread(str(path), cv2.IMREAD_GRAYSCALE), 127, 255,
                           cv2.THRESH_BINARY)[1] for path in sorted(Path(folder).glob("*.png"))]
    masks.sort(key=cv2.countNonZero, reverse=True)
    total = np.zeros(masks[0].shape, np.float32)
    for outer, inner in zip(masks, masks[1:]):
        come = cv2.distanceTransform(outer, cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
        to_go = cv2.distanceTransform(cv2.bitwise_not(inner), cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
        to_go += come
        to_go += 1e-6
        come /= to_go
        total += come
    total *= 65535 / (len(masks) - 1)
    cv2.imwrite(output, total.astype(np.uint16))


if __name__ == "__main__":
    main(*sys.argv[1:])
