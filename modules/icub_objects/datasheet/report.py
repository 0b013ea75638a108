"""Running the experiments, and writing the page and the tables."""

import base64
import io
from pathlib import Path

import jinja2
import numpy as np
from PIL import Image

from icub_objects.datasheet import comparisons, days, mistakes, scaling
from icub_objects.datasheet.study import MOST_FRAMES, Section, Study, Unsupported
from icub_objects.files import replacing
from icub_objects.formats.tables import write_csv

EXPERIMENTS = {
    "capacity": ("How many objects (table 3)", scaling.capacity),
    "subsets": ("Accuracy by number of objects (figure 4)", scaling.distribution),
    "confidence": ("Guaranteed accuracy (figure 5)", scaling.confidence),
    "filter": ("The temporal filter (figure 6)", scaling.temporal),
    "examples": ("Examples an object (figure 7)", scaling.examples),
    "incremental": ("Day after day (figure 8)", days.day_after_day),
    "days": ("Across days (table 1)", days.across_days),
    "crops": ("Crops (table 2)", comparisons.crops),
    "features": ("Features (table 4)", comparisons.features),
    "refusals": ("Untaught objects", mistakes.refusals),
    "confusions": ("Confused objects", mistakes.confusions),
}


def write_datasheet(study: Study, folder: Path) -> str:
    """Write datasheet.html and a CSV file for each experiment. Returns the answer."""
    sections: dict[str, Section | str] = {}
    for key, (_, experiment) in EXPERIMENTS.items():
        try:
            section = sections[key] = experiment(study)
            write_csv(
                folder / f"{key}.csv",
                section.header,
                ([_cell(c) for c in row] for row in section.rows),
            )
        except Unsupported as reason:
            sections[key] = str(reason)
            (folder / f"{key}.csv").unlink(missing_ok=True)
    templates = jinja2.Environment(loader=jinja2.PackageLoader(__package__, ""), autoescape=True)
    templates.filters |= {"cell": _cell, "thumbnail": _thumbnail}
    answer = scaling.answer(study)
    page = templates.get_template("page.html").render(
        study=study,
        answer=answer,
        sections=[(key, EXPERIMENTS[key][0], section) for key, section in sections.items()],
        counts=[sum(len(take.frames) for take in takes) for takes in study.split[:2]],
        most_frames=MOST_FRAMES,
    )
    with replacing(folder / "datasheet.html") as scratch:
        scratch.write_text(page, "utf-8", "replace")
    return answer


def _cell(value: object) -> object:
    return round(float(value), 2) if isinstance(value, float | np.floating) else value


def _thumbnail(picture: np.ndarray) -> str:
    image, file = Image.fromarray(picture), io.BytesIO()
    image.thumbnail((96, 96))
    image.save(file, "JPEG", quality=88)
    return f"data:image/jpeg;base64,{base64.b64encode(file.getvalue()).decode()}"
