"""What to tell someone whose fan we cannot diagnose."""

from fanwright.case.file import Case
from fanwright.diagnosis.safety.driving import when_to_stop
from fanwright.render.blocks import Block, Items, Paragraph, section

_BELT = (
    "With the engine stopped and cold, look for a belt that is loose, cracked or shiny, and for a missing shroud.",
    "Spin the fan by hand. One with a clutch at its center should drag. If it spins on freely, will not turn at all, "
    "wobbles, or has oil on its clutch, the clutch has failed.",
    "A sound clutch roars for a moment after a cold start, and again when the engine is hot.",
    "If wires run to the clutch, have the trouble codes read. The computer works it, and sets codes such as P0480.",
    "Check the coolant's level, cold, and look through the grille for blocked fins.",
    "If you find an electric fan too, perhaps in front of the radiator, start again and count that one.",
)
_HIGH_VOLTAGE = (
    "It has high voltage that can kill, even when it is switched off. Touch no orange cable, and open no part that "
    "one runs to. Its fans can start by themselves, as when it is charging."
)
_ELECTRIC_CAR = (
    "Its fans cool the drive, the battery and the A/C, and may seldom run. That by itself is no fault.",
    "With the car on, turn the A/C to cold and listen from outside. On most, a fan starts within a minute or two.",
    "With the car off, unplugged and cold, check the coolant against the marks on its bottles.",
    "If a warning shows, or it loses power or charges slowly, take it to a workshop that is trained for high voltage.",
)


def out_of_scope_blocks(case: Case) -> list[Block]:
    if case.car_as_seen.is_electric:
        headline = "This is an electric car. It has no engine to warm up, so our tests do not apply to it."
        warning, checks = _HIGH_VOLTAGE, list(_ELECTRIC_CAR)
    else:
        headline = "A fan that the engine's belt turns is outside our scope: we diagnose only electric fans."
        warning, checks = f"Never touch the fan while the engine runs. If you drive, {when_to_stop(case)}.", list(_BELT)
    return [
        Paragraph(headline, "warning"),
        *section("What to check", Paragraph(warning, "warning"), Items(checks, numbered=True)),
    ]
