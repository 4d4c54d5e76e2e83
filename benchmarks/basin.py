"""Training and picking as a generated basin grows to 20,000 wells, and one new well from a cold start."""

import lithozone as lz

from .harness import Bench


def run(bench: Bench) -> None:
    for wells in (2_000, 20_000):
        synthetic, folder = lz.demo.basin_field(wells=wells), bench.scratch / str(wells)
        lz.demo.write_field(synthetic, folder)
        blind, model = synthetic.blind, folder / "results" / "tops.lzm"
        del synthetic
        bench.command(f"train, {wells:,} wells", "tops", "train", folder)
        bench.command(f"pick {len(blind):,} of them", "tops", "pick", folder, "--model", model)
        bench.command("pick one of them", "tops", "pick", folder, "--model", model, "--well", blind[0], repeats=2)
