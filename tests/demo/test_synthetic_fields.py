import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lithozone as lz
from lithozone.demo import tidal
from lithozone.demo.drilling import CENTRE, Fault, beds_along
from lithozone.demo.earth import Earth, Unit
from lithozone.model import Trajectory, Well, facies_at, zones_at
from lithozone.model.curves import CATALOGUE

SMALL = {
    "tidal": lambda seed=0: lz.demo.tidal_field(seed, 5, 1),
    "offshore": lambda seed=0: lz.demo.offshore_field(seed, 4, 1),
    "basin": lambda seed=0: lz.demo.basin_field(seed, 12),
}


@pytest.fixture(scope="module")
def demo():
    return lz.demo.tidal_field()


def of_well(table, name):
    return table[table["well"] == name]


@pytest.mark.parametrize("kind", SMALL)
@settings(max_examples=3)
@given(seed=st.integers(0, 10_000))
def test_any_seed_gives_plausible_logs_and_ordered_tops_and_hides_the_blind_answers(kind, seed):
    made = SMALL[kind](seed)
    assert not made.truth.stratigraphy.findings
    assert set(made.truth.tops["well"]) - set(made.field.tops["well"]) == set(made.blind)
    assert not made.field.facies["well"].isin(made.blind).any()
    for well in made.field.wells.values():
        assert of_well(made.truth.tops, well.name)["md"].dropna().between(well.md[0], well.md[-1]).all()
        assert np.isfinite(well.curves["GR"]).mean() > 0.95
        for name, values in well.curves.items():
            low, high = CATALOGUE[name].plausible
            assert ((values < low) | (values > high)).mean() < 0.001, name


def test_the_seed_alone_decides_the_field():
    first, again, other = (SMALL["tidal"](seed).field.wells["SYN-03"].curves["GR"][:500] for seed in (1, 1, 2))
    assert np.array_equal(first, again) and not np.array_equal(first, other)


def test_the_demo_field_has_pinch_outs_oil_and_facies_that_gamma_ray_alone_cannot_name(demo):
    tops = demo.truth.tops
    assert set(tops.loc[tops["status"] == "absent", "top"]) == {"Shale Barrier 1", "Shale Barrier 2"}
    rows = pd.concat(
        well.to_frame().assign(facies=facies_at(of_well(demo.truth.facies, name), well.md), tvdss=well.tvdss(well.md))
        for name, well in demo.truth.wells.items()
    ).dropna(subset="GR")
    sand = rows[rows["facies"] == "Sandstone"]
    oil, water = (sand.loc[side, "RDEP"].median() for side in (sand["tvdss"] < 1890, sand["tvdss"] > tidal.CONTACT))
    assert oil > 8 * water
    best_cut_offs = pd.crosstab(rows["GR"].to_numpy() // 5, rows["facies"].to_numpy()).max(axis=1).sum() / len(rows)
    assert 0.5 < best_cut_offs < 0.8


def test_core_is_a_little_shallow_of_the_logs(demo):
    core = of_well(demo.field.facies, "SYN-02").query("core_run == '1'")
    md = np.arange(core["top"].min(), core["base"].max(), 0.05)
    true = of_well(demo.truth.facies, "SYN-02")
    match = {shift: np.mean(facies_at(core, md) == facies_at(true, md + shift)) for shift in np.arange(0, 3, 0.05)}
    assert max(match.values()) > 0.95 and 0.45 < max(match, key=match.get) < 2.05


def test_a_slanted_hole_meets_flat_beds_where_geometry_says_and_a_fault_cuts_out_its_throw():
    units = [Unit(name, 100, 0, (0.5,), bed=10) for name in "ABCD"]
    earth = Earth(units, lambda east, north: 1000 + 0 * east, 1e9, np.random.default_rng(0))
    depths = earth.beds(np.zeros(1), np.zeros(1)).top[0, earth.first_bed]
    well = Well("W", easting=CENTRE[0], northing=CENTRE[1], kb=0)
    slanted = Well(**vars(well) | {"trajectory": Trajectory.from_angles([0, 10], [60, 60], [0, 0])})
    assert beds_along(earth, slanted, 3000)[0].top[earth.first_bed] == pytest.approx(2 * depths, abs=0.01)
    beds, cuts = beds_along(earth, well, 2000, [Fault("F", (0, 0, 1180), 90, 30)])
    assert [cut["md"] for cut in cuts] == [pytest.approx(1180, abs=0.2)]
    assert beds.top[earth.first_bed[2:]] == pytest.approx(depths[2:], abs=0.01)
    assert beds.top[earth.first_bed[1]] == pytest.approx(depths[1] + 30, abs=3)


def test_the_offshore_field_has_sidetracks_faults_erosion_and_mostly_gamma_ray():
    truth = lz.demo.offshore_field(wells=9).truth
    assert {well.parent for well in truth.wells.values()} == {None, "SYN-A-03", "SYN-A-08"}
    parent, sidetrack = truth.wells["SYN-A-03"], truth.wells["SYN-A-03 T2"]
    np.testing.assert_allclose(parent.position(sidetrack.md[0]), sidetrack.position(sidetrack.md[0]), atol=0.01)
    assert (truth.tops["type"] == "fault").any()
    assert set(truth.tops.query("top == 'Hot Shale'")["status"]) == {"given", "absent"}
    assert parent.md[-1] > 2500 and np.isfinite(parent.curves["RHOB"]).mean() < 0.2
    assert zones_at(of_well(truth.horizons, parent.name), parent.md[-1:])[0] == "Prodelta Shale"


@pytest.mark.parametrize("kind", SMALL)
def test_a_written_field_reads_back_the_same_without_its_answers(kind, tmp_path):
    made = SMALL[kind]()
    read = lz.read_field(lz.demo.write_field(made, tmp_path, cubes=False))
    assert (read.synthetic, read.name, list(read.wells)) == (True, made.field.name, list(made.field.wells))
    assert not [finding for finding in read.findings if finding.severity != "note"]
    assert not read.tops["well"].isin(made.blind).any()
    assert (len(read.tops), len(read.facies)) == (len(made.field.tops), len(made.field.facies))
    assert len(pd.read_csv(tmp_path / "results/truth/tops.csv")) == len(made.truth.tops)
    for name, well in made.field.wells.items():
        back = read.wells[name]
        np.testing.assert_allclose(back.curves["GR"], well.curves["GR"])
        np.testing.assert_allclose(back.position(back.md), well.position(well.md), atol=0.05)
        assert (back.parent, back.checkshots is None) == (well.parent, well.checkshots is None)


@pytest.mark.parametrize("name", ["notes.txt", "tops.csv", "lithozone.toml", "logs/mine.las", "results/report.html"])
def test_a_users_files_are_never_replaced_or_added_to(name, tmp_path):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("mine")
    with pytest.raises(lz.InputError, match="nothing was written"):
        lz.demo.write_field(lz.demo.basin_field(wells=2), tmp_path)
    assert [path.read_text() for path in tmp_path.rglob("*") if path.is_file()] == ["mine"]


def test_the_same_field_may_be_written_again_until_it_is_edited(tmp_path):
    made = lz.demo.basin_field(wells=2)
    lz.demo.write_field(made, lz.demo.write_field(made, tmp_path))
    with (tmp_path / "tops.csv").open("a") as tops:
        tops.write("SYN-00001,Mine,900\n")
    with pytest.raises(lz.InputError, match=r"holds tops\.csv"):
        lz.demo.write_field(made, tmp_path)


def test_the_demo_command_writes_the_field_before_it_runs_and_never_into_a_users_folder(command, tmp_path, monkeypatch):
    ran = []
    monkeypatch.setattr(lz.demo, "tidal_field", lambda seed: lz.demo.basin_field(seed, 5))
    monkeypatch.setattr("lithozone.cli.run.run_field", lambda folder: ran.append(lz.read_field(folder)))
    assert command("demo", tmp_path / "new").status == 0
    assert command("demo", tmp_path).status == 1
    assert [(len(field.wells), field.synthetic) for field in ran] == [(5, True)]
