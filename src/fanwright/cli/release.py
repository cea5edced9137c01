from typing import Annotated

from typer import Argument


def release(pins: Annotated[list[str], Argument(metavar="PIN...", help="Each output, such as GPIO17.")]) -> None:
    """Let go of a Raspberry Pi's outputs, which a killed `run` may have left driven."""
    from fanwright.live.gpio import release_outputs

    # It takes pins and not a description, so that it still works when a mistake in that is why `run` has ended.
    print(f"Released {', '.join(release_outputs(pins))}.")
