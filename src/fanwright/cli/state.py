from typing import Any

from fanwright.cli.options import Faults, Json, SystemName, with_setup
from fanwright.cli.output import report


@with_setup
def state(name: SystemName, words: dict[str, Any], faults: Faults = None, as_json: Json = False) -> None:
    """Solve a system in one setup: its stage, fans, relays and every voltage."""
    from fanwright.loading.loader import load
    from fanwright.render.state import state_blocks
    from fanwright.system.faults import faults_named
    from fanwright.vehicle.setup import read_setup
    from fanwright.vehicle.state import settle

    system = load(name)
    settled = settle(system, read_setup(system, words), faults_named(system, faults or ())).state()
    report(as_json, settled.to_json, lambda: state_blocks(system, settled))
