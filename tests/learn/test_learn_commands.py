import json
from pathlib import Path

import polars as pl
import pytest

from chatview.store.bundle import read_bundle

LEARN = "learn calls.csv --labels labels.csv --target kind --folds 2 --no-leave-out"


@pytest.fixture
def run(command, call_tables):
    for table, name in zip(call_tables(16), ("calls.csv", "labels.csv"), strict=True):
        table.write_csv(name)
    return lambda line: command(*line.split())


def test_learn_prints_one_object_and_predictions_join_back_to_the_labels(run):
    status, out, _ = run(f"{LEARN} --leave-out -o kind.model --cases cases.csv --json")
    found = json.loads(out)
    assert (status, found["cases"], found["folds"], found["grouped_by"]) == (0, 16, 2, "speaker")
    assert (found["accuracy"], found["baseline_accuracy"]) == (1, 0.5)
    assert found["classes"] == {"business": 8, "personal": 8}
    labels = pl.read_csv("labels.csv").rows()
    assert pl.read_csv("cases.csv")["conversation", "truth"].rows() == labels
    _, out, err = run("predict calls.csv --model kind.model --json")
    assert [(row["conversation"], row["label"]) for row in map(json.loads, out.splitlines())] == labels
    assert "These labels are predictions" in err
    _, out, _ = run("predict calls.csv --model kind.model --json --speaker caller2")
    assert json.loads(out)["conversation"] == "call 1"


def test_the_readable_result_opens_with_a_failure_and_is_safe_for_a_terminal(run):
    labels = pl.read_csv("labels.csv")
    labels.with_columns(kind=pl.Series(["\x1b[31mred"] * 2 + ["blue"] * 2).gather([*range(4)] * 4)).write_csv(
        "labels.csv"
    )
    _, out, _ = run(f"{LEARN} --features words")
    assert out.startswith("The model does not beat the baseline")
    assert "red" in out
    assert "\x1b" not in out


def test_the_users_categories_travel_in_the_model(run):
    Path("own.dic").write_text(
        "%\n1\tmoney\n2\thome\n%\ninvoice\t1\nrefund*\t1\norder\t1\ndinner\t2\ngarden\t2\n"
    )
    _, out, _ = run(f"{LEARN} --features categories --categories own.dic -o kind.model --json")
    assert "money" in " ".join(each["feature"] for each in json.loads(out)["telling"])
    Path("own.dic").unlink()
    assert (
        json.loads(run("predict calls.csv --model kind.model --json")[1].splitlines()[0])["label"]
        == "business"
    )


@pytest.mark.parametrize("output", ["-o labels.csv", "-o calls.csv", "--cases labels.csv"])
def test_no_input_is_overwritten(run, output):
    status, _, err = run(f"{LEARN} {output}")
    assert (status, "is an input" in err) == (2, True)


def test_nothing_pseudonymised_holds_a_name_though_the_labels_do(run):
    people = "Marisol Thaddeus Ingeborg Kwabena Oriana Leopold".split()
    rows = [
        (f"{name} calls", name, f"Ask {people[n % 2]} about the {'roof' if n % 2 else 'van'}. " * 8)
        for n, name in enumerate(people)
    ]
    pl.DataFrame(rows, ["conversation", "speaker", "text"], orient="row").write_csv("calls.csv")
    pl.DataFrame({"speaker": [*people, "Zebulon"], "kind": [*people[:2] * 3, "Marisol"]}).write_csv(
        "labels.csv"
    )
    status, *texts = run(f"{LEARN} --pseudonymise -o hidden.model --cases cases.csv")
    assert (status, "roof" in texts[0], "1 label matching no speaker" in texts[0]) == (0, True, True)
    texts += [
        str(v.rows() if isinstance(v, pl.DataFrame) else v)
        for v in read_bundle(Path("hidden.model")).values()
    ]
    run(f"{LEARN} --features words -o open.model")
    _, out, err = run("predict calls.csv --model open.model --pseudonymise --json")
    assert [json.loads(line)["label"] for line in out.splitlines()] == ["Person 1", "Person 2"] * 3
    written = " ".join([*texts, out, err, Path("cases.csv").read_text()]).lower()
    assert [name for name in (*people, "Zebulon") if name.lower()[:4] in written] == []
