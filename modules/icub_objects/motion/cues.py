"""What the segmenter's network sees: a frame, its motion against the camera, and the past."""

from collections import deque

import cv2
import numpy as np

FINE_WH = (160, 120)
GRID_WH = (80, 60)
CHANNELS = 16
TEXTURE = 3  # the channel that holds local contrast

_LAGS = (4, 12)  # frames; slow motion shows only against older pictures
_COLOUR_BINS = 12 * 8 * 8
_PIXELS = np.dstack(np.meshgrid(*map(np.arange, GRID_WH))).astype(np.float32)
_SAMPLES = (slice(2, None, 5), slice(2, None, 5))
_GRID_TO_FINE = np.array([[2, 0, 0.5], [0, 2, 0.5], [0, 0, 1]])
_FINE_TO_GRID = np.linalg.inv(_GRID_TO_FINE)
_LEVELS = np.arange(256)
_LOG_SCALE = (np.log1p(_LEVELS / 3) / 2.5).astype(np.float32)
_CHROMA_BIN = np.digitize(_LEVELS - 128, [-28, -14, -5, 5, 12, 22, 40])
_COLOUR_TABLE = np.dstack([_LEVELS * 12 // 256 * 64, _CHROMA_BIN * 8, _CHROMA_BIN]).astype(np.int32)


def shrink(frame: np.ndarray) -> np.ndarray:
    """Bring an RGB frame of any size to FINE_WH, without aliasing."""
    double_wh = (2 * FINE_WH[0], 2 * FINE_WH[1])
    # Area averaging is fast only by whole factors, so the odd factor is left to a bilinear step.
    while frame.shape[1] >= 2 * double_wh[0] and frame.shape[0] >= 2 * double_wh[1]:
        frame = cv2.resize(frame, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    if frame.shape[1::-1] != double_wh:
        frame = cv2.resize(frame, double_wh)
    return halve(frame)


def halve(picture: np.ndarray) -> np.ndarray:
    return cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)


def median(values: np.ndarray) -> float:
    """NumPy's own takes several times as long on arrays this small."""
    return float(np.sort(values, axis=None)[values.size // 2])


def to_fine(homography: np.ndarray) -> np.ndarray:
    """The same motion, from grid cells to pixels of FINE_WH."""
    return _GRID_TO_FINE @ homography @ _FINE_TO_GRID


def unexplained_change(
    now: np.ndarray, before: np.ndarray, now_to_before: np.ndarray
) -> np.ndarray:
    """The difference that neither the camera's motion nor a change of exposure explains."""
    aligned = cv2.warpPerspective(
        before,
        now_to_before,
        now.shape[1::-1],
        dst=now.copy(),  # what has just come into view counts as unchanged
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_TRANSPARENT,
    )
    gain = median((now[::7, ::7] + np.float32(4)) / (aligned[::7, ::7] + np.float32(4)))
    return cv2.absdiff(now, cv2.convertScaleAbs(aligned, alpha=gain))


class Cues:
    """Turns a stream of frames into network inputs. Call `update`, then `remember`, on each."""

    def __init__(self) -> None:
        self._flow = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)
        self._flow.setFinestScale(0)
        self._flow.setCoarsestScale(2)
        self._grey_before: np.ndarray | None = None
        self._past: deque[tuple[np.ndarray, np.ndarray]] = deque(maxlen=max(_LAGS))
        # Carried along the flow: (drift x, drift y, energy) and (object, its average, person).
        self._motion = np.zeros((*GRID_WH[::-1], 3), np.float32)
        self._belief = np.zeros((*GRID_WH[::-1], 3), np.float32)
        self._colours = np.zeros(GRID_WH[::-1], np.int32)
        self._object_colours = np.zeros(_COLOUR_BINS)
        self._all_colours = np.zeros(_COLOUR_BINS)
        self.now_to_before = np.eye(3)
        """The camera's motion over the last frame, as a homography in grid cells."""

    def update(self, fine: np.ndarray) -> np.ndarray:
        """Take an RGB frame of FINE_WH and return the (CHANNELS, 60, 80) float32 input."""
        grey = cv2.cvtColor(fine, cv2.COLOR_RGB2GRAY)
        colour = halve(fine)
        grey_before = grey if self._grey_before is None else self._grey_before
        self._grey_before = grey
        texture = halve(cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)))

        source = _PIXELS + self._flow.calc(halve(grey), halve(grey_before), None)  # type: ignore[call-overload]
        camera = self.now_to_before = self._camera_motion(source, texture)
        residual = source - cv2.perspectiveTransform(_PIXELS, camera)
        speed_cells = cv2.magnitude(residual[..., 0], residual[..., 1])
        self._belief = cv2.remap(self._belief, source, None, cv2.INTER_LINEAR)  # type: ignore[call-overload]
        self._motion = cv2.remap(self._motion, source, None, cv2.INTER_LINEAR)  # type: ignore[call-overload]
        self._motion *= np.array([0.8, 0.8, 0.93], np.float32)
        self._motion[..., :2] += residual
        self._motion[..., 2] += 0.07 * np.minimum(speed_cells, 1)

        cues = np.empty((CHANNELS, *GRID_WH[::-1]), np.float32)
        cues[0:3] = colour.transpose(2, 0, 1) * np.float32(1 / 96) - 1.2
        cues[TEXTURE] = cv2.LUT(texture, _LOG_SCALE) - 0.8
        cues[4:6] = _squash(residual, 0.3).transpose(2, 0, 1)
        cues[6:8] = _squash(self._motion[..., :2], 1.0).transpose(2, 0, 1)
        cues[8] = _squash(self._motion[..., 2], 0.2)
        changed = unexplained_change(grey, grey_before, to_fine(camera))
        cues[9] = cv2.LUT(halve(changed), _LOG_SCALE)
        cues[10:12] = self._older_changes(colour, camera)
        cues[12:15] = self._belief.transpose(2, 0, 1) * 2
        bins = cv2.LUT(cv2.cvtColor(colour, cv2.COLOR_RGB2YCrCb), _COLOUR_TABLE)
        self._colours = bins[..., 0] + bins[..., 1] + bins[..., 2]
        cues[15] = 2 * np.sqrt(self._object_colours / (self._all_colours + 0.5))[self._colours]
        return cues

    def remember(self, shown: np.ndarray, person: np.ndarray) -> None:
        """Take this frame's (60, 80) probabilities of the shown object and of people."""
        self._belief[..., 0] = shown
        self._belief[..., 1] += 0.15 * (shown - self._belief[..., 1])
        self._belief[..., 2] = person
        self._object_colours += 0.08 * (self.colours(shown) - self._object_colours)
        self._all_colours += 0.08 * (self.colours(None) - self._all_colours)

    def colours(self, weights: np.ndarray | None) -> np.ndarray:
        """This frame's colour histogram, under (60, 80) weights."""
        flat = None if weights is None else weights.ravel()
        return np.bincount(self._colours.ravel(), flat, _COLOUR_BINS)

    def _camera_motion(self, source: np.ndarray, texture: np.ndarray) -> np.ndarray:
        textured = texture[_SAMPLES] > 4
        belief = self._belief[_SAMPLES]
        usable = textured & (belief[..., 0] + belief[..., 2] < 0.3)
        if usable.sum() < 40:
            # Too little texture to ask for: flat background keeps the flow of its surroundings.
            usable = belief[..., 0] + belief[..., 2] < 0.3
        if usable.sum() < 20:
            return np.eye(3)
        homography, _ = cv2.findHomography(
            _PIXELS[_SAMPLES][usable], source[_SAMPLES][usable], cv2.RANSAC, 0.15, maxIters=30
        )
        # No camera turns or zooms this much in one frame, so such a fit followed noise.
        if homography is None or np.abs(homography[:2, :2] - np.eye(2)).max() > 0.25:
            return np.eye(3)
        return homography

    def _older_changes(self, colour: np.ndarray, camera: np.ndarray) -> list[np.ndarray]:
        for _, now_to_then in self._past:
            now_to_then[:] = now_to_then @ camera
        changes = []
        for lag in _LAGS:
            then = self._past[-min(lag, len(self._past))] if self._past else (colour, np.eye(3))
            red, green, blue = cv2.split(unexplained_change(colour, *then))
            changes.append(cv2.LUT(cv2.max(red, cv2.max(green, blue)), _LOG_SCALE))
        self._past.append((colour, np.eye(3)))
        return changes


def _squash(values: np.ndarray, half_way: float) -> np.ndarray:
    return 2 * values / (np.abs(values) + half_way)
