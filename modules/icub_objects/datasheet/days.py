"""Teaching on one day and asking on another: figure 8, and table 1."""

import numpy as np

from icub_objects.datasheet import plots
from icub_objects.datasheet.study import Section, Study, Unsupported, accuracy, model_of, thinned
from icub_objects.datasheet.vectors import Vectors

_MOST_SESSIONS, _EXAMPLES = 6, 100
_TABLE_1 = {
    "day1": (67.7, 41.9, 37.2, 67.2, 53.5),
    "day2": (40.1, 67.8, 35.4, 66.8, 57.5),
    "day3": (62.0, 63.5, 66.4, 64.9, 64.2),
    "day4": (62.9, 64.1, 65.3, 67.1, 64.8),
    "all": (73.4, 71.0, 68.1, 68.9, 70.3),
}


def _sessions(study: Study) -> tuple[dict[str, Vectors], dict[str, Vectors], str]:
    """Training and test vectors of each session, for the objects that all of them have."""
    dataset, names, chosen = study.dataset, set(study.taught), list[str]()
    for session in dataset.sessions:
        both = [{take.name for take in dataset.part(session, role)} for role in ("train", "test")]
        if len(shared := names.intersection(*both)) >= 2 and len(chosen) < _MOST_SESSIONS:
            names, chosen = shared, [*chosen, session]
    if len(chosen) < 2:
        raise Unsupported("it needs two sessions or days that have at least two objects in common")
    taught, asked = (
        {s: source(thinned([t for t in dataset.part(s, role) if t.name in names])) for s in chosen}
        for source, role in ((study.teaching, "train"), (study.asking, "test"))
    )
    halves = "" if dataset.has_roles else " A session's first half trains, and its second tests."
    return taught, asked, f" {len(names)} objects.{halves}"


def _first(sessions: list[Vectors], counts: list[int]) -> Vectors:
    pairs = list(zip(sessions, counts, strict=False))
    return {
        name: np.concatenate([each[name][:count] for each, count in pairs]) for name in sessions[0]
    }


def _typical(session: Vectors) -> int:
    return int(np.median([len(pictures) for pictures in session.values()]))


def day_after_day(study: Study) -> Section:
    taught, asked, words = _sessions(study)
    *earlier, last = taught
    rows: list = []
    for start in study.progress(range(len(earlier)), "Day after day"):
        full: list[int] = []
        for session in earlier[start:]:
            count = _typical(taught[session])
            for some in sorted({-(-count * quarters // 4) for quarters in range(1, 5)}):
                model = model_of(_first([taught[s] for s in earlier[start:]], [*full, some]))
                rows.append(
                    (earlier[start], sum(full) + some, session, accuracy(model, asked[last]))
                )
            full.append(count)
    series = {
        f"From {s}": ([r[1] for r in rows if r[0] == s], [r[3] for r in rows if r[0] == s])
        for s in earlier
    }
    text = f"Examples are added session after session, and {last} is only asked about.{words}"
    if study.dataset.is_icubworld28:
        text += " Published: one day saturates near 65 %, and each new day gives a jump."
    header = ["First session", "Examples an object", "Latest session", "Accuracy"]
    return Section(text, header, rows, plots.curves(series, "Examples an object"))


def across_days(study: Study) -> Section:
    taught, asked, words = _sessions(study)
    count = min(_EXAMPLES, *map(_typical, taught.values()))
    shares = [len(part) for part in np.array_split(range(count), len(taught))]
    lessons = {session: _first([vectors], [count]) for session, vectors in taught.items()}
    lessons["all"] = _first(list(taught.values()), shares)
    rows: list = []
    for name, lesson in study.progress(lessons.items(), "Across days"):
        model = model_of(lesson)
        found = [accuracy(model, vectors) for vectors in asked.values()]
        rows.append((name, *found, np.mean(found)))
    if study.dataset.is_icubworld28:
        rows += [(f"{name}, published", *figures) for name, figures in _TABLE_1.items()]
    text = (
        f"Accuracy when taught from a row and asked about a column. Each row has the first {count}"
    )
    return Section(f"{text} examples of an object.{words}", ["Taught from", *asked, "Mean"], rows)
