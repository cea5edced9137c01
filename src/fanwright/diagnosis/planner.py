"""Choosing the next test: the most information about what to repair, per minute, that harms no live suspect."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from fanwright.arrays import Bools, Floats, Ints, alike
from fanwright.case.entry import Entry
from fanwright.diagnosis.belief import Belief
from fanwright.diagnosis.hypotheses.source import Forecast, Progress, unwatched
from fanwright.diagnosis.planning.damage import powers_damage
from fanwright.diagnosis.planning.menu import Chances, Menu
from fanwright.diagnosis.planning.view import View, entropy, information, view_of
from fanwright.diagnosis.proof import PROVEN, Finding, Proof, strength

SURE = 0.99  # the chance at which a suspect may be condemned
LIVE = 0.0005  # a suspect this likely must not be harmed by a test
_RULED_OUT = 0.03  # of the likelihood of its hypothesis's best sample
OVERHEAD = 6.0  # minutes added to every step, so that many weak tests lose to one good one
_WORTH_DOING = 0.03  # of what is left to learn
_LIKELY_HEALTHY, _WORTH_TROUBLING = 0.8, 0.03  # bits, to go on testing a car that is likely to be healthy
_NEARLY_SURE, _WORTH_FINISHING = 0.95, 0.0005  # bits, so as not to give up just short of a verdict
_MOST_REPEATS = 4
_REPEAT_IS_WORTH = 0.15  # of the first look
_ANSWERS_ALIKE = 0.002  # the share of the belief that two steps may differ in
_UNFANNED = 15.0  # minutes added to a warm-up, if the engine is sure to get no cooling
_LEADS_BY_FAR = 0.6
_PROOF_BITS = 0.5  # what the proof of the leader is worth
_LEAST_CHANCE = 0.05
_HEALTHY_EXAMPLES = 32
_PREMISE_HOLDS = 0.9
_FAR_BETTER = 4  # times the bits a minute
_CLEARS_THE_WAY = 0.3  # bits
_SURELY_MODELLED = 0.87
_MAY_BE_LIVE = 0.2
_TIED = 0.3  # two groups are tied if no test's answers differ between them by more than this


class Planner:
    def __init__(
        self, belief: Belief, menu: Menu, skipped: Sequence[Entry] = (), progress: Progress = unwatched
    ) -> None:
        self.belief, self.menu, self._skipped = belief, menu, [entry.step for entry in skipped]
        self._progress = progress
        self._done = [entry.step for entry in belief.entries if entry.observations and not entry.recalled]
        self.proof = Proof(menu.system, belief)

    @cached_property
    def forecast(self) -> Forecast:
        """It is slow to make, and a case's first screens need none."""
        return self.belief.pool.forecast(self.menu.steps, self._progress)

    @cached_property
    def view(self) -> View:
        return view_of(self.belief, self.forecast)

    @cached_property
    def _joint(self) -> Chances:
        return self.view.joint(self.menu.confusions)

    @cached_property
    def gain(self) -> Floats:
        return information(self._joint) * self._freshness

    @cached_property
    def _freshness(self) -> Floats:
        """A test tells little once another with the same answers has been done, unless the fault comes and goes."""
        menu, bins, unsteady = self.menu, self.view.bins, self.belief.chance(self.belief.pool.comes_and_goes)
        times = np.zeros(len(menu.steps))
        for place in (menu.place[step] for step in self._looks_taken if step in menu.place):
            alike = menu.sharing_a_scale[place]
            would_differ = (bins[alike] != bins[place]) @ self.view.weight
            times[alike[would_differ < _ANSWERS_ALIKE]] += 1
        is_new = np.minimum(_REPEAT_IS_WORTH**times, self._share_not_yet_seen)
        freshness: Floats = unsteady + (1 - unsteady) * is_new
        return freshness

    @cached_property
    def _share_not_yet_seen(self) -> Floats:
        """Of each step's looks, where it has several."""
        shares = np.ones(len(self.menu.steps))
        seen = {replace(step, observations=(one,)) for step in self._done for one in step.observations}
        setups = {step.setup for step in seen}
        for place, step in enumerate(self.menu.steps):
            if step.observations[1:] and step.setup in setups:
                is_old = [replace(step, observations=(one,)) in seen for one in step.observations]
                shares[place] = np.where(is_old, _REPEAT_IS_WORTH, 1).mean()
        return shares

    @cached_property
    def _looks_taken(self) -> list[Entry]:
        """The steps done, and each look of a screen that held several."""
        singly = (replace(step, observations=(one,)) for step in self._done for one in step.observations[1:])
        firsts = (replace(step, observations=step.observations[:1]) for step in self._done if step.observations[1:])
        return [*self._done, *firsts, *singly]

    @cached_property
    def confirming(self) -> Floats:
        """How far each step is likely to go toward proving the leader bad, once that leads by far."""
        belief, system = self.belief, self.menu.system
        leader, worth = belief.leader, np.zeros(len(self.menu.steps))
        findings = self.proof.findings(leader)
        so_far = strength(system, leader, findings)
        if belief.presence[leader] < _LEADS_BY_FAR or so_far == PROVEN:
            return worth
        for place, chance_bad in enumerate(self._chance_of_a_bad_result(leader)):
            if not self.proof.may_count(self.menu.steps[place].observations[0], leader):
                continue
            for is_bad, chance in ((True, chance_bad), (False, 1 - chance_bad)):
                if chance > _LEAST_CHANCE:
                    more = [Finding(on, is_bad) for on in self.menu.bearings[place]]
                    worth[place] += chance * (strength(system, leader, [*findings, *more]) - so_far)
        return worth * belief.presence[leader] * self._untried

    @cached_property
    def _untried(self) -> Floats:
        """A proof is worth having though its answer is foreseen, unless that very step has failed to give it."""
        untried = np.ones(len(self.menu.steps))
        tried = [self.menu.place[step] for step in self._looks_taken if step in self.menu.place]
        untried[tried] = self._freshness[tried]
        return untried

    def _chance_of_a_bad_result(self, group: str) -> Floats:
        """By step: that this group's answer is one which a healthy car would hardly give."""
        belief, spreads, steps = self.belief, self.menu.spreads, np.arange(len(self.menu.steps))[:, None]
        healthy = self.forecast.bins(np.flatnonzero(belief.pool.is_healthy)[:_HEALTHY_EXAMPLES])
        healthy_answers = spreads[steps, healthy].sum(axis=1) / (healthy.shape[1] or 1)
        weight = self.view.weight * belief.holding([group])[self.view.samples]
        heaviest = np.argsort(-weight)[:_HEALTHY_EXAMPLES]
        answers = np.average(spreads[steps, self.view.bins[:, heaviest]], axis=1, weights=weight[heaviest] + 1e-12)
        chance: Floats = (answers * (answers > _FAR_BETTER * healthy_answers)).sum(axis=1)
        return chance

    @property
    def last(self) -> Entry | None:
        """After a test that we asked for, we know how the car stands. Any other may have been days ago."""
        if self._done and self._done[-1] in self.menu.place:
            return self._done[-1]
        return None

    def next_step(self) -> Entry | None:
        return self._best

    @cached_property
    def _best(self) -> Entry | None:
        useful = np.flatnonzero(self._useful)
        ranked = useful[np.argsort(-self._rate[useful], kind="stable")]
        for place in (*self._clearing_the_way(), *ranked):
            if self.may_do(step := self.menu.steps[place]):
                return step
        return None

    def is_worth_more(self, step: Entry, bits: float) -> bool:
        """Than so many bits that cost next to no time."""
        return bool(self._rate[self.menu.place[step]] > bits / OVERHEAD)

    def is_safe(self, step: Entry) -> bool:
        if powers_damage(self.menu.system, self.belief.latest, step):
            return False
        return not (self.belief.harms(step) & self._live).any()

    def may_do(self, step: Entry) -> bool:
        if step not in self.menu.place or self._refused[self.menu.place[step]]:
            return False
        return self._makes_sense(step) and self.is_safe(step)

    def _makes_sense(self, step: Entry) -> bool:
        premise = self.menu.premises.get(self.menu.place[step])
        return premise is None or self.belief.chance_next(premise) >= _PREMISE_HOLDS

    @cached_property
    def _minutes(self) -> Floats:
        unfanned = self._chance_of_no_cooling * self.menu.is_a_warm_up
        return self.menu.minutes(self.last) + OVERHEAD + self.menu.penalties(self._skipped) + _UNFANNED * unfanned

    @cached_property
    def _refused(self) -> Bools:
        """What was skipped or would power damage; and, for an engine with no cooling, idling to the brink."""
        is_at_the_brink = self.menu.nears_overheating & (self._chance_of_no_cooling > 0.5)
        refused = self.menu.like(self._skipped) | is_at_the_brink | self.menu.powering_damage(self.belief.latest)
        if not self.menu.system.family:
            return refused
        return refused | self._is_a_gamble | self.menu.beyond(self._skipped) | self.menu.worn_out(self._done)

    @property
    def _is_a_gamble(self) -> Bools:
        """A jumper in a car that may well fit no generic circuit; an ohmmeter where there may be voltage."""
        belief, menu = self.belief, self.menu
        is_strange = belief.chance(belief.pool.is_modelled) < _SURELY_MODELLED
        is_live = belief.chance(belief.pool.samples.symptoms.drains) > _MAY_BE_LIVE
        risks_a_meter = menu.reads_ohms_beside_a_fan & is_live | menu.reads_ohms_where_it_was_live(belief.entries)
        return menu.is_barred | (menu.jumpers_a_socket & is_strange) | risks_a_meter

    @cached_property
    def _chance_of_no_cooling(self) -> float:
        return self.belief.chance(self.belief.pool.samples.symptoms.no_cooling)

    @cached_property
    def _worth(self) -> Floats:
        """A step that is the same in every circuit is preferred to one that may turn out to be impossible."""
        return (self.gain + _PROOF_BITS * self.confirming) * self.view.can_be_done

    @cached_property
    def _rate(self) -> Floats:
        return self._worth / self._minutes

    @cached_property
    def _live(self) -> Bools:
        """The samples of every live suspect, but for those which the reports rule out within it."""
        belief, hypothesis = self.belief, self.belief.pool.hypothesis_of
        likelihood = belief.weight / belief.prior
        best_of_hypothesis = np.zeros(len(belief.probability))
        np.maximum.at(best_of_hypothesis, hypothesis, likelihood)
        is_suspect = belief.probability[hypothesis] >= LIVE
        return is_suspect & (likelihood >= _RULED_OUT * best_of_hypothesis[hypothesis])

    @cached_property
    def _live_examples(self) -> Ints:
        """One for each forecast that a live suspect has."""
        live = np.flatnonzero(self._live)
        firsts, _ = alike(self.forecast.pattern[live], self.belief.pool.hypothesis_of[live])
        return live[firsts]

    @cached_property
    def _foreseen_harms(self) -> Bools:
        """By step and live example."""
        return self.forecast.harms(self._live_examples)

    @cached_property
    def _on_offer(self) -> Bools:
        """The steps that are neither skipped nor already repeated enough."""
        menu = self.menu
        on_offer = ~self._refused
        for step, times in Counter(self._done).items():
            if times >= _MOST_REPEATS and step in menu.place:
                on_offer[menu.place[step]] = False
        return on_offer

    @cached_property
    def open_steps(self) -> Bools:
        """Those of them that are not foreseen to be unsafe."""
        return self._on_offer & ~self._foreseen_harms.any(axis=1)

    @cached_property
    def _useful(self) -> Bools:
        least = _WORTH_DOING * max(float(entropy(self.view.shares)), 0.1)
        if self.belief.healthy >= _LIKELY_HEALTHY:
            least = max(least, _WORTH_TROUBLING)
        elif _NEARLY_SURE <= self.belief.presence[self.belief.leader] < SURE:
            least = min(least, _WORTH_FINISHING)
        return self.open_steps & (self._worth > least)

    @property
    def is_at_a_dead_end(self) -> bool:
        return self._best is None

    def _clearing_the_way(self) -> list[int]:
        """If a far better step is barred because it would harm some suspect, a step that rules that suspect out."""
        best = np.argmax(self._rate * self._on_offer)
        best_open_rate = self._rate[self.open_steps].max(initial=0)
        if self.open_steps[best] or self._rate[best] < _FAR_BETTER * best_open_rate:
            return []
        hypothesis = self.belief.pool.hypothesis_of
        harmed = self._live_examples[self._foreseen_harms[best]]
        bars_it = np.isin(hypothesis[self.view.samples], hypothesis[harmed]).astype(int)
        if bars_it.all() or not bars_it.any():
            return []
        at_evens = self.view.weight / np.bincount(bars_it, self.view.weight)[bars_it] / 2
        question = replace(self.view, weight=at_evens, label=bars_it)
        gain = information(question.joint(self.menu.confusions)) * self.open_steps
        if gain.max() <= _CLEARS_THE_WAY:
            return []
        return [int(np.argmax(gain**2 / self._minutes))]

    def tied_with(self, group: str) -> list[str]:
        """The groups that no test here can tell from this one, itself included."""
        repairs = [self.view.repairs[label] for label in np.unique(self.view.label)]
        if group not in repairs:
            return [group]
        usable = self._on_offer if self._useful.any() else self.open_steps
        joint = self._joint[usable]
        answers = joint / np.maximum(joint.sum(axis=2, keepdims=True), 1e-30)
        own_answers = answers[:, [repairs.index(group)]]
        apart_by_step = abs(answers - own_answers).sum(axis=2) / 2
        apart = apart_by_step.max(axis=0, initial=0)
        return [other for other, distance in zip(repairs, apart, strict=True) if other and distance < _TIED]
