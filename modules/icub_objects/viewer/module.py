"""objectViewer."""

import secrets
import socket
import time
from collections import deque
from functools import partial
from itertools import count
from urllib.parse import quote

import cv2
import numpy as np
import yarp

from icub_objects.errors import UserError
from icub_objects.geometry.boxes import Box
from icub_objects.geometry.views import Answer, Sight, View
from icub_objects.ports import health
from icub_objects.ports.messages import unpack_sight
from icub_objects.ports.module import Module, yield_to_frames
from icub_objects.viewer import server
from icub_objects.viewer.drawing import annotate
from icub_objects.viewer.guard import is_loopback
from icub_objects.viewer.settings import ViewerSettings

_SILENCE_S, _TABLE_SILENCE_S = 1.0, 2.0
_PAGE_WIDTH_PX = 640


class ObjectViewer(Module[ViewerSettings]):
    def start(self) -> None:
        self._frames: deque[tuple[float, np.ndarray]] = deque(maxlen=10)
        self._sight, self._sight_time_s = Sight(), 0.0
        self._things: list[dict] = []
        self._caption = "", 0.0
        self._talk, self._line_numbers = deque[dict](maxlen=60), count(time.time_ns() // 10**6)
        self.listen("views:i", self._on_views)
        self.listen("img:i", self._on_frame)
        self.listen("table:i", self._on_table)
        self.listen("speech:i", self._on_speech)
        self.listen("heard:i", self._on_heard)
        host = self.settings.host
        token = self.settings.token or ("" if is_loopback(host) else secrets.token_urlsafe(16))
        app = server.application(self, token)
        port = self.resources.enter_context(server.serving(app, host, self.settings.http_port))
        name = socket.gethostname() if host == "0.0.0.0" else host
        self._address = f"http://{name}:{port}/" + (f"?token={quote(token, '')}" if token else "")
        print(f"The page is at {self._address}", flush=True)

    def _on_frame(self, frame: np.ndarray, stamp: yarp.Stamp) -> None:
        self._frames.append((stamp.getTime(), frame))
        if self.silent_s("views:i") > _SILENCE_S:
            self.send("img:o", stamp, partial(self._picture, captioned=True))

    def _on_views(self, message: list, stamp: yarp.Stamp) -> None:
        self._sight, self._sight_time_s = unpack_sight(message), stamp.getTime()
        if self._frames:
            self.send("img:o", stamp, partial(self._picture, captioned=True))

    def _on_table(self, message: list, _: yarp.Stamp) -> None:
        self._things = [dict(entries) for entries in message]

    def _on_speech(self, message: list, _: yarp.Stamp) -> None:
        self._caption = " ".join(map(str, message)), time.monotonic()
        self._note("robot", self._caption[0])

    def _on_heard(self, message: list, _: yarp.Stamp) -> None:
        text, verdict = map(str, message)
        if verdict != "own voice":
            self._note("heard", text, "" if verdict == "command" else verdict)

    def _note(self, who: str, text: str, remark: str = "") -> None:
        self._talk.append(
            {"id": next(self._line_numbers), "who": who, "text": text, "remark": remark}
        )

    def _table(self) -> list[dict]:
        fresh = self.silent_s("table:i") < _TABLE_SILENCE_S
        return [thing for thing in self._things if fresh and thing["seen"]]

    def _picture(self, captioned: bool, width_px: int = 0) -> np.ndarray:
        frames, (sentence, said_at) = list(self._frames), self._caption
        if self.silent_s("views:i") > _SILENCE_S:
            frame, sight, caption = frames[-1][1], Sight(), "Waiting for the classifier"
        else:
            # The box belongs on the frame that it was found in, which is not always the newest.
            sight, time_s = self._sight, self._sight_time_s
            frame = min(frames, key=lambda entry: abs(entry[0] - time_s))[1]
            recent = time.monotonic() - said_at < self.settings.caption_s
            caption = sentence if captioned and recent else ""
        table = [
            View(
                0,
                Box.from_xyxy(*t["box_px"]),
                frame,
                answer=Answer(t["name"], t["familiarity"], bool(t["name"])),
            )
            for t in self._table()
            if t["camera"] == "left"
        ]
        return annotate(frame, sight, caption, table, width_px)

    def picture_jpeg(self) -> bytes:
        yield_to_frames(10)
        if self.silent_s("img:i") > _SILENCE_S or not self._frames:
            raise UserError("No picture is coming from the camera.")
        picture = cv2.cvtColor(self._picture(False, _PAGE_WIDTH_PX), cv2.COLOR_RGB2BGR)
        return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 85])[1].tobytes()

    def state(self) -> dict:
        sight = self._sight if self.silent_s("views:i") < _SILENCE_S else Sight()
        view = sight.views[0] if sight.views else None
        return {
            "answer": view and view.answer and view.answer._asdict(),
            "rivals": view.rivals if view else [],
            "lesson": sight.lesson and sight.lesson._asdict(),
            "table": self._table(),
            "talk": list(self._talk),
        }

    def health(self) -> dict:
        statuses: dict[str, dict] = {}
        problems = [finding.text for finding in health.examine(None, statuses) if not finding.fine]
        shown = {
            name: {key: status[key] for key in ("rates_hz", "delays_ms")}
            for name, status in statuses.items()
        }
        return {"problems": problems, "modules": shown}

    def type_sentence(self, sentence: str) -> None:
        if not self.connected("sentences:o"):
            raise UserError("the teacher is not running, or not connected")
        self._note("typed", sentence)
        self.send("sentences:o", None, lambda: [sentence])

    def details(self) -> dict[str, object]:
        return {"page": self._address}
