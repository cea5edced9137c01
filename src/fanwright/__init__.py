"""Engine cooling fan systems that you can run, probe and diagnose. Only the names in `__all__` are public."""

from typing import TYPE_CHECKING, Any

from fanwright.errors import FanwrightError

if TYPE_CHECKING:
    from fanwright.api import audit_log, catalog, check, diagnose, load, replay, simulate, state

__all__ = ["FanwrightError", "audit_log", "catalog", "check", "diagnose", "load", "replay", "simulate", "state"]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that a command imports only what it needs.
    if name not in __all__:
        raise AttributeError(f"module 'fanwright' has no attribute '{name}'")
    from fanwright import api

    return getattr(api, name)
