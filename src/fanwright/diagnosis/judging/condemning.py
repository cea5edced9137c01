"""Which repair groups a case condemns: those that are 99 % sure, and have themselves been shown to be bad."""

from collections.abc import Iterator, Sequence

from fanwright.diagnosis.planner import SURE, Planner
from fanwright.observations.inspection import Plug, Tap
from fanwright.system.wording import SOMETHING_ELSE

_MOST_IN_ANY_CAR = 3  # a longer list is no verdict
_WORTH_ASKING = 0.15  # a leader with less is in no set that is named


def each_condemned(planner: Planner) -> list[str]:
    """Those that are sure by themselves, the surest first."""
    sure = [group for group, chance in planner.belief.ranking.items() if group and chance >= SURE]
    return [group for group in sure if planner.proof.condemns(group)]


def one_of_these(planner: Planner) -> tuple[str, ...]:
    """If the fault is surely among them: the wires of a damaged plug, two that one tap jolts, or a tie."""
    belief, most = planner.belief, _MOST_IN_ANY_CAR if planner.menu.system.family else len(planner.belief.presence)
    if belief.presence[belief.leader] < _WORTH_ASKING or belief.healthy > 1 - SURE:
        return ()
    for groups in _sets_with_the_leader(planner):
        likeliest_first = sorted(groups, key=lambda group: -belief.presence.get(group, 0))
        for count in range(2, min(len(groups), most) + 1):
            if belief.chance_in_any(few := likeliest_first[:count]) >= SURE:
                if any(map(planner.proof.condemns, few)):
                    return tuple(few)
                break
    return ()


def _sets_with_the_leader(planner: Planner) -> Iterator[Sequence[str]]:
    yield from (sorted(plug.examines(planner.menu.system)) for plug in damaged_plugs(planner))
    yield from _tapped(planner)
    yield planner.tied_with(planner.belief.leader)
    if planner.menu.system.family and planner.is_at_a_dead_end:  # a rival may be in a circuit that has no step on offer
        yield [group for group in planner.belief.presence if group != SOMETHING_ELSE]


def _tapped(planner: Planner) -> Iterator[Sequence[str]]:
    """A tap jolts both a part and its plug. Where the fault comes and goes, little else would split those two."""
    belief, system = planner.belief, planner.menu.system
    leader, runner_up, *_ = filter(None, belief.ranking)
    for tap in (report.observation for report in planner.proof.own_bad_tests(leader)):
        if isinstance(tap, Tap) and runner_up in tap.jolts(system):
            yield leader, runner_up


def damaged_plugs(planner: Planner) -> list[Plug]:
    """Those of the leader's that were seen to be."""
    system, seen = (
        planner.menu.system,
        (each.observation for each in planner.proof.own_bad_tests(planner.belief.leader)),
    )
    return [plug for plug in seen if isinstance(plug, Plug) and len(plug.units(system)) == 1]
