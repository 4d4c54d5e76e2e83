"""What the manual of version 0.1.0 showed still works from its documented place. For commands, see test_commands."""

import ast
import inspect
import tomllib
from importlib import import_module
from pathlib import Path

import pytest

import lithozone as lz
from lithozone.workflow.elastic_settings import CubeSettings

RELEASED = tomllib.loads(Path(__file__).with_name("released.toml").read_text(encoding="utf-8"))
NO_WELLS = lz.Field({})


def look_up(dotted):
    found = lz
    for name in dotted.split("."):
        if inspect.ismodule(found) and not hasattr(found, name):
            found = import_module(f"{found.__name__}.{name}")
        else:  # a dataclass's field with no default is no attribute of the class
            found = getattr(found, "__dataclass_fields__", {}).get(name) or getattr(found, name)
    return found


def typed(pair):
    return dict([pair.split("=")])


@pytest.mark.parametrize("shown", RELEASED["python"])
def test_a_python_name_is_there_and_takes_its_arguments(shown):
    found = look_up(shown.partition("(")[0])
    assert found is not None
    call = ast.parse(shown, mode="eval").body
    if isinstance(call, ast.Call):
        function = found.__init__ if inspect.isclass(found) else found  # an estimator's __new__ takes any keyword
        arguments = [found, *call.args] if inspect.isclass(found) else call.args
        inspect.signature(function).bind(*arguments, **{keyword.arg: None for keyword in call.keywords})


def test_every_method_takes_its_settings_as_typed():
    for task, make in (("tops", lz.tops.make_picker), ("facies", lz.facies.make_classifier)):
        for method, pairs in RELEASED["settings"][task].items():
            for pair in pairs:
                assert make(NO_WELLS, method, typed(pair)).method == method
    for pair in RELEASED["settings"]["explore"]:
        assert lz.facies.make_explorer(NO_WELLS, typed(pair)).given_settings().keys() == typed(pair).keys()
    for pair in RELEASED["settings"]["cubes"]:
        assert CubeSettings.of(NO_WELLS, {"ai": "ai.sgy", **typed(pair)}).inversion.ai


def test_every_format_is_still_offered():
    assert set(RELEASED["tops_formats"]) <= set(lz.io.TOPS_FORMATS)
    assert set(RELEASED["log_formats"]) <= set(lz.io.LOG_FORMATS)


def test_the_keys_of_the_settings_file_still_take_effect(my_field):
    (my_field / "lithozone.toml").write_text(RELEASED["field_settings"], encoding="utf-8")
    field = lz.read_field(my_field)
    assert (field.name, field.crs, field.synthetic) == ("North Field", "EPSG:23031", False)
    assert lz.tops.make_picker(field).method == "window-cnn"
    assert lz.facies.make_classifier(field).min_thickness == 0.5
    assert lz.logs.petrophysics(field).gr_shale == 130
    assert CubeSettings.of(field).model.ai_error == 0.04

    (my_field / "lithozone.toml").write_text('[use]\nfacies_curve = "ROCK"', encoding="utf-8")
    with pytest.raises(lz.InputError, match="names ROCK as the facies curve"):
        lz.read_field(my_field)


def test_the_tables_keep_their_columns(my_field):
    field = lz.read_field(my_field)
    validation = lz.tops.validate(field, lz.TopPicker(), folds=2)
    figures = {"found", "mae", "median", "hit_rate", "coverage80", "width80", "structure_mae", "nearest_well_mae"}
    assert figures <= set(validation.by_top)
    assert len(validation.importance)

    filler = lz.logs.CurveFiller(target="DTS").fit(field)
    assert {"DTS_FILLED", "DTS_LOW", "DTS_HIGH", "DTS_IS_FILLED"} <= set(filler.predict(field))
    assert filler.scores_

    picker = lz.load_model(Path(__file__).parents[1] / "tops" / "window-cnn-format-1.lzm")
    assert {"epoch", "validation_loss", "validation_accuracy"} <= set(picker.history_)
    flags = {"fits_thickness", "in_sequence", "final"}
    assert {"size", "zone", "match", "recurrence", *flags} <= set(next(picker.scan(field, ["SYN-08"])).windows)
