"""One tree for all facies beside scikit-learn's tree per facies, on the same FORCE 2020 inputs."""

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier

from lithozone.learning.trees.boosting import Boosting
from lithozone.logs.context import context_columns
from lithozone.logs.curve_choice import LITHOLOGY_CURVES, cleaned_logs
from lithozone.model import facies_at

from .facies_scores import basin
from .harness import Bench, measure

EVERY = 16  # samples


def run(bench: Bench) -> None:
    field, folds, _ = basin(bench)
    curves, tables = [curve for curve in LITHOLOGY_CURVES if curve != "DPHI"], []
    for name, beds in field.facies.groupby("well"):
        well = field.wells[name]
        columns = {column.name: column.values for column in context_columns(cleaned_logs(well, curves), well.step)}
        tables.append(pd.DataFrame({**columns, "facies": facies_at(beds, well.md), "blind": name in folds[0]})[::EVERY])
    table = pd.concat(tables).dropna(subset="facies")
    classes, blind = pd.factorize(table.pop("facies"))[0], table.pop("blind").to_numpy()
    inputs = table.to_numpy(np.float32)

    def ours() -> np.ndarray:
        trees = Boosting(rows=12_000, column_share=0.2).classes(
            inputs[~blind], np.eye(classes.max() + 1)[classes[~blind]]
        )
        return trees.predict(inputs[blind]).argmax(axis=1)

    def theirs() -> np.ndarray:
        model = HistGradientBoostingClassifier(l2_regularization=20, max_features=0.2, early_stopping=False)
        return model.fit(inputs[~blind], classes[~blind]).predict(inputs[blind])

    for name, timed in (("lithozone", measure(ours, 2)), ("scikit-learn", measure(theirs))):
        bench.record(
            name, rows=int((~blind).sum()), accuracy=np.mean(timed.result == classes[blind]), seconds=timed.seconds
        )
