"""What a log's columns mean: which is depth, in what unit, and which curve is which."""

import numpy as np
import pytest
from io_files import converted, field_of, las, said
from numpy.testing import assert_allclose

import lithozone as lz

GR = [50, 70, 40, 90, 60]
MD = [1000, 1000.5, 1001, 1001.5, 1002]


def file_with(curves, columns, labels="", start="STRT.M 1000 :\nSTOP.M 1002 :"):
    rows = "\n".join(" ".join(map(str, row)) for row in zip(*columns, strict=True))
    listed = "\n".join(curve if ":" in curve else f"{curve} :" for curve in curves)
    return f"~V\nVERS. 2.0 :\n~W\n{start}\nNULL. -999.25 :\nWELL. A :\n~C\n{listed}\n~A {labels}\n{rows}\n"


@pytest.mark.parametrize(
    ("curves", "columns", "labels"),
    [
        (["GR.GAPI", "DEPT.M"], [GR, MD], ""),
        (["GR.GAPI", "DEPT.M"], [MD, GR], ""),
        (["GR.GAPI", "DEPT.M"], [MD, GR], "DEPTH GR"),
        (["CALI.IN", "GR.GAPI", "MD.M"], [MD, [8, 9, 8, 9, 8], GR], ""),
        (["CALI.IN", "GR.GAPI", "MD.M"], [[8, 8.1, 8.2, 8.3, 8.4], GR, MD], ""),
        (["TVD.M", "MD.M", "GR.GAPI"], [[900, 900.4, 900.8, 901.2, 901.6], MD, GR], ""),
        (["DEPT.M : TVD", "MD.M", "GR.GAPI"], [[900, 900.4, 900.8, 901.2, 901.6], MD, GR], ""),
        (["INDEX.", "DEPTH.M", "GR.GAPI"], [[1, 2, 3, 4, 5], MD, GR], ""),
        (["DEPT.M : Measured depth, not TVD", "GR.GAPI"], [MD, GR], ""),
    ],
)
@pytest.mark.parametrize("only", [None, ["A"]])
def test_depth_is_found_wherever_it_is(tmp_path, curves, columns, labels, only):
    well = field_of(tmp_path, {"logs/A.las": file_with(curves, columns, labels)}, wells=only).wells["A"]
    assert_allclose([well.md, well.curves["GR"]], [MD, GR])


@pytest.mark.parametrize(
    ("curves", "columns", "message"),
    [
        (["DEPT.M", "GR.GAPI"], [GR, MD], "column of GR runs from STRT to STOP"),
        (["CALI.IN", "GR.GAPI"], [MD, GR], "CALI, is not a depth"),
        (["GR.GAPI", "DEPT.M"], [[10, 20, 30, 40, 50], [7, 8, 9, 10, 11]], "do not show its column"),
        (["TIME.S", "DEPT.M", "GR.GAPI"], [[1, 2, 3, 4, 5], MD, GR], "by time"),
        (["DEPT.M : TVDSS", "GR.GAPI"], [MD, GR], "vertical"),
        (["DEPTH.M : 1 True Vertical Depth", "GR.GAPI"], [MD, GR], "vertical"),
        (["DEPT_TVDRKB.M", "GR.GAPI"], [MD, GR], "vertical"),
        (["DEPT.M", "GR.GAPI"], [np.round(np.array(MD) / 0.3048, 2), GR], "fits STRT and STOP only as ft"),
    ],
)
def test_a_doubtful_index_is_refused(tmp_path, curves, columns, message):
    with pytest.raises(lz.InputError, match=message):
        converted(tmp_path, "a.las", file_with(curves, columns))


@pytest.mark.parametrize("index", ["DEPT.FT", "DEPT."])
def test_a_header_in_metres_over_data_in_feet(tmp_path, index):
    field = field_of(tmp_path, {"logs/a.las": file_with([index, "GR.GAPI"], [np.array(MD) / 0.3048, GR])})
    assert_allclose(field.wells["A"].md, MD)
    assert said(field, "depth unit inferred") and not said(field, "depths differ from header")


@pytest.mark.parametrize(
    ("start", "stop", "expected"),
    [
        (1000, 1002, []),
        (1002, 1000, []),
        (-999.25, -999.25, []),
        (0, 0, []),
        (900, 1002, [("depths differ from header", "note")]),
        (975, 977, [("depths differ from header", "warning")]),
        (1000, 1100, [("truncated log", "warning")]),
    ],
)
def test_start_and_stop_are_a_check(tmp_path, start, stop, expected):
    text = file_with(["DEPT.M", "GR.GAPI"], [MD, GR], start=f"STRT.M {start} :\nSTOP.M {stop} :")
    assert [(finding.kind, finding.severity) for finding in converted(tmp_path, "a.las", text).findings] == expected


@pytest.mark.parametrize(
    ("curve", "scale", "name"),
    [
        ("GAM(NAT).API-GR", 1, "GR"),
        ("XYZ.GAPI : Natural gamma ray", 1, "GR"),
        ("GRAFM.GAPI : Gamma Ray - Apparent, corrected for mud", 1, "GR"),
        ("RHOB_ADN.G/C3", 0.04, "RHOB"),
        ("TNPH_CDN.V/V", 0.004, "NPHI"),
        ("RES(16N).OHM-M", 1, "RSHA"),
        ("IDID.OHMM : Deep induction", 1, "RDEP"),
        ("GRMAX.GAPI", 1, "GRMAX"),
        ("GR_SHALE.GAPI", 1, "GR_SHALE"),
        ("GR_FILLED.GAPI", 1, "GR_FILLED"),
        ("RES(FL).OHM-M", 1, "RES(FL)"),
        ("RHO_MA.G/CC", 0.04, "RHO_MA"),
        ("RHOM.G/CC : 4 Matrix density", 0.04, "RHOM"),
        ("RM.OHMM : Mud resistivity", 1, "RM"),
        ("RM.OHMM : Medium resistivity", 1, "RMED"),
        ("DT_ST.US/F", 3, "DT_ST"),
        ("DCAL.IN : Differential caliper", 0.1, "DCAL"),
        ("COND.MS/M : Fluid conductivity", 1, "COND"),
        ("NEUT.API", 0.4, "NEUT"),
        ("NEUT.SNU", 0.4, "NEUT"),
        ("NEUTRON. : Neutron counts", 0.4, "NEUTRON"),
        ("NEUT.%", 0.4, "NPHI"),
    ],
)
def test_a_curve_is_recognised_by_its_unit_and_its_words(tmp_path, curve, scale, name):
    text = file_with(["DEPT.M", curve], [MD, np.array(GR) * scale])
    assert converted(tmp_path, "a.las", text).table.columns[3:].tolist() == [name]


@pytest.mark.parametrize("values", [150, [150] * 30 + [140] * 31], ids=["constant", "zoned"])
def test_a_parameter_is_not_a_gamma_ray(tmp_path, values):
    read = converted(tmp_path, "a.las", las(base=1030, curves={"GR100.GAPI": values}))
    assert read.table.columns[3:].tolist() == ["GR100"] and not read.findings


def test_a_constant_loses_to_a_live_curve(tmp_path):
    read = converted(tmp_path, "a.las", las(curves={"GR.GAPI": 150, "ARC_GR.GAPI": GR}))
    assert read.table["GR"].tolist() == GR


def test_an_unknown_curve_is_reported_only_where_it_would_be_missed(tmp_path):
    assert 'RDEP = "R7"' in said(converted(tmp_path, "a.las", las(curves={"R7.OHMM": GR})), "unknown curve")
    assert not converted(tmp_path, "a.las", las(curves={"R7.OHMM": GR, "ILD.OHMM": GR})).findings


def test_an_alias_can_keep_a_curve_under_its_own_name(tmp_path):
    files = {"logs/a.las": las(curves={"GR_CDR.GAPI": GR}), "lithozone.toml": '[aliases]\nGR_CDR = "GR_CDR"'}
    assert list(field_of(tmp_path, files).wells["W-1"].curves) == ["GR_CDR"]


@pytest.mark.parametrize("definition", ["~Curve", "~Curve_Information", "~Log_Definition"])
@pytest.mark.parametrize("data", ["~ASCII", "~A", "~Log_Data", "~Ascii | Curve"])
def test_log_data_belongs_to_the_log_curves_whatever_lies_between(tmp_path, definition, data):
    core = "~Core_Definition\nCORT.M :\nPERM.MD :\n~Core_Data\n1000 5\n"
    text = las(version="3.0", curves={"GR.GAPI": GR}).replace("~Curve", definition).replace("~A\n", f"{core}{data}\n")
    assert converted(tmp_path, "a.las", text).table["GR"].tolist() == GR


def test_a_refused_section_names_its_own_line(tmp_path):
    text = '~V\nVERS. 3.0 :\nDLM. COMMA :\n~Tops_Definition\nTOPT.M :\nTOPN. :\n~Tops_Data\n1,"A\nB"\n2,C,D\n3,E\n'
    with pytest.raises(lz.InputError, match="line 10: 3 values, 2 expected"):
        converted(tmp_path, "a.las", text, kind="tops")


@pytest.mark.parametrize("only", [None, ["B"]])
def test_names_spelt_in_ascii_come_back(tmp_path, only):
    text = las("Skv-1").replace("~Well", '# Spellings: {"Skv-1": "\\u0421\\u043a\\u0432-1"}\n~Well')
    assert set(field_of(tmp_path, {"logs/a.las": text, "logs/b.las": las("B")}, wells=only).wells) == {"Скв-1", "B"}
