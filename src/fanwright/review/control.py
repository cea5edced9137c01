"""Whether the stages do what stages are for."""

from collections.abc import Iterator

from fanwright import units
from fanwright.parts.commanded import Commanded
from fanwright.review.finding import Finding, error, graded, warning
from fanwright.review.situations import HOTTEST, Survey
from fanwright.system.figures import NOUNS, QUANTITIES, Band, Basis
from fanwright.system.model import PCM, System
from fanwright.vehicle.explanations import refused_signal

_NARROWEST = {"coolant": 2.0, "transmission": 2.0, "oil": 2.0, "ac_pressure": 70.0, "speed": 3.0}
_COOLEST_THERMOSTAT = 70.0
_LONG_ENOUGH_S = 15
_LESS_AIR = 0.04
_NEARLY_FULL = 85  # percent


def _percent(air: float) -> str:
    return f"{min(air, 1) * 100:.0f} %"


def stages(survey: Survey) -> Iterator[Finding]:
    system, rules = survey.system, survey.system.rules
    best: dict[int, float] = {}
    for level, stage in enumerate(rules.stages):
        plain = (s.air for s in survey.running if s.level == level and not s.aided)
        best[level] = max(plain, default=max((s.air for s in survey.running if s.level == level), default=0))
        if level not in survey.levels:
            problem = (
                f"The stage {stage.name} is never reached: a higher one starts first, "
                "or it needs more heat than boiling."
            )
            yield warning(f"unreachable-{stage.name}", (), problem, "Put the stages' thresholds in rising order.")
        elif any(situation.has_a_fan_backwards for situation in survey.running if situation.level == level):
            continue
        elif level and best[level] < _LESS_AIR:
            problem = f"No fan turns at the stage {stage.name}."
            yield error(f"no-air-{stage.name}", system.fans, problem, "Check its outputs.")
        elif (
            level > 1
            and best[level] < best[level - 1] + _LESS_AIR / 4
            and stage.duty[1] <= rules.stages[level - 1].duty[1]
        ):
            less, below = best[level] < best[level - 1] - _LESS_AIR, rules.stages[level - 1]
            problem = (
                f"The stage {stage.name} gives {_percent(best[level])} air, "
                f"and {below.name} {_percent(best[level - 1])}."
            )
            if less or below.duty[0] == below.duty[1]:
                yield graded(less, f"less-air-{stage.name}", system.fans, problem, "A higher stage should give more.")


def after_run(survey: Survey) -> Iterator[Finding]:
    system = survey.system
    during = [situation for situation in survey.situations if situation.level > system.rules.top]
    if during and not any(situation.air for situation in during):
        fix = "Name each output that it needs, those that follow the key too, and feed the fans from the battery."
        if any(kind.has_wake_wire for kind in system.parts_as(Commanded).values()):
            fix += ' Feed a wake wire from an output: { drives = "supply", follows = "key" }.'
        yield warning("no-after-run", system.fans, f"No fan turns at {during[0]}.", fix)


def duties(survey: Survey) -> Iterator[Finding]:
    """A duty that a module or a fan does not obey, unless the result is what was wanted anyway."""
    for situation in survey.running:
        level, duty = situation.request
        for name in survey.system.parts_as(Commanded):
            refusal = refused_signal(survey.system, situation.circuit, name)
            if refusal and (
                duty < _NEARLY_FULL if refusal.runs else duty > situation.circuit.parts[name].value("off_to")
            ):
                problem = f"At {situation}, {refusal.sentence}."
                fix = "Keep each stage's duty within that, or correct its valid_from and valid_to."
                yield graded(level > 0 and not refusal.runs, "invalid-duty", name, problem, fix)


def responses(survey: Survey) -> Iterator[Finding]:
    system, cold = survey.system, survey.running[0]
    for quantity, before, after in survey.rises:
        # A map may ask for less at a higher pressure, as some makers' do. None should for a hotter engine.
        is_meant = quantity != "coolant" and after.request < before.request
        if after.air < before.air - _LESS_AIR and not (is_meant or after.has_a_fan_backwards):
            moved = tuple(
                switch for (switch, c), closed in after.now.closed.items() if closed != before.now.closed[switch, c]
            )
            problem = (
                f"Air falls as the {NOUNS[quantity]} reading rises: {_percent(before.air)} at {before}, "
                f"{_percent(after.air)} at {after}."
            )
            fix = (
                "The switch is of the opposite sense, or on the wrong contact."
                if moved
                else "Check each stage's outputs."
            )
            yield error(f"opposite-sense-{quantity}", moved or system.fans, problem, fix)
    if cold.air > _LESS_AIR and cold.level == 0:
        running = tuple(name for name, fan in cold.fans.items() if fan.rpm)
        problem = f"{', '.join(running)} runs on a cold engine with nothing asking for it."
        yield warning("runs-cold", running, problem, "Check the relay's form, and which contact feeds the fan.")
    by_heat = (s for s in survey.running if not (s.aided or s.setup.command) and s.now.coolant < HOTTEST)
    if not any(situation.air or situation.has_a_fan_backwards for situation in by_heat):
        problem = "No threshold starts a fan as the engine gets hot, with the A/C and all switches off."
        yield error("no-cooling", system.fans, problem, "Check that a coolant threshold below boiling works a fan.")


def temperatures(survey: Survey) -> Iterator[Finding]:
    """Thresholds that no engine wants, as when °F is typed for °C."""
    system, show = survey.system, units.TEMPERATURE.show
    others = [band for band in system.bands("coolant") if band.on.value >= HOTTEST and band not in system.idle_bands]
    for place, band in enumerate([*system.idle_bands, *others]):
        if band.on.value >= HOTTEST or (place == 0 and band.on.value > system.stop_at):
            problem = f"'{band.on.written}' is too hot: {show(system.stop_at)} is the limit, and {show(HOTTEST)} boils."
            yield error(f"too-hot-{place}", (), problem, "Lower it.")
        if band.until.value < (system.thermostat or _COOLEST_THERMOSTAT):
            problem = (
                f"'{band.until.written}' is cooler than the thermostat lets the engine get: the fan will not stop."
            )
            yield warning(f"too-cool-{place}", (), problem, "Raise it, and check its unit.")


def narrow_bands(survey: Survey) -> Iterator[Finding]:
    for parts, name, band, how in _bands_that_cycle(survey.system):
        least, dimension = _NARROWEST.get(band.quantity, 0), QUANTITIES[band.quantity]
        is_the_makers = {band.on.provenance.basis, band.until.provenance.basis} <= {Basis.DOCUMENTED, Basis.BORROWED}
        if band.width < least - 1e-6 and not (is_the_makers and band.width):
            width = dimension.show_difference(band.width)
            problem = f"The {NOUNS[band.quantity]} band of {name} is {width} wide: it will short-cycle."
            fix = f"Widen it to {dimension.show_difference(2 * least)} or so{how}."
            yield warning(f"narrow-band-{name.split()[-1]}-{band.quantity}", parts, problem, fix)


def _bands_that_cycle(system: System) -> Iterator[tuple[tuple[str, ...], str, Band, str]]:
    """Those that a fan's own air brings the reading back through. A step from one duty to the next does no harm."""
    for part, contact, trip in system.trips:
        if contact not in part.kind.guards:
            yield (part.name,), part.name, trip.band, ", or add a min_on" if system.rules.has_computer else ""
    for level, cause in system.rules.causes if system.rules.has_computer else ():
        stage = system.rules.all_stages[level]
        is_smooth = cause.full_at and (level > 1 or cause.in_a_map)
        is_held = stage.min_on and stage.min_on.value >= _LONG_ENOUGH_S
        starts_once = stage.after_run and stage.after_run.at_key_off
        if cause.band and not (is_smooth or is_held or starts_once):
            is_chief = cause.band.quantity == "coolant" or not (cause.own_duty or cause.band.quantity == "speed")
            if is_chief or len(cause.conditions) == 1:
                how = " with the map's hysteresis" if cause.in_a_map else ""
                yield (PCM,), f"the stage {stage.name}", cause.band, f"{how}, or add a min_on"
