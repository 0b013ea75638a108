import numpy as np
import pytest
from sklearn.linear_model import Ridge

from icub_objects.learning import rls, snapshot
from icub_objects.learning.learner import Learner
from icub_objects.memory.store import Memory
from tests.builders import SIZE, vectors, views


def batch_weights(model, examples):
    rows = np.concatenate([examples[label] for label in model.classes]).astype(float)
    columns = np.repeat(range(len(model.classes)), [len(examples[c]) for c in model.classes])
    targets = np.diag(rls.class_weights(np.array(model.counts)))[columns]
    ridge = Ridge(alpha=model.lambda_, fit_intercept=False).fit(rows, targets)
    return ridge.coef_.reshape(-1, SIZE)


@pytest.mark.parametrize("seed", range(5))
def test_equals_batch_ridge_after_any_order_of_teaching_and_forgetting(seed):
    rng = np.random.default_rng(seed)
    model, lessons = rls.Rls([], SIZE, rng.choice(rls.LAMBDAS)), []
    for step in range(60):
        if len(lessons) > 1 and rng.random() < 0.4:
            model.remove(*lessons.pop(rng.integers(len(lessons))))
        else:
            label = int(rng.integers(6))
            lessons.append((label, vectors(label, rng.choice([1, 5, 90]), seed=step)))
            model.add(*lessons[-1])
        if step % 9 == 0:
            model.set_lambda(rng.choice(rls.LAMBDAS))
        examples = {c: np.concatenate([v for k, v in lessons if k == c]) for c, _ in lessons}
        assert set(model.classes) == set(examples)
        np.testing.assert_allclose(model.weights, batch_weights(model, examples), atol=1e-6)
        at_once = rls.solve([examples[c] for c in model.classes], model.lambda_)
        np.testing.assert_allclose(model.weights, at_once, atol=1e-6)


def test_rebalancing_lets_a_rare_class_win_its_own_pictures():
    common, asked = vectors(0, 400, spread=0.6), vectors(0, 200, spread=0.6, seed=1)
    shift = np.eye(SIZE, dtype=np.float32)[1] * 0.45
    model = rls.Rls({0: common, 1: vectors(0, 8, spread=0.6, seed=2) + shift}.items(), SIZE, 0.1)
    wins = [
        ((asked + shift) @ w.T).argmax(1).mean()
        for w in (model.weights / rls.class_weights(np.array(model.counts))[:, None], model.weights)
    ]
    assert wins[0] < 0.3 < 0.8 < wins[1]


def test_lambda_grows_with_the_noise():
    clean, noisy = ({k: vectors(k, 12, spread) for k in range(4)} for spread in (0.02, 4))
    assert rls.choose_lambda(clean) < rls.choose_lambda(noisy)


def test_a_reopened_memory_gives_the_weights_that_were_learned_live(tmp_path):
    with Memory(tmp_path) as memory:
        live = Learner(memory)
        live.load("f", SIZE, None)
        lessons = [live.teach(f"thing {k % 4}", views(k % 4, 5 + k, seed=k), "f") for k in range(7)]
        live.forget("Thing 1")
        live.drop_lesson(lessons[3])
        live.drop_lesson(lessons[4])
        live.rename("thing 2", "cup")
        live.tidy()
    with Memory(tmp_path) as memory:
        reopened = Learner(memory)
        reopened.load("f", SIZE, None)
    assert live.model.names == reopened.model.names == ["thing 0", "cup"]
    np.testing.assert_allclose(live.model.weights, reopened.model.weights, atol=1e-5)


def test_a_large_memory_opens_from_its_snapshot_and_never_from_a_stale_one(tmp_path, monkeypatch):
    monkeypatch.setattr("icub_objects.learning.snapshot.FEWEST_PICTURES", 2)
    monkeypatch.setattr("icub_objects.learning.learner._MOST_UNSAVED", 10)

    def opened(memory):
        read, original = [], memory.vectors
        memory.vectors = lambda size, of, *most: read.append(of) or original(size, of, *most)
        learner = Learner(memory)
        learner.load("f", SIZE, None)
        return learner, read

    with Memory(tmp_path) as memory:
        live, _ = opened(memory)
        for kind in range(3):
            live.teach(f"thing {kind}", views(kind, 6), "f")
        live.tidy()
        later = live.teach("thing 3", views(3, 6), "f")
    with Memory(tmp_path) as memory:
        reopened, read = opened(memory)
        assert read == [later]
        np.testing.assert_allclose(live.model.weights, reopened.model.weights, atol=1e-5)
        reopened.drop_picture(later, memory.lessons("thing 3")[0].pictures[0])
        reopened.merge("thing 0", "thing 1")
        reopened.forget("thing 2")
        kept = snapshot.read(memory)
        assert kept.rls.counts == [12, 5]
        assert opened(memory)[1] == []
    memory.snapshot_path.write_bytes(b"torn")
    with Memory(tmp_path) as memory:
        model = opened(memory)[0].model
    order = [reopened.model.names.index(name) for name in model.names]
    np.testing.assert_allclose(reopened.model.weights[order], model.weights, atol=1e-5)
