from fanwright.cli.options import SystemName


def release(name: SystemName) -> None:
    """Let go of a Raspberry Pi's outputs, which a killed `run` may have left driven."""
    from fanwright.live.gpio import release_outputs
    from fanwright.system.loader import load

    print(f"Released {', '.join(release_outputs(load(name)))}.")
