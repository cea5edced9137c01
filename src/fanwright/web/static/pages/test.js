/** A case's next test. One that asks several things asks them in turn, and is written into the case after the last. */

import { changeCase } from "../cases.js";
import { button, el, folded, heading, markup } from "../dom.js";
import { answering, guidance, refuse } from "../question.js";

/** @param {import("./case.js").CaseContext} context */
export function testScreen({ screen, kept, record }) {
  const { test } = screen;
  const count = test.questions.length;
  let draft = (kept.draft ?? []).slice(0, count - 1);
  const [guide, asked] = [el("div"), el("div")];
  const title = heading(test.heading);

  /** An empty one leaves that question out. @param {string} value */
  function answer(value) {
    const answers = [...draft, value];
    if (!value && test.is_one_test && !draft.length) return record({ step: test.step });
    if (answers.length === count) return record({ step: test.step, answers }, { onError: askAgain });
    return moveTo(answers);
  }

  /** From the answer that was not understood. @param {import("../main.js").Reply} reply */
  function askAgain({ error, answer_at: place }) {
    if (place < draft.length) moveTo(draft.slice(0, place));
    refuse(asked, error);
  }

  /** @param {string[]} answers */
  function moveTo(answers) {
    draft = answers;
    changeCase(kept.id, { draft });
    /** @type {HTMLButtonElement} */ (document.getElementById("undo")).disabled = !screen.can_undo && !draft.length;
    ask();
    if (test.is_one_test) return asked.querySelector("h3")?.focus();
    title.focus({ preventScroll: true });
    return scrollTo(0, 0);
  }

  function ask() {
    const question = test.questions[draft.length];
    const place = count > 1 ? `${draft.length + 1} of ${count}. ` : "";
    const prompt = test.is_one_test ? place + question.prompt : question.prompt;
    if (!test.is_one_test && place) title.textContent = place + question.subject;
    const section = answering({ ...question, prompt }, answer);
    section.append(button(test.skip, () => answer(""), "big skip"));
    guide.replaceChildren(guidance(question.guide));
    asked.replaceChildren(section);
  }

  ask();
  return [
    screen.verdict_comes_first ? markup(screen.verdict) : markup(screen.cautions),
    screen.repair
      ? button("I have put that right: check the repair", () => record({ step: screen.repair }), "big")
      : "",
    title,
    el("p", { id: "why" }, test.is_one_test || count === 1 ? test.why : `${test.heading}. ${test.why}`),
    guide,
    asked,
    test.meanings ? folded("What each answer would mean", markup(test.meanings)) : "",
  ];
}
