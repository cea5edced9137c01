/** A case's next test or repair, one instruction at a time. A test that asks several things asks them in turn. */

import { button, el, heading, markup, row } from "../dom.js";
import { answering, panel, refuse, stillToWarnOf, takeCare } from "../question.js";

/** @param {import("./case.js").CaseContext} context */
export function taskScreen({ screen, kept, record, undo }) {
  const { task } = screen;
  const { step, questions } = task;
  const { before, answers: given } = kept.turn?.isOpen ? kept.turn : { before: kept.text, answers: [] };
  const question = questions[given.length];
  const place = questions.length > 1 ? `${given.length + 1} of ${questions.length}. ` : "";
  const holder = el("div", { className: "task" });

  /** An empty one leaves that question out. What is grave is weighed at once. @param {string} value */
  function answer(value) {
    const skipsItAll = !value && task.is_one_test && !given.length;
    const answers = skipsItAll ? [] : [...given, value];
    const hasMore = !skipsItAll && answers.length < questions.length;
    const turnOf = (/** @type {import("../main.js").Reply} */ reply) => ({
      before,
      step,
      answers: reply.answers,
      isOpen: hasMore && !reply.is_grave,
    });
    record({ text: before, step, answers, more_to_come: hasMore }, turnOf, {
      onError: ({ error }) => refuse(holder, error),
    });
  }

  const news = screen.news && !given.length ? [{ html: screen.news }] : [];
  const warnings = stillToWarnOf(kept.id, [...(news.length ? [] : screen.warnings), ...task.warnings]);
  const [first, ...rest] = question.panels;
  /** A repair says what it is before it warns of anything. @type {import("../question.js").Panel[]} */
  const panels = task.is_a_repair
    ? [first, ...takeCare(kept.id, warnings), ...rest]
    : [...news, ...takeCare(kept.id, warnings), first, ...rest];

  const afterTheWork = panels.length - Math.max(panels.filter((each) => each.is_of_the_check).length, 1);

  /** @param {number} number */
  function show(number) {
    const isLast = number === panels.length - 1;
    const isSummary = task.is_a_repair && !number && !isLast;
    const goOn = () => {
      panels[number].onRead?.();
      show(number + 1);
    };
    const back = number ? button("Back", () => show(number - 1)) : button("Undo", undo);
    back.disabled = !number && !screen.can_undo && !kept.turn;
    holder.replaceChildren(
      heading(task.heading),
      panel(panels[number]),
      isLast
        ? answering({ ...question, prompt: place + question.prompt }, answer)
        : button(isSummary ? "Show me how" : "Next", goOn, "big primary next"),
      isSummary ? button("I have done it", () => show(afterTheWork), "big") : "",
      screen.tool && panels[number].warnings?.includes(screen.tool.advice) ? haveTool(screen, record) : "",
      row(back, task.skip ? button(task.skip, () => answer(""), "skip") : ""),
    );
    /** @type {HTMLElement | null} */ (holder.querySelector(".instruction"))?.focus({ preventScroll: true });
  }

  show(0);
  return [holder];
}

/** Where there is nothing left to answer, or nothing that must be. @param {import("./case.js").CaseContext} context */
export function ending({ screen, kept, record, go, undo }) {
  const open = (/** @type {string} */ view) => () => go("case", { id: kept.id, view });
  return [
    Object.assign(markup(screen.ending), { id: "verdict" }),
    screen.tool ? haveTool(screen, record) : "",
    screen.is_a_referral ? button("Show the report for a workshop", open("report"), "big primary") : "",
    screen.task ? button("One more test, to be surer", open("test"), "big") : "",
    screen.can_unskip ? button("Offer me again what I skipped", () => record({ unskip: true }), "big") : "",
    row(Object.assign(button("Undo", undo), { disabled: !screen.can_undo })),
  ];
}

/** @param {import("../main.js").Reply} screen @param {import("./case.js").Shown["record"]} record */
const haveTool = ({ tool, tools }, record) =>
  button(`I have ${tool.words} now`, () => record({ tools: [...tools, tool.name] }), "big");
