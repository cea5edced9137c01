from pathlib import Path
from typing import Annotated

from typer import Argument, Option


def serve(
    files: Annotated[list[Path] | None, Argument(metavar="[FILE]...", help="Descriptions and cases to offer.")] = None,
    host: Annotated[str, Option(help="Use 0.0.0.0 to let in a phone, and anyone else, on this network.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535)] = 8390,
) -> None:
    """Open the app: a live schematic to probe, diagnose and practise on."""
    from fanwright.web.server import serve_forever

    serve_forever(files or [], host, port)
